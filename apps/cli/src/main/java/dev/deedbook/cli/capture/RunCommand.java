package dev.deedbook.cli.capture;

import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.runs.RunRequest;
import dev.deedbook.api.runs.RunResult;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import dev.deedbook.schedule.Scheduler;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.EnumMap;
import java.util.StringJoiner;

final class RunCommand implements Command {
  @Override
  public String getName() {
    return "run";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Run a plan of tasks, and record each step

        Usage: deedbook run PLAN.yaml [options]

        A plan has `tasks`, each under its id, and may have `name`, `parallel` (4), `max_depth` (4) and
        `data_class` (confidential). A task has `run`, and may have `needs`, `check`, `timeout` (1h),
        `retries`, `produces`, `data_class` and `model`. Tasks run in the plan's directory, and may call
        `deedbook run` to delegate. The exit code is 1 if a task failed and has no retries left.
        """,
        "deedbook run release.yaml --yes",
        Option.flag("yes", "Approve the plan without a prompt"),
        Option.flag("resume", "Continue this plan's last run, which was interrupted"),
        Option.flag("verbose", "Print the output of every task, not only of those that fail"),
        Option.REDACT,
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    RunRequest request = invocation.parseRequest(RunRequest.class, "plan");
    var printer = new RunPrinter(invocation);
    RunResult result;
    try {
      result = invocation.execute(request.withObserver(printer));
    } catch (InterruptedIOException e) {
      if (!printer.hasStarted()) {
        throw e;
      }
      return ExitCodes.INTERRUPTED;
    }
    printer.removeShutdownHook();
    var counts = new EnumMap<Scheduler.State, Integer>(Scheduler.State.class);
    result.tasks().forEach(task -> counts.merge(task.state(), 1, Integer::sum));
    var states = new StringJoiner(", ", result.succeeded() ? " succeeded: " : " failed: ", ".");
    counts.forEach((state, count) -> states.add(count + " " + state.getJsonName()));
    return invocation.printResult(result, result.run() + states);
  }
}
