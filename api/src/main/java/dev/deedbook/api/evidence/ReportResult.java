package dev.deedbook.api.evidence;

import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.OperationResult;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.VerificationStatus;
import java.nio.file.Path;

/** A written report, and the verification that it shows. */
public record ReportResult(Path file, boolean withContent, VerifyResult.Completed verifyResult)
    implements OperationResult {
  /** Whether the evidence is invalid, so that the report shows only the fault. */
  public boolean isInvalid() {
    return verifyResult.verification().answer() == VerificationStatus.INVALID;
  }

  @Override
  public int getExitCode() {
    return isInvalid() ? VerificationStatus.INVALID.getExitCode() : ExitCodes.OK;
  }

  @Override
  public Json toJson() {
    return Json.newObject()
        .put("file", file.toString())
        .put("with_content", withContent)
        .put("verification", verifyResult.toJson())
        .build();
  }
}
