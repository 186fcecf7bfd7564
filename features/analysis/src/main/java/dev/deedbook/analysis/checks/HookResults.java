package dev.deedbook.analysis.checks;

import dev.deedbook.analysis.commands.CheckKind;
import dev.deedbook.analysis.output.CommandOutput;
import dev.deedbook.analysis.output.OutputPattern;
import dev.deedbook.analysis.review.CheckVerdict;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the line that a manager of Git hooks, such as pre-commit, prints for each hook. */
final class HookResults {
  private static final Map<CheckKind, Pattern> HOOK_NAMES =
      Map.of(
          CheckKind.TESTS, Pattern.compile("(?i)\\b(?:py|vi)?tests?\\b|jest"),
          CheckKind.LINT,
              Pattern.compile("(?i)lint|ruff(?!.format)|flake8|clippy|\\bvet\\b|biome|rubocop"),
          CheckKind.FORMAT, Pattern.compile("(?i)format|fmt|black|prettier|isort"),
          CheckKind.TYPES, Pattern.compile("(?i)mypy|pyright|type.?check|\\btsc\\b"));

  private HookResults() {}

  /** Returns {@code NOT_RUN} if no hook in {@code output} is named like a check of {@code kind}. */
  static CheckVerdict findVerdict(CommandOutput output, CheckKind kind) {
    Pattern name = HOOK_NAMES.get(kind);
    if (name == null) {
      return CheckVerdict.NOT_RUN;
    }
    if (output.findAll(OutputPattern.HOOK_FAILURE).stream().anyMatch(name.asPredicate())) {
      return CheckVerdict.FAILED;
    }
    return output.findAll(OutputPattern.HOOK_PASS).stream().anyMatch(name.asPredicate())
        ? CheckVerdict.PASSED
        : CheckVerdict.NOT_RUN;
  }
}
