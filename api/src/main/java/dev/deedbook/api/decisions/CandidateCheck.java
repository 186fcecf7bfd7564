package dev.deedbook.api.decisions;

import dev.deedbook.api.OperationResult;
import dev.deedbook.check.Check;
import dev.deedbook.crypto.Digest;
import dev.deedbook.decision.TestChanges;
import dev.deedbook.json.Json;
import dev.deedbook.payload.Grade;
import java.util.List;

/**
 * The recorded check of one candidate.
 *
 * @param id that of its first evaluation, which holds the output
 * @param standingFailures the failures of other procedures that a pass does not supersede
 * @param outputTail unless it passed, the last lines of its redacted output
 */
public record CandidateCheck(
    Digest id,
    RecordSummary candidate,
    Check.Outcome result,
    List<RecordSummary> standingFailures,
    List<String> outputTail)
    implements OperationResult {
  public boolean isPassed() {
    return result.mark() == Grade.Categorical.PASSED;
  }

  @Override
  public Json toJson() {
    Grade.Score score = result.score();
    Integer exitCode = result.execution().exitCode();
    TestChanges changes = result.testChanges();
    return Json.newObject()
        .put("id", id.hex())
        .put("candidate", candidate.id().hex())
        .put("label", candidate.description())
        .put("outcome", result.mark())
        .put("exit_code", exitCode == null ? Json.NULL : Json.of(exitCode))
        .put("score", score == null ? Json.NULL : Json.parse(score.toBigDecimal().toPlainString()))
        .put("note", result.note())
        .put("test_changes", changes == null ? Json.NULL : changes.toJson())
        .put("standing_failures", RecordSummary.toIdArray(standingFailures))
        .build();
  }
}
