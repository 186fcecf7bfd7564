package dev.deedbook.bundle;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.ledger.error.LedgerException;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.TreeMap;

/** The versions, vocabularies and hashes of a bundle. */
final class BundleFormat {
  static final String VERSION = "deedbook-evidence/1.0";
  static final String VELVT_VERSION = "velvt-local-evidence/1.0";
  static final String MANIFEST_VERSION = "deedbook-manifest/1.0";
  static final int BYTES_MAX = 512 << 20;
  static final String RAW = "RAW_LOCAL";
  static final String PUBLIC = "PUBLIC_ALLOWLIST";
  static final String BUNDLE_HASH = "bundleSha256";

  /** The type of an event. */
  enum EventType {
    RUN_CREATED,
    INPUT_PRESENTED,
    ACTION_RECORDED,
    OBSERVATION_RECORDED,
    EFFECT_RECORDED,
    RUN_COMPLETED,
    CAPTURE_ENDED
  }

  /** How an event reached the ledger. */
  enum Origin {
    SCHEDULER,
    LIVE_CAPTURE,
    IMPORT
  }

  /** The type of an action. */
  enum ActionType {
    TASK_ATTEMPT,
    TOOL_CALL
  }

  /** How an action or a run ended. */
  enum Status {
    SUCCEEDED,
    FAILED,
    DENIED,
    OPEN
  }

  /** The type of an observation. */
  enum ObservationType {
    REPLY,
    TOOL_OUTPUT,
    TASK_OUTPUT
  }

  /** The type of an effect. */
  enum EffectType {
    FILE_PRODUCED,
    FILE_EDITED,
    COMMAND_RUN
  }

  /** The evidence for an effect. Only {@code DIGEST_RECOMPUTED} verifies it. */
  enum Basis {
    DIGEST_RECOMPUTED,
    DIGEST_NOT_MATCHED,
    TOOL_REPORT
  }

  /** How the run was approved. */
  enum ApprovalMethod {
    PROMPT,
    FLAG,
    NONE
  }

  private BundleFormat() {}

  static void requireSize(long bytes) throws LedgerException {
    if (bytes > BYTES_MAX) {
      throw LedgerException.createRefused(
          "the bundle exceeds the limit of "
              + (BYTES_MAX >> 20)
              + " MiB. A .deed file has no such limit");
    }
  }

  /** Hashes {@code event}, which must not have a {@code hash} member. */
  static String computeEventHash(JsonObject event) {
    return Digest.sha256(event).hex();
  }

  /** Updates a hash with the items of a list in RFC 8785 form, separated by commas. */
  interface ListHasher {
    void hashItems(BundleListType list, MessageDigest hash) throws IOException;
  }

  /**
   * Hashes the RFC 8785 form of the bundle without that hash itself. {@code items} is called for
   * each list in name order.
   */
  static String computeBundleHash(JsonObject outline, ListHasher items) throws IOException {
    var members = new TreeMap<String, Json>();
    for (int i = 0; i < outline.size(); i++) {
      members.put(outline.getName(i), outline.getValue(i));
    }
    members.put("hashes", outline.get("hashes").asObject().withoutMember(BUNDLE_HASH));
    MessageDigest hash = Digest.newSha256();
    var text = new JsonWriter();
    for (String name : members.keySet()) {
      text.writeAscii(name.equals(members.firstKey()) ? '{' : ',')
          .writeString(name)
          .writeAscii(':');
      Json value = requireNonNull(members.get(name));
      BundleListType list = BundleListType.findByMemberName(name);
      if (list != null && value instanceof Json.Array) {
        hash.update(text.writeAscii('[').toBytes());
        items.hashItems(list, hash);
        text.truncate(0).writeAscii(']');
      } else {
        text.writeCanonical(value);
      }
    }
    return Digest.fromBytes(hash.digest(text.writeAscii('}').toBytes())).hex();
  }
}
