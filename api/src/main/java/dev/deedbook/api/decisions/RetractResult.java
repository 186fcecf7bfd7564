package dev.deedbook.api.decisions;

import dev.deedbook.api.OperationResult;
import dev.deedbook.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a retraction did, or would do.
 *
 * @param commit the verdict on the first retraction
 * @param impact null if that was rejected, or under explicit rules or a write-only token
 */
public record RetractResult(CommitResult commit, boolean isDryRun, @Nullable Impact impact)
    implements OperationResult {
  /** The records whose state changed, and how to restore each unsound selection. */
  public record Impact(
      List<RecordSummary> retracted,
      List<RecordSummary> tainted,
      List<RecordSummary> compromised,
      List<RepairAdvice> repairs) {}

  @Override
  public Json toJson() {
    if (impact == null) {
      return commit.toJson();
    }
    return (isDryRun ? Json.newObject().put("dry_run", true) : commit.toJson().toBuilder())
        .put("retracted", RecordSummary.toIdArray(impact.retracted))
        .put("tainted", RecordSummary.toIdArray(impact.tainted))
        .put("compromised", RecordSummary.toIdArray(impact.compromised))
        .put("reaffirm", Json.arrayOf(impact.repairs, RepairAdvice::toJson))
        .build();
  }

  @Override
  public int getExitCode() {
    return commit.getExitCode();
  }

  @Override
  public @Nullable String getFailureMessage() {
    return commit.getFailureMessage();
  }
}
