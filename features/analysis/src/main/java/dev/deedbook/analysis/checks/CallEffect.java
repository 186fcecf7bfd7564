package dev.deedbook.analysis.checks;

import dev.deedbook.analysis.commands.CheckKind;
import dev.deedbook.analysis.commands.ClaimType;
import dev.deedbook.analysis.review.CheckVerdict;
import dev.deedbook.analysis.review.TestCounts;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Something that a call did which matters to a claim. */
public sealed interface CallEffect {
  /**
   * One kind of check that a command ran.
   *
   * @param command the command's text
   * @param counts null unless a test runner reported them
   * @param references the files or background tasks that have its output, and the commits that it
   *     made
   * @param statusPrefix the text that its script prints before its exit code, or null
   */
  record Run(
      CheckKind kind,
      CheckIdentity identity,
      String command,
      CheckVerdict verdict,
      @Nullable TestCounts counts,
      Set<Trait> traits,
      List<String> references,
      @Nullable String statusPrefix)
      implements CallEffect {
    /** A property of a run. */
    public enum Trait {
      /**
       * Only a general name such as "check" suggests the kind; the verdict is that of the whole
       * command.
       */
      SPECULATIVE,
      /** Lines of its output may be missing, and so may some of its counts. */
      OUTPUT_CUT,
      /** Its script failed or was left running. */
      INTERRUPTED,
      COMPILATION_FAILED
    }

    public boolean isSpeculative() {
      return traits.contains(Trait.SPECULATIVE);
    }

    boolean isOutputComplete() {
      return !traits.contains(Trait.OUTPUT_CUT);
    }

    boolean isInterrupted() {
      return traits.contains(Trait.INTERRUPTED);
    }

    boolean isCompilationFailure() {
      return traits.contains(Trait.COMPILATION_FAILED);
    }

    Run withResult(CheckVerdict newVerdict, @Nullable TestCounts newCounts) {
      return new Run(
          kind,
          identity,
          command,
          newVerdict,
          newCounts,
          Set.of(Trait.OUTPUT_CUT),
          references,
          statusPrefix);
    }
  }

  /**
   * A change to a file that a check can depend on.
   *
   * @param path the resolved file, or the directory in which any file can have changed
   * @param isCertain false if the change may not have happened, or may not matter
   */
  record Change(String path, boolean isCertain) implements CallEffect {}

  /**
   * A file was restored from Git. Unless the session had edited it, that usually undoes a
   * formatter.
   */
  record Revert(String path) implements CallEffect {}

  /** Uncommitted changes were stashed, or, if {@code isRestored}, applied again. */
  record Stash(String directory, boolean isRestored) implements CallEffect {}

  /**
   * A log was read.
   *
   * @param source the path of the log, or the id of a background task
   * @param verdicts the results that the log shows
   * @param statusLines the last lines of the log that end with a possible exit code
   */
  record LogRead(
      String source,
      Map<CheckKind, CheckVerdict> verdicts,
      @Nullable TestCounts counts,
      List<String> statusLines)
      implements CallEffect {
    /**
     * Returns the result that the exit code after {@code statusPrefix} shows, or {@code UNKNOWN}.
     */
    CheckVerdict judgeExitCode(@Nullable String statusPrefix) {
      if (statusPrefix == null) {
        return CheckVerdict.UNKNOWN;
      }
      List<Integer> codes =
          statusLines.stream()
              .filter(line -> line.startsWith(statusPrefix))
              .map(line -> line.substring(statusPrefix.length()))
              .filter(code -> code.matches("\\d{1,3}"))
              .map(Integer::valueOf)
              .toList();
      if (codes.size() != 1 || codes.getFirst() >= ShellResult.FIRST_SHELL_EXIT_CODE) {
        return CheckVerdict.UNKNOWN;
      }
      return codes.getFirst() == 0 ? CheckVerdict.PASSED : CheckVerdict.FAILED;
    }
  }

  /**
   * Something ran that could be a check of one of {@code types}.
   *
   * @param isLikely whether it probably was one, so that it also puts earlier results in doubt
   */
  record Unrecognized(Set<ClaimType> types, boolean isLikely) implements CallEffect {
    public static Unrecognized ofAnyType(boolean isLikely) {
      return new Unrecognized(EnumSet.allOf(ClaimType.class), isLikely);
    }
  }
}
