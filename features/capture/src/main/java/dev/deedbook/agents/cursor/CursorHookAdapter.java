package dev.deedbook.agents.cursor;

import dev.deedbook.agent.HookAdapter;
import dev.deedbook.agent.HookCommandLine;
import dev.deedbook.agent.HookEventType;
import dev.deedbook.agent.HookPayload;
import dev.deedbook.event.CallResult;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.metadata.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

final class CursorHookAdapter implements HookAdapter {
  @Override
  public Map<String, HookEventType> getEvents() {
    return Map.of(
        "preToolUse", HookEventType.CALL_START,
        "postToolUse", HookEventType.CALL_END,
        "postToolUseFailure", HookEventType.CALL_END,
        "beforeSubmitPrompt", HookEventType.PROMPT,
        "afterAgentResponse", HookEventType.TURN_END);
  }

  @Override
  public String getProjectSettings() {
    return ".cursor/hooks.json";
  }

  @Override
  public Path getUserSettings(Map<String, String> environment, Path home) {
    return home.resolve(getProjectSettings());
  }

  @Override
  public Duration getDefaultTimeout() {
    return Duration.ofSeconds(30);
  }

  @Override
  public JsonObject createHookEntry(HookCommandLine command, Duration timeout, boolean isGuard) {
    return Json.newObject()
        .put("type", "command")
        .put("command", command.toPosixShell())
        .put("timeout", timeout.toSeconds())
        .putIfPresent("failClosed", isGuard ? Json.TRUE : null)
        .build();
  }

  @Override
  public JsonObject getRequiredSettings() {
    return Json.newObject().put("version", 1).build();
  }

  @Override
  public boolean isSenderOf(HookPayload payload) {
    return !payload.get("cursor_version").isNull();
  }

  @Override
  public CallResult readResult(HookPayload payload, ToolCall call) {
    if (payload.getEventName().equalsIgnoreCase("postToolUseFailure")) {
      JsonSpan message = payload.get("error_message", "error");
      return payload.get("failure_type").textOrEmpty().equals("permission_denied")
          ? CallResult.createDenial(message, false)
          : new CallResult(Outcome.FAILED, message, null);
    }
    JsonSpan response = payload.get("tool_output", "tool_response").parseEmbeddedObject();
    return call.tool().equals(Cursor.SHELL_TOOL)
        ? CallResult.fromExitCode(
            response, response.getFirstNonNull("exitCode", "exit_code").longOrNull())
        : HookPayload.readToolResponse(response);
  }

  @Override
  public JsonObject createDenyResponse(String eventName, String reason) {
    return Json.newObject()
        .put("permission", "deny")
        .put("user_message", reason)
        .put("agent_message", reason)
        .build();
  }

  /**
   * With {@code failClosed}, no output blocks the call. At {@code preToolUse}, "allow" only lets
   * the call proceed to Cursor's own approval step, whose events Deedbook never hooks.
   */
  @Override
  public JsonObject createAllowResponse() {
    return Json.newObject().put("permission", "allow").build();
  }

  /** The event has no reply, which {@code afterAgentResponse} has delivered. */
  @Override
  public String getStopEvent() {
    return "stop";
  }

  @Override
  public boolean isStop(HookPayload payload) {
    return HookAdapter.super.isStop(payload)
        && payload.get("status").textOrEmpty().equals("completed");
  }

  @Override
  public JsonObject createContinueResponse(String feedback) {
    return Json.newObject().put("followup_message", feedback).build();
  }
}
