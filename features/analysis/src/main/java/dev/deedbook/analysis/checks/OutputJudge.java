package dev.deedbook.analysis.checks;

import dev.deedbook.analysis.commands.CheckKind;
import dev.deedbook.analysis.output.CommandOutput;
import dev.deedbook.analysis.output.Ecosystem;
import dev.deedbook.analysis.output.OutputPattern;
import dev.deedbook.analysis.review.CheckVerdict;
import dev.deedbook.analysis.review.TestCounts;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Determines the result of a check from output alone.
 *
 * @param sharerCount the number of commands with a check of the same kind that wrote to {@code
 *     output}
 * @param isExclusive whether no check of another command wrote to {@code output}
 */
record OutputJudge(
    CommandOutput output, OutputVisibility visibility, int sharerCount, boolean isExclusive) {
  /** These print nothing if they succeed, and a source position for each error. */
  private static final Set<String> SILENT_TOOLS =
      Set.of(
          "go build",
          "go install",
          "go vet",
          "gofmt",
          "staticcheck",
          "tsc",
          "tsgo",
          "vue-tsc",
          "eslint",
          "flake8",
          "javac",
          "cargo fmt");

  private static final Pattern UNCOUNTED_RUNNER =
      Pattern.compile("unittest|manage\\.py|mvn |gradle |node |npm ");

  /** Whether the output has a line that only a check of {@code kind} prints. */
  boolean showsRun(CheckKind kind) {
    return showsFailure(kind) || showsPass(kind);
  }

  boolean showsFailure(CheckKind kind) {
    return switch (kind) {
      case TESTS -> output.getTestReport().hasFailure();
      case BUILD -> output.contains(OutputPattern.BUILD_FAILURE);
      case LINT -> output.contains(OutputPattern.LINT_FAILURE);
      case FORMAT -> output.contains(OutputPattern.FORMAT_FAILURE);
      case TYPES -> output.contains(OutputPattern.TYPES_FAILURE);
      case COMMIT -> output.contains(OutputPattern.COMMIT_FAILURE) && !showsPass(kind);
      case PUSH -> output.contains(OutputPattern.PUSH_FAILURE);
    };
  }

  boolean showsPass(CheckKind kind) {
    return switch (kind) {
      case TESTS -> output.getTestReport().passCount() > 0;
      case BUILD -> output.contains(OutputPattern.BUILD_PASS);
      case LINT -> output.contains(OutputPattern.LINT_PASS);
      case FORMAT -> output.contains(OutputPattern.FORMAT_PASS);
      case TYPES -> output.contains(OutputPattern.TYPES_PASS);
      case COMMIT -> output.contains(OutputPattern.COMMIT);
      case PUSH -> output.contains(OutputPattern.PUSH);
    };
  }

  /** Whether the last summary of a test runner counts a failure. */
  boolean endsWithFailedSummary() {
    TestCounts counts =
        output
            .slice(output.getTestReport().lastResultIndex(), output.getText().length())
            .getTestReport()
            .counts();
    return counts != null && counts.failed() > 0;
  }

  /** Whether the output says that the runner found no test to run. */
  boolean showsNoTests() {
    CommandOutput.TestReport report = output.getTestReport();
    return report.passCount() == 0
        && !report.hasFailure()
        && (report.counts() != null || output.contains(OutputPattern.NO_TESTS));
  }

  CheckVerdict judge(CheckKind kind, String runner) {
    return switch (kind) {
      case TESTS -> judgeTests(runner);
      case BUILD, LINT, FORMAT, TYPES -> judgeStaticCheck(kind, runner);
      case COMMIT, PUSH -> judgeGitCommand(kind);
    };
  }

  private CheckVerdict judgeGitCommand(CheckKind kind) {
    boolean hasPass =
        showsPass(kind)
            || (kind == CheckKind.COMMIT
                && output.contains(OutputPattern.COMMIT_STATISTICS)
                && !showsFailure(kind));
    if (showsFailure(kind)) {
      return hasPass ? CheckVerdict.UNKNOWN : CheckVerdict.FAILED;
    }
    // A hook's failure is the last output of a command that it stopped.
    boolean isStoppedByHook =
        !hasPass
            && isExclusive
            && visibility.includesEnd()
            && Stream.of(CheckKind.TESTS, CheckKind.LINT, CheckKind.FORMAT, CheckKind.TYPES)
                .anyMatch(this::showsFailure);
    return hasPass
        ? CheckVerdict.PASSED
        : isStoppedByHook ? CheckVerdict.FAILED : CheckVerdict.UNKNOWN;
  }

  private CheckVerdict judgeTests(String runner) {
    CommandOutput.TestReport report = output.getTestReport();
    if (report.hasFailure()) {
      return CheckVerdict.FAILED;
    }
    if (report.passCount() == 0 && isExclusive && showsFailure(CheckKind.BUILD)) {
      return CheckVerdict.FAILED;
    }
    if (showsNoTests()) {
      return visibility == OutputVisibility.COMPLETE ? CheckVerdict.NOT_RUN : CheckVerdict.UNKNOWN;
    }
    boolean hasPass =
        report.passCount() >= sharerCount
            || (isExclusive
                && UNCOUNTED_RUNNER.matcher(runner).lookingAt()
                && endsWithUncountedPass(runner));
    return hasPass && visibility != OutputVisibility.PARTIAL && !mayHideTestFailure()
        ? CheckVerdict.PASSED
        : CheckVerdict.UNKNOWN;
  }

  private boolean endsWithUncountedPass(String runner) {
    boolean isPython = Ecosystem.findByRunner(runner) == Ecosystem.PYTHON;
    return output.findAll(OutputPattern.UNCOUNTED_TEST_PASS).stream()
        .anyMatch(line -> line.startsWith("OK") == isPython);
  }

  private boolean mayHideTestFailure() {
    String text = output.getText();
    // Jest and Vitest count a file that fails to load only in the line before that of the tests.
    if (visibility == OutputVisibility.END
        && text.startsWith("Tests")
        && !text.startsWith("Tests run")) {
      return true;
    }
    // A passing suite can log errors, but only before its summary.
    CommandOutput end = output.slice(output.getTestReport().lastResultIndex(), text.length());
    return isExclusive
        && (end.contains(OutputPattern.TASK_FAILURE)
            || end.contains(OutputPattern.ERROR)
            || end.contains(OutputPattern.BUILD_FAILURE));
  }

  private CheckVerdict judgeStaticCheck(CheckKind kind, String runner) {
    boolean isCargo = runner.startsWith("cargo ");
    boolean isSilent = SILENT_TOOLS.contains(runner);
    if (showsFailure(kind)
        || (isCargo && kind != CheckKind.FORMAT && showsFailure(CheckKind.BUILD))) {
      return isExclusive || sharerCount == 1 ? CheckVerdict.FAILED : CheckVerdict.UNKNOWN;
    }
    boolean hasDiagnostic =
        output.contains(OutputPattern.DIAGNOSTIC) || showsFailure(CheckKind.TYPES);
    if (isExclusive
        && (output.contains(OutputPattern.TASK_FAILURE) || (isSilent && hasDiagnostic))) {
      return CheckVerdict.FAILED;
    }
    boolean hasError =
        output.contains(OutputPattern.ERROR) || output.contains(OutputPattern.TASK_FAILURE);
    if (showsPass(kind)
        || (kind == CheckKind.LINT && showsPass(CheckKind.TYPES) && isExclusive)
        || (isCargo && showsPass(CheckKind.BUILD))) {
      return isExclusive && hasError ? CheckVerdict.UNKNOWN : CheckVerdict.PASSED;
    }

    boolean isClean =
        output.isBlank()
            || (isSilent
                && !isExclusive
                && !hasDiagnostic
                && !hasError
                && !showsFailure(CheckKind.BUILD));
    return visibility.includesEnd() && isClean ? CheckVerdict.PASSED : CheckVerdict.UNKNOWN;
  }
}
