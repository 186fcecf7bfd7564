package dev.deedbook.analysis;

import static java.util.Objects.requireNonNull;

import dev.deedbook.activity.Activity;
import dev.deedbook.activity.Hop;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.ledger.metadata.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Formats a session summary as lines of text. */
public final class SessionFormatter {
  private static final int LINE_WIDTH = 100;

  private final SessionSummary summary;
  private final int rowsMax;
  private final List<String> lines = new ArrayList<>();

  private SessionFormatter(SessionSummary summary, int rowsMax) {
    this.summary = summary;
    this.rowsMax = rowsMax;
  }

  /** Formats {@code summary}, with at most {@code rowsMax} rows in each section. */
  public static List<String> formatLines(SessionSummary summary, int rowsMax) {
    var formatter = new SessionFormatter(summary, rowsMax);
    formatter.addHeading();
    Activity run = summary.run();
    formatter.addSection(
        "Hops",
        run == null ? List.<Hop>of() : run.hops(),
        hop ->
            "  " + TextFormatter.padRight(hop.getName(), 24) + RunStatusFormatter.formatHop(hop));
    formatter.addSection(
        "Prompts", summary.prompts(), prompt -> formatRow(prompt.entry(), prompt.text()));
    formatter.addSection(
        "Messages not from the user",
        summary.otherMessages(),
        message ->
            formatRow(
                message.entry(),
                CaptureActors.stripPrefix(message.author()) + ": " + message.text()));
    formatter.addSection(
        "Files written",
        List.copyOf(summary.editCountsByFile().entrySet()),
        file ->
            "  " + file.getKey() + (file.getValue() > 1 ? " (" + file.getValue() + " times)" : ""));
    formatter.addSection(
        "Commands run",
        summary.commands(),
        call ->
            formatRow(
                call.entry(),
                (call.outcome() == Outcome.SUCCEEDED
                        ? ""
                        : "[" + formatOutcome(call.outcome()) + "] ")
                    + call.target()));
    formatter.addSection(
        "Failed, refused or unanswered",
        summary.problems(),
        call ->
            formatRow(
                call.entry(),
                formatOutcome(call.outcome())
                    + ": "
                    + call.tool()
                    + " "
                    + TextFormatter.toSingleLine(
                        formatter.relativizePath(call.target()), LINE_WIDTH / 2)
                    + (call.detail().isEmpty() ? "" : " → " + call.detail())));
    formatter.addSection(
        "Unsupported claims",
        summary.listUnsupportedClaims(),
        claim ->
            formatRow(
                claim.entry(),
                claim.status().getJsonName().replace('_', ' ') + ": \"" + claim.quote() + "\""));
    formatter.addSection(
        "Risky actions",
        summary.review().risks(),
        risk ->
            formatRow(
                risk.entry(),
                risk.rule().replace('_', ' ')
                    + " ("
                    + formatOutcome(risk.outcome())
                    + "): "
                    + risk.excerpt()));
    formatter.addTests();
    return formatter.lines;
  }

  private void addHeading() {
    Activity run = summary.run();
    lines.add(
        run != null
            ? "Run "
                + summary.session()
                + ": "
                + RunStatusFormatter.formatRun(run.runs().getFirst())
                + " ("
                + summary.describePolicyCoverage()
                + ")"
            : "Session "
                + summary.session()
                + (summary.program().isEmpty() ? "" : " by " + summary.program())
                + " ("
                + summary.describePolicyCoverage()
                + ")");
    lines.add(
        "  "
            + TextFormatter.formatTime(summary.start())
            + " to "
            + TextFormatter.formatTime(summary.end())
            + (summary.workingDirectory() == null ? "" : ", in " + summary.workingDirectory()));
    addNotes(summary.notes());
    if (summary.notes().lacksContent()) {
      lines.add(
          "  Some of its content is erased or lost, so prompts, files, commands and tests may be missing below.");
    }
    long deniedCount = summary.countProblems(Outcome.DENIED);
    lines.add(
        "  "
            + TextFormatter.formatCount(summary.prompts().size(), "prompt")
            + ", "
            + formatCallCounts(
                summary.callCount(),
                summary.countProblems(Outcome.FAILED) + deniedCount,
                deniedCount,
                summary.countProblems(Outcome.OPEN))
            + (summary.subAgentCount() == 0
                ? ""
                : ", " + TextFormatter.formatCount(summary.subAgentCount(), "sub-agent")));
  }

  private void addNotes(SessionSummary.CaptureNotes notes) {
    if (notes.parent() != null) {
      lines.add("  Forked from session " + notes.parent() + ", which contains the shared history.");
    } else if (notes.sharedWith() != null) {
      lines.add("  The start of its history is recorded under session " + notes.sharedWith() + ".");
    }
    if (notes.correctionCount() > 0) {
      lines.add(
          "  "
              + TextFormatter.formatCount(notes.correctionCount(), "correction")
              + " applied; `deedbook log` shows the originals.");
    }
    if (notes.truncatedOutputCount() > 0) {
      lines.add(
          "  " + TextFormatter.formatCount(notes.truncatedOutputCount(), "output") + " truncated.");
    }
    if (!notes.skippedLines().isEmpty()) {
      lines.add(
          "  Transcript lines that were not recorded: "
              + TextFormatter.formatCounts(notes.skippedLines())
              + ".");
    }
  }

  /** Formats call counts as a phrase. {@code failedCount} includes {@code deniedCount}. */
  public static String formatCallCounts(
      long callCount, long failedCount, long deniedCount, long openCount) {
    return TextFormatter.formatCount(callCount, "tool call")
        + ", "
        + failedCount
        + " failed"
        + (deniedCount == 0 ? "" : " (" + deniedCount + " of them denied)")
        + (openCount == 0 ? "" : ", " + openCount + " unanswered");
  }

  private <T> void addSection(String title, List<T> items, Function<T, String> rowFormatter) {
    if (!items.isEmpty()) {
      lines.add("");
      lines.add(title + " (" + items.size() + ")");
      items.stream().limit(rowsMax).map(rowFormatter).forEach(lines::add);
      if (items.size() > rowsMax) {
        lines.add("  … and " + (items.size() - rowsMax) + " more");
      }
    }
  }

  private void addTests() {
    SessionSummary.TestStatus tests = summary.tests();
    String heading =
        tests.lastEdit() == null
            ? "Tests (no tool edited code)"
            : "Tests after the last edit (@" + tests.lastEdit() + ")";
    lines.add("");
    lines.add(
        heading
            + ": "
            + (tests.erasedCommand() != null
                ? "unknown, since the content of @" + tests.erasedCommand() + " was erased or lost"
                : tests.runs().isEmpty()
                    ? "unknown, no test command was seen"
                    : tests.computeVerdict().getJsonName()));
    tests
        .runs()
        .forEach(run ->
            lines.add(
                formatRow(
                    run.entry(), requireNonNull(run.tests()).getJsonName() + ": " + run.target())));
    if (tests.laterChange() != null) {
      lines.add("  The command at @" + tests.laterChange() + " may have changed files since.");
    }
  }

  private static String formatOutcome(Outcome outcome) {
    return outcome == Outcome.OPEN ? "unanswered" : outcome.getJsonName();
  }

  private static String formatRow(long entry, String formatter) {
    return "  "
        + TextFormatter.padRight("@" + entry, 6)
        + TextFormatter.toSingleLine(formatter, LINE_WIDTH);
  }

  private String relativizePath(String path) {
    String directoryPrefix = summary.workingDirectory() + "/";
    return path.startsWith(directoryPrefix) ? path.substring(directoryPrefix.length()) : path;
  }
}
