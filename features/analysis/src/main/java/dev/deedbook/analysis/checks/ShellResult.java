package dev.deedbook.analysis.checks;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.ledger.metadata.Outcome;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a shell call ended.
 *
 * @param exitCode null if the source does not give it
 * @param isTruncated whether part of {@code output} is missing
 */
public record ShellResult(
    Outcome outcome, @Nullable Long exitCode, String output, boolean isTruncated) {
  /**
   * A shell uses this and higher codes for a command that timed out, was not found, or got a
   * signal.
   */
  static final int FIRST_SHELL_EXIT_CODE = 124;

  private static final Pattern TASK_ID =
      Pattern.compile("<task[-_]id>([\\w-]{1,64})</|in background with ID: ([\\w-]{1,64})");

  boolean isSuccess() {
    return exitCode != null && exitCode == 0;
  }

  /** Whether a command ended by itself with an error. */
  boolean isFailure() {
    return exitCode != null && exitCode > 0 && exitCode < FIRST_SHELL_EXIT_CODE;
  }

  /** Whether the script had not ended, or was ended from outside. */
  boolean isUnfinished() {
    return outcome == Outcome.OPEN
        || (outcome == Outcome.FAILED && !isFailure())
        || (!isSuccess() && output.startsWith("Command running in background"))
        || output.contains("Process running with session ID");
  }

  /** Whether {@code output} is only a notice, and the script's own output is in a file. */
  boolean isNotification() {
    return output.startsWith("<task-notification>");
  }

  /** Returns the id under which the script ran in the background, or null. */
  @Nullable String findTaskId() {
    Matcher id = TASK_ID.matcher(output).region(0, Math.min(output.length(), 200));
    return id.find() ? requireNonNullElse(id.group(1), id.group(2)) : null;
  }
}
