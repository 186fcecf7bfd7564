package dev.deedbook.cli.read;

import dev.deedbook.analysis.LedgerStatistics;
import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.query.StatsRequest;
import dev.deedbook.api.query.StatsResult;
import dev.deedbook.cli.input.InputOptions;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import dev.deedbook.ledger.metadata.LabelCounts;
import java.io.IOException;
import java.util.Map;
import java.util.StringJoiner;

final class StatsCommand implements Command {

  @Override
  public String getName() {
    return "stats";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Count entries by kind, outcome, tool and actor

        Usage: deedbook stats [options]
        """,
        "deedbook stats --json",
        Option.integer("limit", "N", "List the N most frequent tools and actors (default: 20)"),
        Option.choice(
            "by",
            "concern",
            StatsRequest.Grouping.values(),
            "Count calls and statements by governance concern instead"),
        InputOptions.CONCERNS,
        InputOptions.EVIDENCE_LEDGER_PATH,
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    StatsResult result = invocation.execute(invocation.parseRequest(StatsRequest.class));
    return IndentedResultPrinter.print(
        invocation, result, () -> printText(result, invocation.console()));
  }

  private static void printText(StatsResult result, Console console) {
    switch (result) {
      case StatsResult.OfLedger ledger -> printStats(ledger.stats(), console);
      case StatsResult.OfStatements statements -> console.printIndentedJson(statements.toJson());
      case StatsResult.ByConcern concerns -> {
        Map<String, Long> totals = concerns.computeTotals();
        for (var concern : concerns.actionCounts().entrySet()) {
          console.printLine(
              TextFormatter.padRight(concern.getKey(), 26)
                  + TextFormatter.padRight(String.valueOf(totals.get(concern.getKey())), 7)
                  + TextFormatter.toSingleLine(formatCounts(concern.getValue()), 100));
        }
      }
    }
  }

  private static void printStats(LedgerStatistics stats, Console console) {
    String size =
        TextFormatter.formatCount(stats.entryCount(), "entry")
            + " and "
            + TextFormatter.formatCount(stats.sessionCount(), "session");
    console.printLine(
        size
            + ", recorded "
            + TextFormatter.formatTime(stats.createdAt())
            + " to "
            + TextFormatter.formatTime(stats.updatedAt()));
    console.printField("kinds", formatCounts(stats.countsByKind()));
    console.printField("outcomes", formatCounts(stats.countsByOutcome()));
    console.printField(
        "standing", stats.retractedCount() + " retracted, " + stats.taintedCount() + " tainted");
    printTable("tool", stats.tools(), stats.toolCount(), console);
    printTable("actor", stats.actors(), stats.actorCount(), console);
  }

  private static String formatCounts(Map<String, Long> counts) {
    var text = new StringJoiner(", ");
    counts.forEach((name, count) -> text.add(count + " " + name));
    return text.toString();
  }

  private static void printTable(
      String title, Map<String, LabelCounts> rows, long totalRowCount, Console console) {
    if (rows.isEmpty()) {
      return;
    }
    console.printLine("");
    console.printLine(formatRow(title, "entries", "calls", "failed"));
    rows.forEach((name, row) ->
        console.printLine(
            formatRow(
                TextFormatter.toSingleLine(name, 60),
                row.entryCount(),
                row.callCount(),
                row.failureCount())));
    if (totalRowCount > rows.size()) {
      console.printLine(formatRow("… and " + (totalRowCount - rows.size()) + " more", "", "", ""));
    }
  }

  private static String formatRow(String name, Object... cells) {
    var row = new StringBuilder();
    for (Object cell : cells) {
      row.repeat(' ', Math.max(1, 8 - cell.toString().length())).append(cell);
    }
    return row.append("  ").append(name).toString();
  }
}
