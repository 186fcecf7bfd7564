package dev.deedbook.cli.decisions;

import static dev.deedbook.cli.shell.Option.flag;
import static dev.deedbook.cli.shell.Option.integer;
import static dev.deedbook.cli.shell.Option.text;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.decisions.CandidateCheck;
import dev.deedbook.api.decisions.CheckRequest;
import dev.deedbook.api.decisions.CheckResult;
import dev.deedbook.api.decisions.RecordSummary;
import dev.deedbook.check.Check;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.decision.TestChanges;
import java.io.IOException;

final class CheckCommand implements Command {
  private static final int OUTPUT_LINE_LENGTH_MAX = 200;

  @Override
  public String getName() {
    return "check";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
            """
            Run a command on a candidate's own tree, and record how it went

            Usage: deedbook check --criterion NAME [options] -- COMMAND...
                   deedbook check --requirement KEY [options]

            The command runs in a fresh copy of the candidate's Git tree and of your installed dependencies,
            with your environment and rights. Without one, it is the command that the requirement pins.
            Exit 0 is a pass. A command that cannot start, times out, or gives no test or score where one
            was asked for is never a pass. One that names the working tree by its absolute path is refused.
            If a candidate passes with tests that it changed, the command runs again with the original ones.
            Its output is kept as content.

            This exits 0 if at least one candidate passed, and else 3.
            """,
            "deedbook check --all --criterion tests --requirement tests -- pytest -q",
            text(
                "criterion",
                "NAME",
                "What the command judges (default: the key of the only requirement)"),
            text("candidate", "ID", "These candidates (default: the newest)").variadic(),
            flag("all", "Every candidate that is not retracted"),
            text("requirement", "KEY", "The requirements that it speaks to").variadic(),
            text("request", "ID", "The request of those keys (default: the newest)"),
            text(
                "reason",
                "TEXT",
                "Why this supersedes the failures of other commands; a delivery shows it"),
            flag("score", "The last line that it prints is a score"),
            text(
                "junit",
                "PATH",
                "It writes JUnit XML to this file or directory, which must show a test passing"),
            integer("timeout", "SECONDS", "Stop it after this long (default: 3600)"),
            text("author", "ID", "Who reports it; not the candidate's author (default: checker)"))
        .withOptions(DecisionCommands.RECORD_OPTIONS);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    if (!invocation.args().getOperands(0, Integer.MAX_VALUE).isEmpty()) {
      // Refuses a command that does not follow "--".
      invocation.args().getCommandLine();
    }
    CheckResult result =
        invocation
            .parseRequest(CheckRequest.class, "command...")
            .execute(
                invocation.context(),
                invocation.wantsJson()
                    ? _ -> {}
                    : check -> printCheck(invocation.console(), check));
    return invocation.printResult(result);
  }

  private static void printCheck(Console console, CandidateCheck check) {
    Check.Outcome result = check.result();
    console.printLine(
        check.candidate().description()
            + ": "
            + requireNonNullElse(result.score(), result.mark()).toDisplayString()
            + " ("
            + result.note()
            + "), recorded as "
            + check.id().toShortHex());
    TestChanges changes = result.testChanges();
    if (changes != null) {
      console.printLine("  It changed the tests that judge it: " + changes.describe() + ".");
    }
    for (RecordSummary failure : check.standingFailures()) {
      console.printLine(
          "  It does not supersede the failure "
              + failure.id().toShortHex()
              + " of another procedure: "
              + failure.description()
              + ". Pass that one, or check again with --reason.");
    }
    check
        .outputTail()
        .forEach(line ->
            console.printLine("  | " + TextFormatter.toSingleLine(line, OUTPUT_LINE_LENGTH_MAX)));
    console.flush();
  }
}
