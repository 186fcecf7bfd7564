package dev.deedbook.cli.evidence;

import dev.deedbook.activity.RecordedRun;
import dev.deedbook.activity.Rederivation;
import dev.deedbook.analysis.RunStatusFormatter;
import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.evidence.ReplayRequest;
import dev.deedbook.api.evidence.ReplayResult;
import dev.deedbook.cli.input.InputOptions;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

final class ReplayCommand implements Command {
  @Override
  public String getName() {
    return "replay";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        List the steps of a run, or derive them again

        Usage: deedbook replay [PATH] [RUN] [options]

        PATH is a ledger, a .deed file, or Bernstein's .sdd directory or journal. RUN is an id or a prefix
        of one; the default is the newest. No task is run.

        Exit codes of --re-derive:
          0   reproduced
          1   diverged: a step that the rules could not produce, or a different digest
          4   not-attempted: an input, or the code that the run names, is unavailable
        """,
        "deedbook replay last --re-derive",
        Option.flag(
            "re-derive", "Pass the plan and the recorded outcomes to the scheduler, and compare"),
        InputOptions.AUDIT_KEY,
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    ReplayResult result =
        invocation.execute(
            hasPathOperand(invocation)
                ? invocation.parseRequest(ReplayRequest.class, "input", "run?")
                : invocation.parseRequest(ReplayRequest.class, "run?"));
    return EvidenceCommands.printIndented(
        invocation, result, () -> printText(result, invocation.console()));
  }

  /** A single operand may be either PATH or RUN. */
  private static boolean hasPathOperand(Invocation invocation) {
    List<String> operands = invocation.args().getOperands(0, 2);
    if (operands.isEmpty() || invocation.args().has("log")) {
      return false;
    }
    String first = operands.getFirst();
    return operands.size() == 2
        || (!first.matches("last|run-[0-9a-f]*")
            && (first.contains("/")
                || first.endsWith(".deed")
                || Files.exists(invocation.context().resolvePath(first))));
  }

  private static void printText(ReplayResult result, Console console) {
    switch (result) {
      case ReplayResult.Listed(List<RecordedRun> runs) ->
          runs.forEach(run -> printSteps(run, console));
      case ReplayResult.Rederived(Rederivation rederivation) ->
          printRederivation(rederivation, console);
    }
  }

  private static void printSteps(RecordedRun run, Console console) {
    console.printLine(run.getName() + ": " + RunStatusFormatter.formatRun(run));
    for (RecordedRun.RecordedStep recorded : run.getSteps()) {
      console.printLine(
          "  "
              + TextFormatter.padRight("@" + recorded.entryNumber(), 6)
              + RunStatusFormatter.formatStep(recorded.step()));
    }
  }

  private static void printRederivation(Rederivation rederivation, Console console) {
    String step = rederivation.stepIndex() == null ? "" : " at step " + rederivation.stepIndex();
    String rule = rederivation.rule() == null ? "" : " (" + rederivation.rule() + ")";
    console.printLine(
        rederivation.outcome().getLabel() + step + rule + ": " + rederivation.reason());
    String digest = rederivation.digest();
    if (digest != null) {
      console.printField("Digest", digest);
      console.printField("Not checked", "that the recorded outcomes are true");
    }
    rederivation.warnings().forEach(note -> console.printField("Note", note));
  }
}
