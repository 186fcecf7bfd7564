package dev.deedbook.bellbook;

import dev.deedbook.record.KernelRecord;
import org.jspecify.annotations.Nullable;

/** The size limits for a receipt. The limits of {@link KernelRecord} always apply too. */
public record ReceiptLimits(
    long fileBytesMax, long recordCountMax, int payloadBytesMax, int refsPerRecordMax) {
  /** No limit on the size of the file or the number of records. */
  public static final ReceiptLimits DEFAULT =
      new ReceiptLimits(
          Long.MAX_VALUE, Long.MAX_VALUE, KernelRecord.PAYLOAD_BYTES_MAX, KernelRecord.REFS_MAX);

  /** Describes the limit that {@code record} exceeds, or returns null. */
  @Nullable String findViolation(KernelRecord record, long position) {
    if (position >= recordCountMax) {
      return "the receipt has more than " + recordCountMax + " records";
    }
    return record.data().length() > payloadBytesMax || record.refs().size() > refsPerRecordMax
        ? "record "
            + position
            + " has more than "
            + payloadBytesMax
            + " bytes of payload or "
            + refsPerRecordMax
            + " references"
        : null;
  }
}
