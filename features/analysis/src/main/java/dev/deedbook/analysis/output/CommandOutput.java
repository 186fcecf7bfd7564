package dev.deedbook.analysis.output;

import dev.deedbook.analysis.review.TestCounts;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The output of a command, without color codes, indentation, and the labels of task runners. */
public final class CommandOutput {
  /**
   * What the summaries of test runners report.
   *
   * @param counts their sum, or null if there is none
   * @param passCount the number of summaries, or Go packages, in which tests ran and none failed
   * @param lastResultIndex where the last of them starts, or 0
   */
  public record TestReport(
      @Nullable TestCounts counts,
      int passCount,
      int lastResultIndex,
      boolean hasFailure,
      @Nullable Ecosystem ecosystem) {}

  private static final Pattern COLOR_CODE =
      Pattern.compile("\\e\\[[0-9;?]{0,40}[A-Za-z]|\\r(?=\\n)");

  /** What mise, Maven, Turborepo, pnpm, Docker Compose, Git and file viewers put before a line. */
  private static final Pattern LINE_LABEL =
      Pattern.compile(
          "\\[(?!ERROR\\]|OK\\])[\\w:@/.-]{1,60}+\\] |[\\w@/.-]{1,60}+:[a-z][\\w:-]{1,40}+(?<=:) |[\\w@.-]{1,40}+/[\\w/.-]{1,60}+ [a-z][\\w:-]{1,30}+(?<=:) "
              + "|[\\w-]{1,40}+(?<=-\\d) ++\\| |\\d{1,7}+[→\\t]|\\d{1,7}+:(?!\\d)|remote: ");

  /** The lines that an agent program or a task runner adds, which say nothing about the result. */
  private static final Pattern BANNER =
      Pattern.compile(
          "[>$] |\\(.*no output\\)|Chunk ID: |Wall time: |Process exited |Original token count: |Output:|Exit code|Shell cwd was reset|Finished in |Done in |yarn run |go: downloading ");

  private final String text;
  private final Map<OutputPattern, Boolean> foundPatterns = new EnumMap<>(OutputPattern.class);
  private @Nullable TestReport testReport;

  private CommandOutput(String text) {
    this.text = text;
  }

  public static CommandOutput parse(String rawOutput) {
    String plain = removeColors(rawOutput);
    var text = new StringBuilder(plain.length() + 1);
    Matcher label = LINE_LABEL.matcher(plain);
    for (int start = 0; start < plain.length(); ) {
      int lineFeed = plain.indexOf('\n', start);
      int end = lineFeed < 0 ? plain.length() : lineFeed;
      start = skipIndentation(plain, start, end);
      if (start < end && label.region(start, end).lookingAt()) {
        start = skipIndentation(plain, label.end(), end);
      }
      text.append(plain, start, end).append('\n');
      start = end + 1;
    }
    return new CommandOutput(text.toString());
  }

  private static int skipIndentation(String text, int start, int end) {
    int index = start;
    while (index < end && text.charAt(index) <= ' ') {
      index++;
    }
    return index;
  }

  public static String removeColors(String output) {
    return output.indexOf('\u001b') < 0 && output.indexOf('\r') < 0
        ? output
        : COLOR_CODE.matcher(output).replaceAll("");
  }

  /** Returns the text, in which every line ends with a line feed. */
  public String getText() {
    return text;
  }

  /** Returns the part from {@code start} to {@code end}, which are indexes in {@link #getText}. */
  public CommandOutput slice(int start, int end) {
    return start == 0 && end == text.length()
        ? this
        : new CommandOutput(text.substring(start, end));
  }

  public boolean contains(OutputPattern pattern) {
    return foundPatterns.computeIfAbsent(
        pattern, _ -> !pattern.pattern.findMatches(text, 1).isEmpty());
  }

  public List<String> findAll(OutputPattern pattern) {
    return List.copyOf(pattern.pattern.findMatches(text, Integer.MAX_VALUE).values());
  }

  /** Whether the command itself printed nothing. */
  public boolean isBlank() {
    return text.lines().allMatch(line -> line.isEmpty() || BANNER.matcher(line).lookingAt());
  }

  public long countLines() {
    return text.strip().lines().count();
  }

  public TestReport getTestReport() {
    if (testReport == null) {
      testReport = readTestReport();
    }
    return testReport;
  }

  private TestReport readTestReport() {
    TestCounts total = null;
    NavigableMap<Integer, String> packages =
        OutputPattern.GO_PACKAGE_PASS.pattern.findMatches(text, Integer.MAX_VALUE);
    int passCount = packages.size();
    Ecosystem ecosystem = passCount > 0 ? Ecosystem.GO : null;
    int lastSummaryIndex = packages.isEmpty() ? 0 : packages.lastKey();
    for (SummaryFormat format : SummaryFormat.values()) {
      for (Map.Entry<Integer, String> summary :
          format.pattern.findMatches(text, Integer.MAX_VALUE).entrySet()) {
        TestCounts counts = format.parseCounts(summary.getValue());
        total = total == null ? counts : total.add(counts);
        passCount += counts.passed() > 0 && counts.failed() == 0 ? 1 : 0;
        ecosystem = format.ecosystem;
        lastSummaryIndex = Math.max(lastSummaryIndex, summary.getKey());
      }
    }
    boolean hasFailure =
        (total != null && total.failed() > 0)
            || contains(OutputPattern.TEST_FAILURE)
            || slice(lastSummaryIndex, text.length()).contains(OutputPattern.TEST_FAILURE_DETAIL);
    if (passCount == 0 && total == null) {
      // A harness can summarize only one stage of a task, so its count is not the total.
      NavigableMap<Integer, String> harnessPasses =
          OutputPattern.HARNESS_PASS.pattern.findMatches(text, Integer.MAX_VALUE);
      if (!harnessPasses.isEmpty()) {
        return new TestReport(null, 1, harnessPasses.lastKey(), hasFailure, null);
      }
    }
    return new TestReport(total, passCount, lastSummaryIndex, hasFailure, ecosystem);
  }
}
