package dev.deedbook.api.evidence;

import dev.deedbook.activity.RecordedRun;
import dev.deedbook.activity.Rederivation;
import dev.deedbook.api.OperationResult;
import dev.deedbook.json.Json;
import java.util.List;

/** The result of a {@link ReplayRequest}. */
public sealed interface ReplayResult extends OperationResult {
  /** The recorded steps of a run and of its nested runs. */
  record Listed(List<RecordedRun> runs) implements ReplayResult {
    @Override
    public Json toJson() {
      return Json.arrayOf(runs, Listed::encodeRun);
    }

    private static Json encodeRun(RecordedRun run) {
      return Json.newObject()
          .put("run", run.getName())
          .put("approved", run.getApprovalMethod())
          .put("finished", run.isFinished())
          .put("succeeded", run.hasSucceeded())
          .put("steps", Json.arrayOf(run.getSteps(), Listed::encodeStep))
          .build();
    }

    private static Json encodeStep(RecordedRun.RecordedStep recorded) {
      return recorded.step().toJson().asObject().toBuilder()
          .put("entry", recorded.entryNumber())
          .build();
    }
  }

  /** The comparison of the recorded steps with those that the scheduler derives. */
  record Rederived(Rederivation rederivation) implements ReplayResult {
    @Override
    public int getExitCode() {
      return rederivation.outcome().getExitCode();
    }

    @Override
    public Json toJson() {
      Long step = rederivation.stepIndex();
      return Json.newObject()
          .put("outcome", rederivation.outcome().getLabel())
          .put("reason", rederivation.reason())
          .putIfPresent("step", step == null ? null : Json.of(step))
          .putIfPresent("rule", rederivation.rule())
          .putIfPresent("digest", rederivation.digest())
          .put("notes", Json.arrayOf(rederivation.warnings(), Json::of))
          .build();
    }
  }
}
