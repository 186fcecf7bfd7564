package dev.deedbook.cli.capture;

import static java.util.Objects.requireNonNull;

import dev.deedbook.analysis.RunStatusFormatter;
import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.runs.RunObserver;
import dev.deedbook.cli.shell.Arguments;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.decision.CommandLine;
import dev.deedbook.payload.Approval;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prompts for a plan's approval, and prints its run's progress, on standard error. */
final class RunPrinter implements RunObserver {
  private final Arguments args;
  private final Console console;
  private @Nullable Thread shutdownHook;

  RunPrinter(Invocation invocation) {
    args = invocation.args();
    console = invocation.console();
  }

  @Override
  public Approval requestApproval(PlanPreview plan) throws IOException {
    String taskCount = TextFormatter.formatCount(plan.tasks().size(), "task");
    console.printError(
        plan.name()
            + ": "
            + taskCount
            + " in "
            + plan.directory()
            + ", "
            + plan.parallelism()
            + " at a time");
    for (TaskPreview task : plan.tasks()) {
      printField(task.id(), task.command());
      printField("  check", task.check());
      printField("  needs", String.join(", ", task.needs()));
    }
    console.printError("Run it? [y/N]");
    String answer = console.readLine();
    if (answer == null) {
      return Approval.UNANSWERED;
    }
    return answer.strip().matches("(?i)y|yes") ? Approval.APPROVED : Approval.DECLINED;
  }

  private void printField(String label, String text) {
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      console.printError("  " + TextFormatter.padRight(i == 0 ? label : "", 14) + lines.get(i));
    }
  }

  @Override
  public void onStart(String runName, boolean isDelegated) {
    String log = args.getValue("log");
    String command =
        "deedbook run "
            + CommandLine.quote(args.getOperands(1, 1).getFirst())
            + (log == null ? "" : " --log " + CommandLine.quote(log));
    String message =
        "Stopping "
            + runName
            + "."
            + (isDelegated ? "" : " `" + command + " --resume` continues it.");
    shutdownHook = new Thread(() -> console.printErrorImmediately(message));
    Runtime.getRuntime().addShutdownHook(shutdownHook);
  }

  boolean hasStarted() {
    return shutdownHook != null;
  }

  void removeShutdownHook() {
    Runtime.getRuntime().removeShutdownHook(requireNonNull(shutdownHook));
  }

  @Override
  public void onProgress(Progress progress) {
    String counter = "[" + progress.settledCount() + "/" + progress.taskCount() + "] ";
    String exit = progress.exitCode() == 0 ? "" : ", exit " + progress.exitCode();
    console.printError(counter + RunStatusFormatter.formatStep(progress.step()) + exit);
    progress.outputLines().forEach(line -> console.printError("  | " + line.replace("\t", "    ")));
  }
}
