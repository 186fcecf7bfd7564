package dev.deedbook.api.evidence;

import dev.deedbook.api.OperationResult;
import dev.deedbook.json.Json;
import dev.deedbook.kernel.ReplayStatus;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.profile.ProfileResult;
import dev.deedbook.receipt.ValidationReport;

/** Bellbook's report on a receipt. */
public record ValidateResult(ValidationReport report) implements OperationResult {
  public VerificationStatus getAnswer() {
    if (report.getStatus() == ReplayStatus.INVALID) {
      return VerificationStatus.INVALID;
    }
    if (!report.profiles().stream().allMatch(ProfileResult::isMet)) {
      return VerificationStatus.UNMET;
    }
    return report.getStatus() == ReplayStatus.TAINTED
        ? VerificationStatus.TAINTED
        : VerificationStatus.CLEAN;
  }

  @Override
  public int getExitCode() {
    return getAnswer().getExitCode();
  }

  @Override
  public Json toJson() {
    return report.toJson();
  }
}
