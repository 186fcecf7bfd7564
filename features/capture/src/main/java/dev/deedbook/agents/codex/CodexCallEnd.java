package dev.deedbook.agents.codex;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.event.CallResult;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.metadata.Outcome;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Codex's own report that a call ended: an {@code item_completed} event or, in a legacy history,
 * one such as {@code exec_command_end}. For a call that a script made, it is the only record.
 *
 * @param input the call's input, as far as the report repeats it
 * @param isUserShell whether the user ran it, with "!"
 */
record CodexCallEnd(
    String id, String tool, JsonSpan input, CallResult result, boolean isUserShell) {

  /** How the id of a call that a script made starts. */
  private static final String INNER_CALL_PREFIX = "exec-";

  /**
   * Returns null if the event does not end a call. Thread-safe.
   *
   * @param event the payload of an {@code event_msg} line
   */
  static @Nullable CodexCallEnd parse(JsonSpan event) {
    JsonSpan item = event.get("item").isObject() ? event.get("item") : event;
    String id = item.getFirstNonNull("call_id", "id", "callId").textOrEmpty();
    return switch (item.get("type").textOrEmpty()) {
      case "CommandExecution", "exec_command_end" -> parseCommand(id, item);
      case "FileChange", "patch_apply_end" -> parsePatch(id, item);
      case "McpToolCall" -> parseMcpCall(id, item, item.get("result"), item.get("error"));
      case "mcp_tool_call_end" ->
          parseMcpCall(
              id,
              item.get("invocation"),
              item.get("result").get("Ok"),
              item.get("result").get("Err"));
      case "DynamicToolCall", "dynamic_tool_call_response" ->
          create(
              id,
              item.get("tool").textOrEmpty(),
              item.get("arguments"),
              readOutcome(item),
              item.getFirstNonNull("error", "content_items"));
      case "CollabAgentToolCall" ->
          create(
              id,
              item.get("tool").textOrEmpty(),
              item,
              readOutcome(item),
              item.get("agents_states"));
      case "ImageView", "view_image_tool_call" ->
          create(id, "view_image", selectMember(item, "path"), Outcome.SUCCEEDED, item.get("path"));
      case "Extension" ->
          create(
              id,
              item.get("kind").textOrEmpty(),
              item.getFirstNonNull("action", "query", "revisedPrompt"),
              item.get("status").isNull() ? Outcome.SUCCEEDED : readOutcome(item),
              item.getFirstNonNull("results", "status"));
      // A search or an image that the provider made has a response item of its own.
      case "WebSearch", "web_search_end" ->
          id.startsWith(INNER_CALL_PREFIX)
              ? create(id, "web_search", item.get("action"), Outcome.SUCCEEDED, item.get("results"))
              : null;
      default -> null;
    };
  }

  private static CodexCallEnd create(
      String id, String tool, JsonSpan input, Outcome outcome, JsonSpan output) {
    return new CodexCallEnd(
        id, tool.isEmpty() ? "unknown" : tool, input, new CallResult(outcome, output, null), false);
  }

  private static JsonSpan selectMember(JsonSpan item, String name) {
    return JsonSpan.of(Json.newObject().put(name, item.get(name).toJson()).build());
  }

  private static Outcome readOutcome(JsonSpan item) {
    JsonSpan success = item.get("success");
    return switch (item.get("status").textOrEmpty()) {
      case "declined" -> Outcome.DENIED;
      case "failed", "interrupted" -> Outcome.FAILED;
      case "completed" -> success.isNull() || success.isTrue() ? Outcome.SUCCEEDED : Outcome.FAILED;
      default ->
          success.isNull() ? Outcome.OPEN : success.isTrue() ? Outcome.SUCCEEDED : Outcome.FAILED;
    };
  }

  private static CallResult readResult(Outcome outcome, JsonSpan output, @Nullable Long exitCode) {
    String text = output.getLeadingText();
    return outcome == Outcome.DENIED
        ? requireNonNullElse(
            CodexResultParser.findDenial(output, text), CallResult.createDenial(output, false))
        : new CallResult(outcome, output, exitCode)
            .markTruncatedIf(CodexResultParser.isTruncated(text));
  }

  private static @Nullable CodexCallEnd parseCommand(String id, JsonSpan item) {
    String source = item.get("source").textOrEmpty();
    // This reports a poll of a process, whose own report has the exit code.
    if (source.equals("unified_exec_interaction")) {
      return null;
    }
    List<String> words =
        item.get("command").getElements().stream().map(JsonSpan::textOrEmpty).toList();
    Json input =
        Json.newObject()
            .put("cmd", Codex.joinCommand(words))
            .putIfPresent(
                "shell",
                words.size() > 2 && words.get(words.size() - 2).matches("(?i)-l?c|-Command")
                    ? words.getFirst()
                    : null)
            .putIfPresent("workdir", toPath(item.get("cwd").textOrNull()))
            .build();
    Long exitCode = item.get("exit_code").longOrNull();
    Outcome stated = readOutcome(item);
    Outcome outcome =
        stated == Outcome.DENIED || stated == Outcome.FAILED || exitCode == null
            ? stated
            : exitCode == 0 ? Outcome.SUCCEEDED : Outcome.FAILED;
    JsonSpan output = item.getFirstNonNull("aggregated_output", "formatted_output", "stdout");
    return new CodexCallEnd(
        id,
        "exec_command",
        JsonSpan.of(input),
        readResult(outcome, output, exitCode),
        source.equals("user_shell"));
  }

  /** A paginated history writes a directory as a file URI. */
  private static @Nullable String toPath(@Nullable String location) {
    if (location == null || !location.startsWith("file:")) {
      return location;
    }
    try {
      return requireNonNullElse(new URI(location).getPath(), location)
          .replaceFirst("^/(?=[A-Za-z]:)", "");
    } catch (URISyntaxException e) {
      return location;
    }
  }

  private static CodexCallEnd parsePatch(String id, JsonSpan item) {
    Outcome outcome = readOutcome(item);
    JsonSpan output = item.get(outcome == Outcome.SUCCEEDED ? "stdout" : "stderr");
    return new CodexCallEnd(
        id,
        Codex.PATCH_TOOL,
        selectMember(item, "changes"),
        readResult(outcome, output, null),
        false);
  }

  private static CodexCallEnd parseMcpCall(
      String id, JsonSpan invocation, JsonSpan result, JsonSpan error) {
    String tool =
        "mcp__"
            + invocation.get("server").textOrEmpty()
            + "__"
            + invocation.get("tool").textOrEmpty();
    JsonSpan message = error.isObject() ? error.get("message") : error;
    CallResult denial = CodexResultParser.findDenial(message, message.textOrEmpty());
    Outcome outcome =
        !error.isNull()
                || result.getFirstNonNull("isError", "is_error").isTrue()
                || invocation.get("status").textOrEmpty().equals("failed")
            ? Outcome.FAILED
            : result.isNull() ? Outcome.OPEN : Outcome.SUCCEEDED;
    return new CodexCallEnd(
        id,
        tool,
        invocation.get("arguments"),
        denial != null ? denial : new CallResult(outcome, error.isNull() ? result : message, null),
        false);
  }
}
