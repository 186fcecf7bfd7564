package dev.deedbook.analysis.output;

import dev.deedbook.analysis.review.TestCounts;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The summaries with which test runners end. */
@SuppressWarnings("ImmutableEnumChecker") // LinePattern is immutable.
enum SummaryFormat {
  PYTEST(
      Ecosystem.PYTHON,
      false,
      "=* ?(?:\\d+ [a-z]+(?: passed)?, )*\\d+ (?:passed|failed|errors?|skipped|deselected|xfailed|xpassed|warnings?|rerun|subtests passed) in \\d[\\d.]*+(?:s| seconds)",
      " in "),
  UNITTEST(
      Ecosystem.PYTHON,
      false,
      "Ran \\d+ tests? in [\\d.]++s\\n+(?:OK|FAILED|NO TESTS RAN).*",
      "Ran "),
  /** Also Vitest and Pest. */
  JEST(
      Ecosystem.JAVASCRIPT,
      false,
      "Tests:? ++\\d+ (?:passed|failed|skipped|todo|total).*",
      "Tests"),
  MOCHA(
      Ecosystem.JAVASCRIPT,
      false,
      "\\d+ passing \\(.*(?:\\n\\d+ (?:pending|failing))*",
      " passing ("),
  NODE(
      Ecosystem.JAVASCRIPT,
      true,
      "[ℹ#] pass +\\d+\\n[ℹ#] fail +\\d+(?:\\n[ℹ#] (?:cancelled|skipped) \\d+)*",
      " pass "),
  BUN(
      Ecosystem.JAVASCRIPT,
      false,
      "\\d+ pass\\n(?:\\d+ (?:skip|todo)\\n)*\\d+ fail(?:\\n\\d+ errors?$)?",
      " pass\n"),
  /** Also Deno and AVA. */
  PLAYWRIGHT(
      Ecosystem.JAVASCRIPT,
      false,
      "\\d+ passed \\(\\d[\\d.]*+m?s?\\)|(?:ok|FAILED) \\| \\d+ passed.*|\\d+ tests? passed$",
      " passed"),
  JASMINE(Ecosystem.JAVASCRIPT, false, "\\d+ specs?, \\d+ failures?.*", " spec"),
  GOTESTSUM(Ecosystem.GO, false, "DONE \\d+ tests?(?:, \\d+ \\w+)* in ", "DONE "),
  CARGO(Ecosystem.RUST, false, "test result: (?:ok|FAILED)\\. \\d+ passed.*", "test result: "),
  NEXTEST(Ecosystem.RUST, false, "Summary \\[.{1,20}\\] [\\d/]+ tests? run: .*", "Summary ["),
  /** Surefire's line for one class has the same start, and continues with the elapsed time. */
  SUREFIRE(
      Ecosystem.JVM,
      true,
      "(?:\\[ERROR\\] )?Tests run: \\d+, Failures: \\d+, Errors: \\d+, Skipped: \\d+(?:, Flakes: \\d+)?$",
      "Tests run: "),
  GRADLE(Ecosystem.JVM, false, "\\d+ tests? completed, \\d+ failed.*", " completed, "),
  DOTNET(
      Ecosystem.DOTNET,
      true,
      "(?:Passed|Failed)! +- Failed: .*|Test summary: total: .*",
      "ed! ",
      "Test summary: "),
  /** Also Minitest. */
  RSPEC(
      Ecosystem.RUBY,
      false,
      "\\d+ (?:examples?|runs?|tests?), (?:\\d+ assertions?, )?\\d+ failures?.*",
      " failure"),
  PHPUNIT(Ecosystem.PHP, false, "OK \\(\\d+ tests?, \\d+ assertions?\\)", "OK ("),
  PHPUNIT_WITH_ISSUES(Ecosystem.PHP, true, "Tests: \\d+, Assertions: .*", ", Assertions: "),
  CTEST(
      Ecosystem.NATIVE,
      false,
      "\\d+% tests passed(?:, \\d+ tests? failed)? out of \\d+",
      "% tests passed"),
  GOOGLETEST(Ecosystem.NATIVE, false, "\\[  (?:PASSED|FAILED)  \\] \\d+ tests?[.,]", "ED  ] "),
  /** Also doctest. */
  CATCH2(
      Ecosystem.NATIVE,
      false,
      "All tests passed \\(\\d+ assertions? in \\d+ test cases?\\)|test cases: +\\d+ \\|.*",
      "test case"),
  XCTEST(
      Ecosystem.SWIFT,
      false,
      "Test Suite 'All tests' \\w+ at .*\\nExecuted \\d+ tests?, with .*",
      "'All tests'");

  private static final Pattern NUMBER_THEN_LABEL =
      Pattern.compile(
          "(?<![\\d.])(?<number>\\d{1,9}) (?:tests? (?=passed|failed))?(?<label>[a-z]++)");
  private static final Pattern LABEL_THEN_NUMBER =
      Pattern.compile("(?<![A-Za-z])(?<!expected )(?<label>[A-Za-z]++)[:= ] *+(?<number>\\d{1,9})");
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?<=\\(|, |^)(?<label>Ran|failures|errors|skipped)[= ](?<number>\\d{1,9})");
  private static final Pattern CTEST_TOTAL = Pattern.compile("out of (\\d{1,9})");

  final Ecosystem ecosystem;
  final LinePattern pattern;
  private final boolean isLabelFirst;

  SummaryFormat(Ecosystem ecosystem, boolean isLabelFirst, String regex, String... keywords) {
    this.ecosystem = ecosystem;
    this.isLabelFirst = isLabelFirst;
    pattern = new LinePattern(regex, keywords);
  }

  /** Reads the counts in {@code summary}, a match of this format. */
  TestCounts parseCounts(String summary) {
    long passed = -1;
    long failed = 0;
    long skipped = 0;
    long total = 0;
    Matcher count =
        (this == UNITTEST ? ASSIGNMENT : isLabelFirst ? LABEL_THEN_NUMBER : NUMBER_THEN_LABEL)
            .matcher(summary);
    while (count.find()) {
      long number = Long.parseLong(count.group("number"));
      switch (count.group("label").toLowerCase(Locale.ROOT)) {
        case "passed", "passing", "pass", "succeeded" -> passed = passed < 0 ? number : passed;
        case "failed", "failing", "fail", "failure", "failures", "error", "errors", "cancelled" ->
            failed += number;
        case "skipped", "skip", "skips", "ignored", "pending" -> skipped += number;
        case "test", "tests", "example", "examples", "run", "runs", "ran", "spec", "specs" ->
            total = number;
        default -> {}
      }
    }
    Matcher ctestTotal = CTEST_TOTAL.matcher(summary);
    if (this == CTEST && ctestTotal.find()) {
      total = Long.parseLong(ctestTotal.group(1));
    } else if (this == GOOGLETEST && summary.contains("FAILED")) {
      failed = total;
    }
    return new TestCounts(
        passed >= 0 ? passed : Math.max(0, total - failed - skipped), failed, skipped);
  }
}
