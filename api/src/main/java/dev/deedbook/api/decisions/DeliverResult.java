package dev.deedbook.api.decisions;

import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.OperationResult;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.VerificationStatus;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The assessment of a delivery.
 *
 * @param file the exported file, or null if there are problems and nothing was recorded
 * @param problems why the candidate must not be delivered
 * @param assessmentLines each requirement with its evidence, for people
 * @param assessment the same as JSON
 */
public record DeliverResult(
    @Nullable Path file,
    boolean isReceipt,
    List<String> problems,
    List<String> assessmentLines,
    JsonObject assessment)
    implements OperationResult {
  @Override
  public Json toJson() {
    return assessment.toBuilder().put("file", file == null ? null : file.toString()).build();
  }

  @Override
  public int getExitCode() {
    return problems.isEmpty() ? ExitCodes.OK : VerificationStatus.UNMET.getExitCode();
  }
}
