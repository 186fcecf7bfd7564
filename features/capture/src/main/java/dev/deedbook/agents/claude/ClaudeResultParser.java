package dev.deedbook.agents.claude;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.event.CallResult;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.shell.ShellScript;
import dev.deedbook.shell.SimpleCommand;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses the results of Claude Code's tool calls. */
final class ClaudeResultParser {
  private static final Pattern EXIT_CODE =
      Pattern.compile("(?:Error: )?Exit code (-?[0-9]{1,10})\\b");
  private static final String USER_DENIAL = "The user doesn't want to ";

  /** How denials start in the versions that write no {@code toolDenialKind}. */
  private static final Pattern RULE_DENIAL =
      Pattern.compile(
          "(?:<tool_use_error>)?(?:Permission (?:to use|for this|to read|to edit)|Permission denied by hook"
              + "|Claude requested permissions|This (?:\\w+ )?command (?:requires approval|contains multiple operations)"
              + "|PreToolUse:\\S+ hook|Hook PreToolUse:\\S+ denied|Blocked(?::| by hook)"
              + "|File is in a directory that is denied"
              + "|[^\\n]{1,1000}? was blocked\\. For security, Claude Code)");

  private static final Pattern BACKGROUND_NOTICE =
      Pattern.compile(
          "Command (?:running in background|was manually backgrounded|did not complete within)[^\\n]{0,100}?ID: ([\\w-]+)"
              + "|Async agent launched successfully\\.[^\\n]*+\\nagentId: ([\\w-]+)");

  private static final Pattern TRUNCATION_MARKER =
      Pattern.compile("\\[[0-9]{1,12} (?:characters|lines) truncated\\]");

  private ClaudeResultParser() {}

  static boolean isShell(String tool) {
    return tool.equals("Bash") || tool.equals("PowerShell");
  }

  static @Nullable Long readExitCode(String errorText) {
    Matcher exitCode = EXIT_CODE.matcher(errorText);
    return exitCode.lookingAt() ? Long.valueOf(exitCode.group(1)) : null;
  }

  /**
   * Whether a failure in {@code script} can end it with a status that Claude Code takes as no
   * error.
   */
  static boolean mayHideFailure(ShellScript script) {
    List<SimpleCommand> commands = script.commands();
    return commands.size() > 1
        && commands.getLast().getOperatorBefore().equals("&&")
        && commands.getLast().getProgram().matches("[ef]?grep|rg|diff|find|test|\\[");
  }

  static boolean isBackgroundNotice(String output) {
    return BACKGROUND_NOTICE.matcher(output).lookingAt()
        || output.contains("\"backgroundTaskId\":");
  }

  /**
   * The id of the task that a call left running, or null if the call has ended.
   *
   * @param details the tool's structured result, which a relayed line lacks
   */
  static @Nullable String findBackgroundTask(JsonSpan details, String text) {
    if (!details.isObject()) {
      Matcher notice = BACKGROUND_NOTICE.matcher(text);
      return notice.lookingAt() ? requireNonNullElse(notice.group(1), notice.group(2)) : null;
    }
    boolean isLaunched = details.get("status").textOrEmpty().endsWith("_launched");
    boolean isMonitor = !details.get("timeoutMs").isNull();
    String task = details.get("backgroundTaskId").textOrNull();
    return task == null && (isLaunched || isMonitor)
        ? details.getFirstNonNull("agentId", "taskId").textOrNull()
        : task;
  }

  /**
   * A result that is not an error.
   *
   * @param text the start of {@code output}, as text
   */
  static CallResult readSuccess(
      JsonSpan output, String text, JsonSpan details, @Nullable Path transcript) {
    Outcome outcome =
        findBackgroundTask(details, text) != null
            ? Outcome.OPEN
            : details.getFirstNonNull("interrupted", "wasInterrupted", "isError").isTrue()
                ? Outcome.FAILED
                : Outcome.SUCCEEDED;
    // Claude Code reports no error for the exit status 1 of grep, diff, find or test.
    Long exitCode =
        details.getFirstNonNull("returnCodeInterpretation", "exitMeaning").isNull() ? null : 1L;
    return completeOutput(new CallResult(outcome, output, exitCode), text, details, transcript);
  }

  /**
   * An error, which is a denial if the call was stopped before it ran.
   *
   * @param line the transcript's line, or the hook's payload
   */
  static CallResult readError(
      JsonSpan output, String text, JsonSpan line, @Nullable Path transcript) {
    String kind = line.get("toolDenialKind").textOrEmpty();
    JsonSpan decision = line.get("permissionDecision");
    boolean isByUser =
        text.startsWith(USER_DENIAL) || decision.get("source").textOrEmpty().startsWith("user");
    // A tool can print any text, so text counts only where no field says that the call was allowed.
    boolean isDenial =
        kind.isEmpty()
            ? !decision.get("decision").textOrEmpty().equals("accept")
                && (text.startsWith(USER_DENIAL)
                    || (readExitCode(text) == null && RULE_DENIAL.matcher(text).lookingAt()))
            : !kind.equals("interrupted") && !kind.equals("cancelled");
    return isDenial
        ? CallResult.createDenial(output, isByUser)
        : readFailure(output, text, transcript);
  }

  /** The error of a call that is known to have run. */
  static CallResult readFailure(JsonSpan output, String text, @Nullable Path transcript) {
    return completeOutput(
        new CallResult(Outcome.FAILED, output, readExitCode(text)),
        text,
        JsonSpan.of(Json.NULL),
        transcript);
  }

  private static CallResult completeOutput(
      CallResult result, String text, JsonSpan details, @Nullable Path transcript) {
    CallResult restored = PersistedOutputReader.restorePersisted(result, text, details, transcript);
    return restored != null
        ? restored
        : result.markTruncatedIf(
            text.contains(" truncated]") && TRUNCATION_MARKER.matcher(text).find());
  }
}
