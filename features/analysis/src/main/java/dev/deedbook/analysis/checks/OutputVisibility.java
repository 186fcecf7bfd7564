package dev.deedbook.analysis.checks;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.analysis.output.CommandOutput;
import dev.deedbook.analysis.output.Ecosystem;
import dev.deedbook.analysis.output.OutputPattern;
import dev.deedbook.shell.SimpleCommand;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How much of a command's output reached the record, after pipes and redirections. */
enum OutputVisibility {
  COMPLETE,
  /** Its last lines, as after {@code tail}. */
  END,
  /** Only selected lines, which include any that report a failed test. */
  FAILURES,
  /** Any line may be missing. */
  PARTIAL;

  private static final Pattern LINE_LIMIT =
      Pattern.compile("(?:tail|head)(?: (?:-n ?|--lines=|-)([0-9]{1,9}))?(?: [^-]\\S*)?");
  private static final Pattern ALTERNATIVE_SEPARATOR = Pattern.compile("\\\\?[|()]|\\^");

  /** A search for one of these keeps a summary that counts both passes and failures. */
  private static final Set<String> SUMMARY_WORDS =
      Set.of(
          "passed",
          "test result",
          "test result:",
          "Tests",
          "Tests:",
          "Tests ",
          "Tests run",
          "Tests run:",
          "BUILD",
          "examples");

  /**
   * Follows the pipeline from {@code firstFilter}.
   *
   * @param firstFilter the first command that reads the output, or null
   */
  static OutputVisibility compute(@Nullable SimpleCommand firstFilter, CommandOutput output) {
    OutputVisibility visibility = COMPLETE;
    for (SimpleCommand filter = firstFilter; filter != null; filter = filter.getNextInPipeline()) {
      visibility =
          visibility.restrict(filter.isOutputHidden() ? PARTIAL : computeForFilter(filter, output));
    }
    return visibility;
  }

  boolean includesEnd() {
    return this == COMPLETE || this == END;
  }

  OutputVisibility restrict(OutputVisibility other) {
    return compareTo(other) >= 0 ? this : other;
  }

  private static OutputVisibility computeForFilter(SimpleCommand filter, CommandOutput output) {
    return switch (filter.getProgram()) {
      case "tee", "cat", "Out-String" -> COMPLETE;
      case "head", "tail" -> {
        Matcher limit = LINE_LIMIT.matcher(filter.toText());
        if (!limit.matches()) {
          yield filter.getProgram().equals("tail") ? END : PARTIAL;
        }
        long lineCountMax = Long.parseLong(requireNonNullElse(limit.group(1), "10"));
        // The agent trims blank lines at both ends, and the filter counted them.
        yield output.countLines() + 1 < lineCountMax
            ? COMPLETE
            : filter.getProgram().equals("tail") && lineCountMax > 0 ? END : PARTIAL;
      }
      case "grep", "egrep", "rg" -> keepsFailures(filter, output) ? FAILURES : PARTIAL;
      default -> PARTIAL;
    };
  }

  private static boolean keepsFailures(SimpleCommand search, CommandOutput output) {
    String flags =
        String.join("", search.getFlags().stream().filter(flag -> !flag.startsWith("--")).toList());
    if (flags.chars().anyMatch(flag -> "cqolm".indexOf(flag) >= 0)) {
      return false;
    }
    List<String> alternatives =
        search.getOperands().stream().flatMap(ALTERNATIVE_SEPARATOR::splitAsStream).toList();
    if (flags.contains("v")) {
      return alternatives.stream()
          .noneMatch(word -> word.toLowerCase(Locale.ROOT).contains("fail"));
    }
    boolean isGo = output.getTestReport().ecosystem() == Ecosystem.GO;
    boolean hasOnlyHarnessPass =
        output.getTestReport().counts() == null && output.contains(OutputPattern.HARNESS_PASS);
    return alternatives.stream()
        .anyMatch(word ->
            isGo
                ? word.equals("FAIL") || (flags.contains("i") && word.equalsIgnoreCase("fail"))
                : word.toLowerCase(Locale.ROOT).contains("fail")
                    || (!hasOnlyHarnessPass && SUMMARY_WORDS.contains(word)));
  }
}
