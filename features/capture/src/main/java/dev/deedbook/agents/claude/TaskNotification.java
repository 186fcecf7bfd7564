package dev.deedbook.agents.claude;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.event.CallResult;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.metadata.Outcome;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The message by which Claude Code tells the model that a background task has ended.
 *
 * @param callId the call that started the task; older versions leave it out
 */
record TaskNotification(String text, String task, @Nullable String callId, String status) {
  static final String TAG = "<task-notification>";

  private static final Pattern EXIT_CODE = Pattern.compile("exit (?:code )?(-?[0-9]{1,10})\\)?$");
  private static final Set<String> FINAL_STATUSES =
      Set.of("completed", "failed", "killed", "stopped");

  /** Returns null for any other text, and for the notification of a task that is still running. */
  static @Nullable TaskNotification parse(String text) {
    if (!text.startsWith(TAG)) {
      return null;
    }
    // What follows these fields was written by the task, and could imitate them.
    int summary = text.indexOf("<summary>");
    String fields = summary < 0 ? text : text.substring(0, summary);
    String task = findElement(fields, "task-id");
    String status = findElement(fields, "status");
    return task == null || status == null || !isFinal(status)
        ? null
        : new TaskNotification(text, task, findElement(fields, "tool-use-id"), status);
  }

  static boolean isFinal(String status) {
    return FINAL_STATUSES.contains(status);
  }

  static Outcome toOutcome(String finalStatus) {
    return finalStatus.equals("completed") ? Outcome.SUCCEEDED : Outcome.FAILED;
  }

  /**
   * @param isLocal whether the task's output file may be on this machine
   */
  CallResult toResult(boolean isLocal) {
    String summary = requireNonNullElse(findElement(text, "summary"), "");
    boolean isCommand = summary.startsWith("Background command") || summary.startsWith("Monitor");
    Matcher exitCode = EXIT_CODE.matcher(summary);
    var result =
        new CallResult(
            toOutcome(status),
            JsonSpan.of(Json.of(text)),
            isCommand && exitCode.find() ? Long.valueOf(exitCode.group(1)) : null);
    return isCommand
        ? PersistedOutputReader.restoreTaskOutput(
            result, task, requireNonNullElse(findElement(text, "output-file"), ""), isLocal)
        : result;
  }

  private static @Nullable String findElement(String text, String name) {
    int open = text.indexOf("<" + name + ">");
    int close = open < 0 ? -1 : text.indexOf("</" + name + ">", open);
    return close < 0 ? null : text.substring(open + name.length() + 2, close);
  }
}
