package dev.deedbook.api.runs;

import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.OperationResult;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.schedule.Scheduler;
import java.util.List;

/**
 * A completed run. Its exit code is 1 unless it succeeded.
 *
 * @param run the run's name
 * @param digest the scheduler's final digest, which a replay must reproduce
 */
public record RunResult(String run, boolean succeeded, Digest digest, List<TaskState> tasks)
    implements OperationResult {
  /** The final state of one task. */
  public record TaskState(String id, Scheduler.State state) {}

  @Override
  public Json toJson() {
    return Json.newObject()
        .put("run", run)
        .put("succeeded", succeeded)
        .put("digest", digest.hex())
        .put(
            "tasks",
            Json.arrayOf(
                tasks,
                task -> Json.newObject().put("id", task.id).put("state", task.state).build()))
        .build();
  }

  @Override
  public int getExitCode() {
    return succeeded ? ExitCodes.OK : 1;
  }
}
