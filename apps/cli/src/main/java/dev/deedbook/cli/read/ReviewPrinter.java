package dev.deedbook.cli.read;

import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.analysis.review.CheckState;
import dev.deedbook.analysis.review.JudgedClaim;
import dev.deedbook.analysis.review.SessionReview;
import dev.deedbook.analysis.review.TestCounts;
import dev.deedbook.api.review.RecordedFeedback;
import dev.deedbook.api.review.ReviewedSession;
import dev.deedbook.cli.shell.Console;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints reviews as text. */
final class ReviewPrinter {
  private static final int LINE_WIDTH = 100;
  private static final int REPLY_LINES_MAX = 40;
  private static final int EXCERPT_LENGTH_MAX = 300;
  private static final int LABEL_WIDTH = 14;
  private static final String DETAIL_INDENT = " ".repeat(2 + 8 + LABEL_WIDTH);

  private final Console console;

  ReviewPrinter(Console console) {
    this.console = console;
  }

  void printSession(ReviewedSession session) {
    SessionReview review = session.review();
    console.printLine(
        "Session "
            + review.session()
            + ": "
            + describeClaims(review.listClaims())
            + ", "
            + describeRisks(review.risks().size()));
    SessionReview.Turn lastTurn = review.getLastTurn();
    if (lastTurn == null) {
      printHeading("No final reply is recorded.");
    } else {
      printReply(lastTurn);
      printSection("Claims", lastTurn.claims(), this::printClaim);
      printSection(
          "Claims in earlier turns",
          review.listClaims().stream().filter(claim -> claim.entry() != lastTurn.entry()).toList(),
          this::printClaim);
    }
    printSection("Returned to the agent", session.feedback(), this::printFeedback);
    printSection("Checks", review.checks(), this::printCheck);
    printSection(
        "Risky actions",
        review.risks(),
        risk ->
            printRow(
                risk.entry(),
                risk.outcome().getJsonName(),
                risk.rule().replace('_', ' ') + ": " + truncateExcerpt(risk.excerpt())));
  }

  /** Prints the sessions that have an unsupported claim or a risky action, and then the totals. */
  void printSummary(List<ReviewedSession> sessions) {
    for (ReviewedSession session : sessions) {
      SessionReview review = session.review();
      if (review.hasAlarm() || !review.risks().isEmpty()) {
        console.printLine(
            "Session " + review.session() + ", " + TextFormatter.formatTime(session.start()));
        review.listClaims().stream()
            .filter(claim -> claim.status().isAlarm())
            .forEach(this::printClaim);
        if (!review.risks().isEmpty()) {
          console.printLine(
              "  Risky actions: "
                  + formatCounts(review.risks().stream().map(SessionReview.RiskyCall::rule)));
        }
        console.printLine("");
      }
    }
    List<SessionReview> reviews = sessions.stream().map(ReviewedSession::review).toList();
    List<JudgedClaim> claims =
        reviews.stream().flatMap(review -> review.listClaims().stream()).toList();
    console.printField(
        "Sessions",
        reviews.size()
            + ", of which "
            + reviews.stream().filter(SessionReview::hasAlarm).count()
            + " with an unsupported claim");
    console.printField(
        "Claims", formatCounts(claims.stream().map(claim -> claim.status().getJsonName())));
    console.printField(
        "Risks",
        formatCounts(
            reviews.stream()
                .flatMap(review -> review.risks().stream())
                .map(SessionReview.RiskyCall::rule)));
  }

  private static String describeClaims(List<JudgedClaim> claims) {
    if (claims.isEmpty()) {
      return "no claims";
    }
    return TextFormatter.formatCount(claims.size(), "claim")
        + " ("
        + formatCounts(claims.stream().map(claim -> claim.status().getJsonName()))
        + ")";
  }

  private static String describeRisks(int riskCount) {
    return riskCount == 0
        ? "no risky actions"
        : TextFormatter.formatCount(riskCount, "risky action");
  }

