package dev.deedbook.ledger.metadata;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Summary;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Ref;
import org.jspecify.annotations.Nullable;

/**
 * States that one fact of an earlier captured record is wrong, and gives the right value.
 *
 * <p>It is stored as a Summary by {@link CaptureActors#CORRECTOR} that Uses that record. A
 * Retraction would taint the ledger, and could not say what is right. The value is inline, so it
 * survives erasure and is part of a receipt.
 */
public sealed interface Correction {

  /** The corrected outcome of an Action whose Result or Refusal is wrong. */
  record OfOutcome(Outcome outcome) implements Correction {}

  /** The corrected author of a Request or a Response. */
  record OfAuthor(String author) implements Correction {}

  /**
   * The session and sub-agent that the record belongs to.
   *
   * @param key the record's {@link RecordProvenance#key} in that session
   */
  record OfSession(String session, @Nullable String agent, @Nullable String key)
      implements Correction {}

  /** The record repeats the event of {@code original}. */
  record Duplicate(Digest original) implements Correction {}

  default JsonObject toJson() {
    JsonObject.Builder json = Json.newObject();
    return (switch (this) {
          case OfOutcome corrected -> json.put("outcome", corrected.outcome());
          case OfAuthor corrected -> json.put("author", corrected.author());
          case OfSession corrected ->
              json.put("session", corrected.session())
                  .putIfPresent("agent", corrected.agent())
                  .putIfPresent("key", corrected.key());
          case Duplicate duplicate -> json.put("duplicate_of", duplicate.original().hex());
        })
        .build();
  }

  /** The payload that applies this correction to the record {@code subject}. */
  default Summary toSummary(Digest subject, Digest thread) {
    return new Summary(
        Summary.Type.STATE_SNAPSHOT, subject, thread, Bytes.copyOf(toJson().toCanonicalBytes()));
  }

  /**
   * The correction in a record, or null if the record is not one.
   *
   * @param accepted the record's payload, or null if the record was rejected
   */
  static @Nullable Correction read(KernelRecord record, @Nullable Payload accepted) {
    if (!(accepted instanceof Summary summary)
        || !record.author().id().equals(CaptureActors.CORRECTOR)
        || !record.hasRef(Ref.use(summary.subject()))) {
      return null;
    }
    try {
      return fromJson(Json.parse(summary.claim().toArray()));
    } catch (JsonException e) {
      // The kernel accepts any bytes as a claim, so an unreadable one must not stop a replay.
      return null;
    }
  }

  private static Correction fromJson(Json claim) {
    if (!claim.get("outcome").isNull()) {
      return new OfOutcome(JsonEnum.parse(Outcome.values(), claim.get("outcome").asText()));
    }
    if (!claim.get("author").isNull()) {
      return new OfAuthor(claim.get("author").asText());
    }
    if (!claim.get("session").isNull()) {
      return new OfSession(
          claim.get("session").asText(),
          claim.get("agent").asTextOrNull(),
          claim.get("key").asTextOrNull());
    }
    return new Duplicate(Digest.fromHex(claim.get("duplicate_of").asText()));
  }
}
