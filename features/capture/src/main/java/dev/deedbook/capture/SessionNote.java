package dev.deedbook.capture;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Summary;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Role;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Metadata of a captured session. It is stored as a Summary by {@link CaptureActors#IMPORTER}.
 * Exactly one member is set.
 *
 * @param parent the session that this one was forked from
 * @param sharedWith the session that contains the start of this one's history, if the source does
 *     not state which of the two is the fork
 * @param skippedLines the number of transcript lines that were not recorded, by type. A later note
 *     of the same agent includes the counts of an earlier one.
 */
public record SessionNote(
    @Nullable String parent, @Nullable String sharedWith, Map<String, Long> skippedLines) {

  /** Decodes the note in {@code record}, or returns null if the record is not a note. */
  public static @Nullable SessionNote read(KernelRecord record, @Nullable Payload accepted) {
    if (!(accepted instanceof Summary summary)
        || !record.author().id().equals(CaptureActors.IMPORTER)) {
      return null;
    }
    Json claim = Json.parse(summary.claim().toArray());
    return new SessionNote(
        claim.get("parent").asTextOrNull(),
        claim.get("shared_with").asTextOrNull(),
        claim.get("skipped_lines") instanceof JsonObject counts ? decodeCounts(counts) : Map.of());
  }

  static Map<String, Long> decodeCounts(JsonObject json) {
    var counts = new TreeMap<String, Long>();
    for (int index = 0; index < json.size(); index++) {
      counts.put(json.getName(index), json.getValue(index).asCount(Integer.MAX_VALUE));
    }
    return counts;
  }

  public JsonObject toJson() {
    return Json.newObject()
        .putIfPresent("parent", parent)
        .putIfPresent("shared_with", sharedWith)
        .putIfPresent(
            "skipped_lines",
            skippedLines.isEmpty() ? null : Json.objectOf(skippedLines, count -> Json.of(count)))
        .build();
  }

  /**
   * Records this note, unless it exists. A Summary needs a Use reference, which points to {@code
   * anchor}.
   */
  void recordIfAbsent(SessionRecordWriter writer, RecordRow anchor) throws IOException {
    byte[] claim = toJson().toCanonicalBytes();
    String key = "note:" + Digest.sha256(toJson() + " " + writer.subAgent).toShortHex();
    if (writer.findByKey(key) == null && writer.allowsSummaries()) {
      var summary =
          new Summary(
              Summary.Type.STATE_SNAPSHOT, writer.thread, writer.thread, Bytes.copyOf(claim));
      writer.commitRecord(
          Proposal.of(CaptureActors.IMPORTER, summary).withRefs(Ref.use(anchor.getId())),
          Role.PROVIDER,
          key,
          null);
    }
  }
}
