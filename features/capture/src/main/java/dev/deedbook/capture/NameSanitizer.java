package dev.deedbook.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.Digest;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.Transaction;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.redact.Redactor;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Sanitizes names from a source for use in entries: redacted, valid Unicode, and of bounded length.
 * Not thread-safe.
 */
final class NameSanitizer {
  private static final int LENGTH_MAX = 200;
  private static final Pattern HASH_SUFFIX = Pattern.compile("-([0-9a-f]{16})");
  private static final int CACHE_SIZE_MAX = 1024;
  private static final List<String> KEY_PREFIXES =
      List.of(
          SessionRecordWriter.CALL_KEY_PREFIX,
          ImportRecorder.PROMPT_KEY_PREFIX,
          ImportRecorder.REPLY_KEY_PREFIX);

  private final Redactor redactor;
  private final Map<String, String> labels = new HashMap<>();
  private final Map<String, String> maskedIds = new HashMap<>();

  /**
   * The most recent text hashes. An id from a source can have the same format, but not the same
   * value.
   */
  private final SequencedSet<String> textHashes = new LinkedHashSet<>();

  NameSanitizer(Redactor redactor) {
    this.redactor = redactor;
  }

  String sanitizeLabel(String text) {
    return sanitize(text, labels, redactor::redactText);
  }

  /**
   * Returns the name of a session or an event in keys. It does not depend on the version of the
   * redaction rules: an id that only newer rules would mask keeps the name under which it is
   * stored.
   */
  String resolveName(AgentEvent.Identity identity, Transaction ledger) {
    String maskedId = sanitize(identity.id(), maskedIds, redactor::redactIdentifier);
    String name = appendFingerprint(maskedId, identity, ledger);
    return sanitizeLabel(maskedId).equals(maskedId) || isStored(name, ledger)
        ? name
        : appendFingerprint(Redactor.MASK, identity, ledger);
  }

  private static boolean isStored(String name, Transaction ledger) {
    return !ledger.findEntries(Filter.ALL.withLabel(Facet.SESSION, name).withLimit(1)).isEmpty()
        || KEY_PREFIXES.stream()
            .anyMatch(
                prefix -> ledger.findFirstWithKey(ledger.getTokenActor(), prefix + name) != null);
  }

  /** Appends a keyed hash to an id that sanitizing changed, so that distinct ids do not collide. */
  private String appendFingerprint(String id, AgentEvent.Identity identity, Transaction ledger) {
    Digest fingerprint = identity.fingerprint();
    if (fingerprint == null && !id.equals(identity.id())) {
      fingerprint = Digest.sha256(Json.of(identity.id()).toString());
    }
    if (fingerprint == null) {
      return id;
    }
    String hash = ledger.getKeyOperations().computeKeyedHash(fingerprint).hex().substring(0, 16);
    if (identity.fingerprint() != null) {
      textHashes.addLast(hash);
      if (textHashes.size() > CACHE_SIZE_MAX) {
        textHashes.removeFirst();
      }
    }
    return id + "-" + hash;
  }

  /**
   * Returns the text hash in a {@code key} that was recently built with {@link #resolveName}, or
   * null.
   */
  @Nullable String findTextHash(String key) {
    return textHashes.isEmpty()
        ? null
        : HASH_SUFFIX
            .matcher(key)
            .results()
            .map(hash -> hash.group(1))
            .filter(textHashes::contains)
            .findFirst()
            .orElse(null);
  }

  private static String sanitize(
      String text, Map<String, String> cache, UnaryOperator<String> redaction) {
    String sanitized = cache.get(text);
    if (sanitized == null) {
      sanitized = new String(redaction.apply(text).getBytes(UTF_8), UTF_8);
      if (sanitized.length() > LENGTH_MAX) {
        sanitized = sanitized.substring(0, sanitized.offsetByCodePoints(0, LENGTH_MAX / 2));
      }
      if (cache.size() == CACHE_SIZE_MAX) {
        cache.clear();
      }
      if (text.length() <= LENGTH_MAX) {
        cache.put(text, sanitized);
      }
    }
    return sanitized;
  }
}
