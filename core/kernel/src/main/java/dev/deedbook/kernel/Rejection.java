package dev.deedbook.kernel;

import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.ReasonCode;

/**
 * Why a record is rejected, or why a history does not replay.
 *
 * @param explanation a sentence that names the record, the field and the rule; it is never hashed
 */
public record Rejection(ReasonCode reason, String explanation) {
  static Rejection of(KernelRecord record, ReasonCode reason, String field, String rule) {
    return new Rejection(reason, record.toShortString() + ", " + field + ": " + rule);
  }

  /**
   * Whether the rejection is caused by the author's role or signature, rather than by the content.
   */
  public boolean concernsAuthor() {
    return reason == ReasonCode.AUTHOR_ROLE_INVALID
        || reason == ReasonCode.SIGNATURE_MISSING
        || reason == ReasonCode.SIGNATURE_INVALID;
  }

  @Override
  public String toString() {
    return explanation + " (" + reason.getJsonName() + ")";
  }
}
