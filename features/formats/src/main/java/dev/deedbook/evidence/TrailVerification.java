package dev.deedbook.evidence;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.VerificationStatus;
import org.jspecify.annotations.Nullable;

/**
 * The result of verifying a trail. Programs parse the summary, so it uses the wording of
 * mcp-evidence-ledger.
 *
 * @param checkedCount the number of valid records before the first fault
 * @param reason why it is not clean, or ""
 */
public record TrailVerification(
    VerificationStatus answer, long checkedCount, @Nullable Long breakSeq, String reason) {
  static TrailVerification createIntact(long records) {
    return new TrailVerification(VerificationStatus.CLEAN, records, null, "");
  }

  static TrailVerification createBroken(long checked, long seq, String reason) {
    return new TrailVerification(VerificationStatus.INVALID, checked, seq, reason);
  }

  static TrailVerification createUnverified(long checked, String reason) {
    return new TrailVerification(VerificationStatus.UNVOUCHED, checked, null, reason);
  }

  /** Retracted claims do not break a chain. */
  public boolean isOk() {
    return answer == VerificationStatus.CLEAN || answer == VerificationStatus.TAINTED;
  }

  public String formatSummary() {
    if (isOk()) {
      return "INTACT: "
          + checkedCount
          + " records verified, chain unbroken from genesis to head."
          + (reason.isEmpty() ? "" : " Note: " + reason + ".");
    }
    if (answer == VerificationStatus.INCOMPLETE) {
      return "INCOMPLETE: " + reason + ".";
    }
    return answer == VerificationStatus.INVALID
        ? "TAMPERED: chain broken at seq "
            + breakSeq
            + " -- "
            + reason
            + " ("
            + checkedCount
            + " records checked before the break)."
        : "CANNOT VERIFY: " + reason + ".";
  }

  public JsonObject toJson() {
    return Json.newObject()
        .put("ok", isOk())
        .put("records_checked", checkedCount)
        .put("break_seq", breakSeq == null ? Json.NULL : Json.of(breakSeq))
        .put("break_reason", isOk() ? "" : reason)
        .put("summary", formatSummary())
        .build();
  }
}
