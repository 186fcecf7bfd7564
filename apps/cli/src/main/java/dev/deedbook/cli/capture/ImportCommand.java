package dev.deedbook.cli.capture;

import dev.deedbook.analysis.SessionFormatter;
import dev.deedbook.analysis.SessionSummary;
import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.imports.ImportRequest;
import dev.deedbook.api.imports.ImportResult;
import dev.deedbook.capture.ImportCounts;
import dev.deedbook.cli.input.InputOptions;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

final class ImportCommand implements Command {
  private static final int SUMMARY_ROWS = 6;

  @Override
  public String getName() {
    return "import";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Record Claude Code and Codex transcripts, traces, or another tool's history

        Usage: deedbook import PATH... [options]

        A PATH is a transcript (.jsonl, .jsonl.gz or .jsonl.zst), a file of OpenTelemetry traces (OTLP,
        as JSON or protobuf), a directory to search for both, a file of mcp-evidence-ledger, a Bernstein
        journal or .sdd directory, a Bellbook receipt, or a Bellbook log directory. Importing again adds
        only what is new. Secrets are redacted, and damaged lines of transcripts and traces are skipped.
        A Bellbook history keeps its ids, so it needs a new ledger, or one that holds a prefix of it.
        """,
        "deedbook import ~/.claude/projects",
        Option.REDACT,
        Option.path("rules", "FILE", "The rules of a Bellbook log directory"),
        Option.flag("allow-secret", "Import a Bellbook history although it seems to hold a secret"),
        InputOptions.AUDIT_KEY,
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    List<Path> paths =
        invocation.args().getOperands(1, Integer.MAX_VALUE).stream().map(Path::of).toList();
    String auditKey = invocation.args().getValue("audit-key");
    ImportResult result =
        invocation.execute(
            new ImportRequest(
                paths, auditKey == null ? null : Path.of(auditKey), !invocation.wantsJson()));
    return invocation.printResult(result, () -> printText(invocation, result));
  }

  private static void printText(Invocation invocation, ImportResult result) {
    Console console = invocation.console();
    String added =
        (result.addedCount() == 0
                ? "Nothing new for "
                : "Added " + TextFormatter.formatCount(result.addedCount(), "entry") + " to ")
            + invocation.context().getLedger().formatLocation()
            + ".";
    switch (result) {
      case ImportResult.BellbookHistory(long recordCount, _) ->
          console.printLine(
              "Read "
                  + TextFormatter.formatCount(recordCount, "record")
                  + ", with every id kept. "
                  + added);
      case ImportResult.Statements(long statementCount, _) ->
          console.printLine(
              "Read " + TextFormatter.formatCount(statementCount, "statement") + ". " + added);
      case ImportResult.Journals(ImportCounts counts, long rowCount, _) ->
          console.printLine(
              formatCounts(counts, "run", TextFormatter.formatCount(rowCount, "row"), 0)
                  + " "
                  + added);
      case ImportResult.Sessions sessions -> printSessions(console, sessions, added);
    }
  }

  private static void printSessions(Console console, ImportResult.Sessions result, String added) {
    ImportCounts counts = result.counts();
    SessionSummary summary = result.summary();
    if (summary != null) {
      SessionFormatter.formatLines(summary, SUMMARY_ROWS).forEach(console::printLine);
      console.printLine("");
    } else {
      console.printLine(
          formatCounts(
              counts,
              "session",
              TextFormatter.formatCount(counts.promptCount(), "prompt"),
              counts.deniedCount()));
    }
    var line = new StringBuilder(added);
    if (counts.correctionCount() > 0) {
      line.append(
          " They include "
              + TextFormatter.formatCount(counts.correctionCount(), "correction")
              + " of earlier records.");
    }
    if (!result.unknownLineCounts().isEmpty()) {
      line.append(
          " Skipped lines of unknown type: "
              + TextFormatter.formatCounts(result.unknownLineCounts())
              + ".");
    }
    console.printLine(
        line
            + formatSkipped(result.damagedLineCount(), "damaged line")
            + formatSkipped(result.spans().rejected(), "damaged span")
            + formatSkipped(result.spans().unrelated(), "unrelated span"));
    String session =
        summary != null && summary.session().matches("[\\w-]+") ? summary.session() : "last";
    console.printLine(
        "Next: `deedbook show "
            + session
            + "` for the whole session, `deedbook verify` to check the ledger.");
  }

  private static String formatCounts(
      ImportCounts counts, String sessionNoun, String items, long deniedCount) {
    String calls =
        SessionFormatter.formatCallCounts(
            counts.toolCallCount(), counts.failedCount(), deniedCount, counts.openCallCount());
    return "Read "
        + TextFormatter.formatCount(counts.sessions().size(), sessionNoun)
        + ": "
        + items
        + ", "
        + calls
        + ".";
  }

  private static String formatSkipped(long count, String noun) {
    return count == 0 ? "" : " Skipped " + TextFormatter.formatCount(count, noun) + ".";
  }
}