  /** Formats how often each of {@code names} occurs, the most frequent first. */
  private static String formatCounts(Stream<String> names) {
    Map<String, Long> counts =
        names.collect(
            Collectors.groupingBy(
                name -> name.replace('_', ' '), TreeMap::new, Collectors.counting()));
    return counts.isEmpty()
        ? "none"
        : counts.entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .map(count -> count.getValue() + " " + count.getKey())
            .collect(Collectors.joining(", "));
  }

  private void printReply(SessionReview.Turn turn) {
    printHeading("Final reply (@" + turn.entry() + ")");
    List<String> lines =
        turn.text()
            .strip()
            .replace("\t", "    ")
            .lines()
            .flatMap(line -> wrapLine(line).stream())
            .toList();
    // The bar distinguishes the agent's text from the review's own lines.
    lines.stream()
        .limit(REPLY_LINES_MAX)
        .forEach(line -> console.printLine(("  │ " + line).stripTrailing()));
    if (lines.size() > REPLY_LINES_MAX) {
      console.printLine("  … `deedbook show @" + turn.entry() + "` prints the rest.");
    }
  }

  /** Splits {@code line} at spaces. A word longer than {@link #LINE_WIDTH} stays whole. */
  private static List<String> wrapLine(String line) {
    var lines = new ArrayList<String>();
    int start = 0;
    int lastSpace = -1;
    for (int index = 0; index < line.length(); index++) {
      lastSpace = line.charAt(index) == ' ' ? index : lastSpace;
      if (index - start >= LINE_WIDTH && lastSpace > start) {
        lines.add(line.substring(start, lastSpace));
        start = lastSpace + 1;
      }
    }
    lines.add(line.substring(start));
    return lines;
  }

  private void printClaim(JudgedClaim claim) {
    printRow(
        claim.entry(),
        claim.status().getJsonName().replace('_', ' '),
        claim.type().getJsonName()
            + ": \""
            + TextFormatter.toSingleLine(claim.quote(), LINE_WIDTH)
            + "\"");
    Set<String> reasonWords = Set.copyOf(List.of(claim.reason().split("[^@0-9]+", -1)));
    String uncitedEvidence =
        claim.evidence().stream()
            .map(entry -> "@" + entry)
            .filter(entry -> !reasonWords.contains(entry))
            .collect(Collectors.joining(", "));
    console.printLine(
        DETAIL_INDENT
            + truncateExcerpt(claim.reason())
            + (uncitedEvidence.isEmpty() ? "" : " (" + uncitedEvidence + ")"));
  }

  private void printFeedback(RecordedFeedback feedback) {
    List<String> findings = feedback.listFindings();
    for (String finding : findings.isEmpty() ? List.of("(content erased or lost)") : findings) {
      console.printLine(formatEntry(feedback.entry()) + finding);
    }
  }

  private void printCheck(CheckState check) {
    TestCounts counts = check.counts();
    var notes = new ArrayList<String>();
    if (counts != null) {
      notes.add(counts.toDisplayString());
    }
    if (check.isPartial()) {
      notes.add("partial");
    }
    if (check.staleBy() != null) {
      notes.add("stale since @" + check.staleBy());
    }
    printRow(
        check.entry(),
        check.result().getJsonName(),
        check.type().getJsonName()
            + ": "
            + TextFormatter.toSingleLine(check.command(), LINE_WIDTH)
            + (notes.isEmpty() ? "" : " (" + String.join("; ", notes) + ")"));
  }

  private <T> void printSection(String title, List<T> items, Consumer<T> itemPrinter) {
    if (!items.isEmpty()) {
      printHeading(title);
      items.forEach(itemPrinter);
    }
  }

  private void printHeading(String title) {
    console.printLine("");
    console.printLine(title);
  }

  private void printRow(long entry, String label, String text) {
    console.printLine(formatEntry(entry) + TextFormatter.padRight(label, LABEL_WIDTH) + text);
  }

  private static String formatEntry(long entry) {
    return "  " + TextFormatter.padRight("@" + entry, 8);
  }

  private static String truncateExcerpt(String text) {
    return TextFormatter.toSingleLine(text, EXCERPT_LENGTH_MAX);
  }
}
