package dev.deedbook.agents.codex;

import dev.deedbook.event.CallResult;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.ledger.metadata.Outcome;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses the result of a Codex tool call from the output that the model received. */
final class CodexResultParser {
  /** The header before a command's output. What follows "Output:" is the command's own text. */
  private static final Pattern STATUS_HEADER =
      Pattern.compile(
          "(?:Chunk ID: .*+\\n)?(?:Wall time: .*+\\n)?"
              + "(?:(?:Exit code:|Process exited with code) (-?[0-9]{1,10})\\b|Process running with session ID ([0-9]++))");

  private static final Pattern SCRIPT_STATUS =
      Pattern.compile("Script (?:(completed|failed|terminated)|running with cell ID (\\S++))");
  private static final Pattern USER_DENIAL =
      Pattern.compile(
          "(?:exec command |patch )?rejected by user\\s*+$|exec_command failed[^\\n]*?Rejected\\(\\\\?\"rejected by user\\\\?\"");

  private static final Pattern RULE_DENIAL =
      Pattern.compile(
          "(?:Command|Tool call) blocked by PreToolUse hook|patch rejected: |write_stdin rejected: "
              + "|(?:exec_command failed[^\\n]*?|execution error: )Rejected\\((?!\\\\?\"Failed to create)"
              + "|(?:exec command |patch )?rejected by configuration|`[^\\n]*?` rejected: "
              + "|This action was rejected due to unacceptable risk|automatic approval review denied"
              + "|approval policy is \\w+; reject|user (?:rejected|cancelled) MCP tool call");

  private static final Pattern ERROR =
      Pattern.compile(
          "(?:Wall time: .*+\\n)?aborted\\b|failed (?:to|in) |unsupported (?:custom tool )?call|\\w++ (?:verification )?failed\\b|execution error"
              + "|unable to |err: |tool call error|collab \\w+ failed|command timed out|invalid ");

  private static final Pattern TRUNCATION_MARKER =
      Pattern.compile(
          "…[0-9]{1,12} (?:tokens|chars) truncated…|\\.\\.\\. [^\\n]{0,40}truncated for persistence \\.\\.\\.|\\[\\.\\.\\. omitted [0-9]");

  /**
   * Codex's own tools that answer with JSON, an image or a fixed text, and fail with plain text.
   */
  private static final Pattern BUILT_IN_TOOL =
      Pattern.compile(
          "\\w+_agents?|list_agent_models|send_input|send_message\\w*|followup_task|update_plan|view_image|request_user_input\\w*"
              + "|(?:create|get|update)_goal|(?:list|read)_mcp_resource\\w*|curr_time");

  private static final Set<String> SUCCESS_TEXTS =
      Set.of("", "Plan updated", "attached local image path");

  /**
   * @param task the process or script cell that the output says is still running, or null
   * @param polledResult if the output is a poll that shows the end of what it polled: that result
   */
  record ParsedOutput(CallResult result, @Nullable String task, @Nullable CallResult polledResult) {
    ParsedOutput(CallResult result) {
      this(result, null, null);
    }
  }

  private CodexResultParser() {}

  static boolean isTruncated(String output) {
    return (output.contains("truncated") || output.contains("omitted"))
        && TRUNCATION_MARKER.matcher(output).find();
  }

  /** The denial that {@code text} reports, or null. */
  static @Nullable CallResult findDenial(JsonSpan output, String text) {
    boolean isByUser = USER_DENIAL.matcher(text).lookingAt();
    return isByUser || RULE_DENIAL.matcher(text).lookingAt()
        ? CallResult.createDenial(output, isByUser)
        : null;
  }

  static boolean isAborted(String text) {
    return text.startsWith("aborted by user");
  }

  /** Some versions put the command, which may have several lines, before the header. */
  private static @Nullable MatchResult findHeader(String text) {
    int start = text.startsWith("Command: ") ? text.indexOf("\nChunk ID: ") + 1 : 0;
    Matcher header = STATUS_HEADER.matcher(text).region(start, text.length());
    return header.lookingAt() ? header : null;
  }

