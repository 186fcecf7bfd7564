package dev.deedbook.entry;

import dev.deedbook.crypto.Digest;
import dev.deedbook.payload.Payload;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * A kernel record and its verdict, stored in one entry so that a crash cannot separate them.
 *
 * @param verifier the author's id on the verdict record
 * @param content the commitment to this entry's item in the content store
 */
public record RecordBody(
    KernelRecord record,
    Verdict verdict,
    String verifier,
    Digest verdictId,
    @Nullable RecordProvenance source,
    @Nullable Digest content)
    implements Entry.Body {
  public static RecordBody of(
      KernelRecord record,
      Verdict verdict,
      String verifier,
      @Nullable RecordProvenance source,
      @Nullable Digest content) {
    return new RecordBody(
        record, verdict, verifier, verdict.createRecord(record, verifier).id(), source, content);
  }

  /** Creates the verdict record as it appears in a receipt. */
  public KernelRecord createVerdictRecord() {
    return verdict.createRecord(record, verifier);
  }

  /** The payload if the record was accepted, or else null. */
  public @Nullable Payload getAcceptedPayload() {
    return verdict.isAccepted() ? Payload.of(record) : null;
  }
}
