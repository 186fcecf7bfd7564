package dev.deedbook.api.decisions;

import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.OperationResult;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.VerificationStatus;
import java.util.List;

/** The checks of one criterion. It succeeds if at least one candidate passed. */
public record CheckResult(String criterion, List<CandidateCheck> checks)
    implements OperationResult {
  @Override
  public Json toJson() {
    return Json.newObject()
        .put("criterion", criterion)
        .put("results", Json.arrayOf(checks, CandidateCheck::toJson))
        .build();
  }

  @Override
  public int getExitCode() {
    return checks.stream().anyMatch(CandidateCheck::isPassed)
        ? ExitCodes.OK
        : VerificationStatus.UNMET.getExitCode();
  }
}