  static @Nullable Long readExitCode(JsonSpan output, String text) {
    JsonSpan fields = output.parseEmbeddedObject();
    Long stated =
        (fields.get("metadata").isNull() ? fields : fields.get("metadata"))
            .getFirstNonNull("exitCode", "exit_code")
            .longOrNull();
    MatchResult header = stated == null ? findHeader(text) : null;
    return header != null && header.group(1) != null ? Long.valueOf(header.group(1)) : stated;
  }

  /** The error that ended a script, or "". */
  static String findScriptError(JsonSpan output) {
    List<JsonSpan> blocks = output.getElements();
    String last =
        blocks.isEmpty() ? output.getLeadingText() : blocks.getLast().get("text").textOrEmpty();
    int start = last.lastIndexOf("Script error:\n");
    return start < 0 ? "" : last.substring(start + "Script error:\n".length());
  }

  /**
   * @param tool "" if the output's call is not in the file
   * @param item the response item that holds the output
   */
  static ParsedOutput read(String tool, JsonSpan item, JsonSpan output) {
    String text = output.getLeadingText();
    CallResult denial = findDenial(output, text);
    if (denial != null) {
      return new ParsedOutput(denial);
    }
    boolean isPoll = tool.equals("write_stdin") || tool.equals("wait");
    ParsedOutput parsed = null;
    if (tool.equals(Codex.SCRIPT_TOOL) || tool.equals("wait") || tool.isEmpty()) {
      parsed = readScript(output, text);
    }
    if (parsed == null
        && (Codex.isShell(tool) || tool.equals(Codex.PATCH_TOOL) || isPoll || tool.isEmpty())) {
      parsed = readCommand(output, text);
    }
    if (parsed == null) {
      return new ParsedOutput(
          new CallResult(readOtherOutcome(tool, item, output, text), output, null)
              .markTruncatedIf(isTruncated(text)));
    }
    if (!isPoll) {
      return parsed;
    }
    // The poll succeeded, regardless of the outcome of the process.
    var poll = new CallResult(Outcome.SUCCEEDED, output, null, parsed.result.truncation(), false);
    return new ParsedOutput(poll, null, parsed.task == null ? parsed.result : null);
  }

  private static @Nullable ParsedOutput readScript(JsonSpan output, String text) {
    Matcher status = SCRIPT_STATUS.matcher(text);
    if (!status.lookingAt()) {
      return null;
    }
    if (status.group(1) == null) {
      return new ParsedOutput(
          new CallResult(Outcome.OPEN, output, null), "cell " + status.group(2), null);
    }
    boolean isCompleted = status.group(1).equals("completed");
    CallResult denial = isCompleted ? null : findDenial(output, findScriptError(output));
    return new ParsedOutput(
        denial != null
            ? denial
            : new CallResult(isCompleted ? Outcome.SUCCEEDED : Outcome.FAILED, output, null));
  }

  private static @Nullable ParsedOutput readCommand(JsonSpan output, String text) {
    Long exitCode = readExitCode(output, text);
    MatchResult header = exitCode == null ? findHeader(text) : null;
    if (exitCode == null && header == null) {
      return null;
    }
    return new ParsedOutput(
        CallResult.fromExitCode(output, exitCode).markTruncatedIf(isTruncated(text)),
        header == null ? null : "process " + header.group(2),
        null);
  }

  private static Outcome readOtherOutcome(
      String tool, JsonSpan item, JsonSpan output, String text) {
    String status = item.get("status").textOrEmpty();
    if (status.equals("failed") || !item.get("error").isNull() || ERROR.matcher(text).lookingAt()) {
      return Outcome.FAILED;
    }
    if (status.equals("completed") || (!item.get("result").isNull() && !Codex.isShell(tool))) {
      return Outcome.SUCCEEDED;
    }
    if (tool.equals(Codex.PATCH_TOOL)) {
      return text.startsWith("Success. Updated") || text.startsWith("Done!")
          ? Outcome.SUCCEEDED
          : Outcome.FAILED;
    }
    if (BUILT_IN_TOOL.matcher(tool).matches()) {
      return output.isArray()
              || output.parseEmbeddedObject().isObject()
              || SUCCESS_TEXTS.contains(text)
          ? Outcome.SUCCEEDED
          : Outcome.FAILED;
    }
    return Outcome.OPEN;
  }
}
