package dev.deedbook.api.runs;

import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Runs a plan of tasks, and records each step. Inside a task of another run, it delegates.
 *
 * @param plan the plan's YAML file
 * @param yes whether the plan is approved without asking the {@link RunObserver}
 * @param resume whether to continue the plan's last run, which was interrupted
 * @param verbose whether each step carries all of its task's output, rather than only the last
 *     lines of a failed task's
 */
@GenerateBuilder
public record RunRequest(Path plan, boolean yes, boolean resume, boolean verbose)
    implements Operation<RunResult> {
  public RunRequest {
    RequestChecks.require(plan != null, "the plan is missing");
  }

  @Override
  public RunResult execute(OperationContext context) throws IOException {
    return withObserver(new RunObserver() {}).execute(context);
  }

  /** This request as an operation that asks {@code observer} for approval, and reports to it. */
  public Operation<RunResult> withObserver(RunObserver observer) {
    return context -> new PlanRunner(context, this, observer).runPlan();
  }
}
