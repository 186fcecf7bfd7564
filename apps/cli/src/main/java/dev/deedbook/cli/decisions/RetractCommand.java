package dev.deedbook.cli.decisions;

import static dev.deedbook.cli.shell.Option.flag;
import static dev.deedbook.cli.shell.Option.text;

import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.decisions.RecordSummary;
import dev.deedbook.api.decisions.RetractRequest;
import dev.deedbook.api.decisions.RetractResult;
import dev.deedbook.cli.shell.BellbookCommand;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.ListFormatter;
import java.io.IOException;
import java.util.List;

final class RetractCommand implements BellbookCommand {
  @Override
  public String getName() {
    return "retract";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
            """
            Say that a record, or every evaluation of a criterion, is wrong

            Usage: deedbook retract (ID | --criterion NAME) --reason TEXT [options]

            The record stays, and whatever rests on it is tainted for good. Candidates that continue from a
            tainted selection are compromised until it is reaffirmed; this prints the command for that.
            """,
            "deedbook retract --criterion speed --reason \"The benchmark measured nothing\"",
            text("target", "ID", "Another way to give the record"),
            text("criterion", "NAME", "Retract every evaluation of this criterion"),
            text("reason", "TEXT", "Why"),
            flag("dry-run", "Show what would fall, and record nothing"),
            text("author", "ID", "The record's own author, or an administrator (default: user)"))
        .withOptions(DecisionCommands.RECORD_OPTIONS);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    RetractResult result =
        invocation.execute(invocation.parseRequest(RetractRequest.class, "target?"));
    RetractResult.Impact impact = result.impact();
    return impact == null
        ? CommitPrinter.print(invocation, result.commit())
        : invocation.printResult(
            result, () -> printImpact(invocation.console(), impact, result.isDryRun()));
  }

  private static void printImpact(Console console, RetractResult.Impact impact, boolean isDryRun) {
    printRecords(console, isDryRun ? "Would retract" : "Retracted", impact.retracted());
    printRecords(console, isDryRun ? "Would taint" : "Tainted", impact.tainted());
    printRecords(console, isDryRun ? "Would compromise" : "Compromised", impact.compromised());
    RepairAdviceFormatter.format(impact.repairs()).forEach(console::printLine);
    if (isDryRun) {
      console.printText("\nNothing was recorded.");
    }
  }

  private static void printRecords(Console console, String title, List<RecordSummary> records) {
    console.printLine(
        title
            + " "
            + TextFormatter.formatCount(records.size(), "record")
            + (records.isEmpty() ? "." : ":"));
    ListFormatter.formatLines("  ", records, RecordSummary::description)
        .forEach(console::printLine);
  }
}
