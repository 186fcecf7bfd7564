package dev.deedbook.payload;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.record.Schema;

/** A conclusion that an agent drew from the records that it Uses. */
public record Summary(Type type, Digest subject, Digest scope, Bytes claim) implements Payload {
  /** The type of the conclusion. */
  public enum Type implements JsonEnum {
    PROCEDURE,
    PATTERN,
    LESSON,
    STATE_SNAPSHOT
  }

  static Summary read(MemberReader in) {
    return new Summary(
        in.getEnum("summary_type", Type.values()),
        in.get("subject", Digest::fromJson),
        in.get("scope", Digest::fromJson),
        Bytes.copyOf(in.get("claim_payload", Json::asBytes)));
  }

  /**
   * Computes the hash of the type, subject and scope. A summary can replace only one with the same
   * topic.
   */
  public Digest computeTopic() {
    return Digest.sha256(
        Json.arrayOf(Json.of(type.getJsonName()), subject.toJson(), scope.toJson()));
  }

  @Override
  public Schema getSchema() {
    return Schema.SUMMARY;
  }

  @Override
  public JsonObject toJson() {
    return Json.newObject()
        .put("claim_payload", Json.ofBytes(claim.toArray()))
        .put("scope", scope.toJson())
        .put("subject", subject.toJson())
        .put("summary_type", type)
        .build();
  }
}
