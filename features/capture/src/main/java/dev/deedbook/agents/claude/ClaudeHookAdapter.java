package dev.deedbook.agents.claude;

import dev.deedbook.agent.HookAdapter;
import dev.deedbook.agent.HookCommandLine;
import dev.deedbook.agent.HookEventType;
import dev.deedbook.agent.HookPayload;
import dev.deedbook.capture.Capture;
import dev.deedbook.entry.Content;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.CallResult;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

final class ClaudeHookAdapter implements HookAdapter {
  private static final Map<String, HookEventType> EVENTS =
      Map.ofEntries(
          Map.entry("PreToolUse", HookEventType.CALL_START),
          // A skill's inline shell command fires no PreToolUse.
          Map.entry("PreSkillShellCommand", HookEventType.CALL_START),
          Map.entry("PostToolUse", HookEventType.CALL_END),
          Map.entry("PostToolUseFailure", HookEventType.CALL_END),
          Map.entry("PermissionDenied", HookEventType.CALL_END),
          Map.entry("UserPromptSubmit", HookEventType.PROMPT),
          Map.entry("Stop", HookEventType.TURN_END),
          Map.entry("SubagentStop", HookEventType.TURN_END),
          // An interrupted turn fires no Stop.
          Map.entry("SessionEnd", HookEventType.TURN_END));

  @Override
  public Map<String, HookEventType> getEvents() {
    return EVENTS;
  }

  /** An internal agent, such as the one that compacts the context, has no type. */
  @Override
  public HookEventType getEventType(HookPayload payload) {
    return payload.getEventName().equals("SubagentStop")
            && "".equals(payload.get("agent_type").textOrNull())
        ? HookEventType.OTHER
        : HookAdapter.super.getEventType(payload);
  }

  @Override
  public @Nullable String findDependentEvent(HookPayload payload) {
    return payload.get("tool_name").textOrEmpty().equals("Skill") ? "PreSkillShellCommand" : null;
  }

  @Override
  public String getProjectSettings() {
    return ".claude/settings.local.json";
  }

  @Override
  public Path getUserSettings(Map<String, String> environment, Path home) {
    return HookAdapter.resolveDirectory(environment, "CLAUDE_CONFIG_DIR", home.resolve(".claude"))
        .resolve("settings.json");
  }

  @Override
  public Duration getDefaultTimeout() {
    return Duration.ofMinutes(10);
  }

  @Override
  public JsonObject createHookEntry(HookCommandLine command, Duration timeout, boolean isGuard) {
    return HookAdapter.createGuardedGroup(command, timeout, isGuard);
  }

  @Override
  public CallResult readResult(HookPayload payload, ToolCall call) {
    if (payload.getEventName().equalsIgnoreCase("PermissionDenied")) {
      return CallResult.createDenial(payload.get("reason"), false);
    }
    if (payload.getEventName().equalsIgnoreCase("PostToolUseFailure")) {
      JsonSpan error = payload.get("error");
      return ClaudeResultParser.readFailure(
          error, error.getLeadingText(), payload.findTranscript());
    }
    JsonSpan response = payload.get("tool_response");
    // An MCP server writes its own response, so that must not name a task or a file.
    return call.tool().startsWith("mcp__")
        ? HookPayload.readToolResponse(response)
        : ClaudeResultParser.readSuccess(
            response, response.get("stdout").textOrEmpty(), response, payload.findTranscript());
  }

  @Override
  public void recordPrompt(HookPayload payload, Capture capture) throws IOException {
    JsonSpan prompt = ClaudePromptClassifier.removeInjectedBlocks(payload.get("prompt"));
    AgentEvent.Origin origin = payload.getOrigin();
    MessageAuthor author =
        ClaudePromptClassifier.findHookAuthor(
            payload.get("source").textOrEmpty(),
            prompt.getLeadingText(),
            MessageAuthor.getDefault(origin));
    if (author != null) {
      payload.recordPrompt(capture, prompt, author);
      return;
    }
    TaskNotification notification = TaskNotification.parse(prompt.getLeadingText());
    if (notification != null && notification.callId() != null) {
      CallResult result = notification.toResult(payload.isLocal());
      Content content = capture.getContentFactory().createOutput(result);
      capture.endOpenCalls(
          List.of(result.toEvent(origin, AgentEvent.Identity.of(notification.callId()), content)));
    }
  }

  @Override
  public JsonObject createDenyResponse(String eventName, String reason) {
    return HookAdapter.createNestedDenyResponse(eventName, reason);
  }
}
