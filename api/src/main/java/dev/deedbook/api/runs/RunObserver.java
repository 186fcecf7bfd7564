package dev.deedbook.api.runs;

import dev.deedbook.schedule.Scheduler.Step;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Approves a plan and follows its run. Commands and output are redacted before they reach it. */
public interface RunObserver {
  /** The answer to a request for approval. */
  enum Approval {
    APPROVED,
    /** Recorded in the ledger. */
    DECLINED,
    UNANSWERED
  }

  /**
   * A task of a plan that awaits approval.
   *
   * @param check empty if the task has none
   * @param needs the ids of its dependencies
   */
  record TaskPreview(String id, String command, String check, List<String> needs) {}

  /** A plan that awaits approval. */
  record PlanPreview(String name, Path directory, int parallelism, List<TaskPreview> tasks) {}

  /**
   * A recorded step.
   *
   * @param settledCount how many of the {@code taskCount} tasks have reached a final state
   * @param exitCode that of the attempt that the step ended, or 0 if there is none
   * @param outputLines the output that {@link RunRequest#verbose} selects
   */
  record Progress(
      Step step, int settledCount, int taskCount, int exitCode, List<String> outputLines) {}

  default Approval requestApproval(PlanPreview plan) throws IOException {
    return Approval.UNANSWERED;
  }

  /** Called before the first task starts. A delegated run resumes only with the outermost run. */
  default void onStart(String runName, boolean isDelegated) {}

  default void onProgress(Progress progress) {}
}
