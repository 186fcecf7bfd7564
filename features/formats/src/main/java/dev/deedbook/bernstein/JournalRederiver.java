package dev.deedbook.bernstein;

import dev.deedbook.activity.Rederivation;
import dev.deedbook.ledger.error.Fault;
import java.util.List;

/** Maps the verification results of a journal to one of TRACE's three outcomes. */
final class JournalRederiver {
  private JournalRederiver() {}

  static Rederivation rederive(
      BernsteinJournal journal,
      JournalSealCheck check,
      CoordinationRuleChecker coordination,
      SealTrustPolicy signer) {
    Fault fault = check.findFault();
    if (fault != null) {
      return fault.line() == null
          ? Rederivation.createDiverged(fault.cause(), null, "head_unlike_seal")
          : Rederivation.createDiverged(
              "line " + fault.line() + ": " + fault.cause(), fault.entry(), "chain_broken");
    }
    if (!coordination.hasPlan()) {
      return Rederivation.notAttempted(
          "the run recorded no plan (no " + CoordinationRuleChecker.PLAN_EVENT + " row)");
    }
    CoordinationRuleChecker.Violation violation = coordination.getViolation();
    if (violation != null) {
      return Rederivation.createDiverged(violation.reason(), violation.step(), violation.rule());
    }
    List<String> warnings = check.listWarnings(journal.getRunId(), signer);
    if (check.spine().getCorruption() != null || check.spine().getHmacMismatch() != null) {
      return Rederivation.notAttempted("the sealed head is not known, since " + warnings.getLast());
    }
    return Rederivation.createReproduced(
        "every step (" + check.chain().getRowCount() + " in all) follows the recorded plan",
        check.chain().getHeadHash(),
        warnings);
  }
}
