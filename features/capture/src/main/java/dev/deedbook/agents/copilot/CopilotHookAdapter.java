package dev.deedbook.agents.copilot;

import dev.deedbook.agent.HookAdapter;
import dev.deedbook.agent.HookCommandLine;
import dev.deedbook.agent.HookEventType;
import dev.deedbook.agent.HookPayload;
import dev.deedbook.agent.TranscriptTail;
import dev.deedbook.event.CallResult;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.metadata.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

final class CopilotHookAdapter implements HookAdapter {
  /** How Copilot ends the output of a shell command, which it reports as a success. */
  private static final Pattern STATUS = Pattern.compile("exit code (-?[0-9]{1,10})>\\s*$");

  private static final int STATUS_LENGTH_MAX = 1000;
  private static final int ATTEMPT_COUNT = 40;
  private static final long RETRY_NANOS = 50_000_000;

  @Override
  public Map<String, HookEventType> getEvents() {
    return Map.of(
        "preToolUse", HookEventType.CALL_START,
        "postToolUse", HookEventType.CALL_END,
        "postToolUseFailure", HookEventType.CALL_END,
        "userPromptSubmitted", HookEventType.PROMPT);
  }

  @Override
  public String getProjectSettings() {
    return ".github/hooks/deedbook.json";
  }

  @Override
  public Path getUserSettings(Map<String, String> environment, Path home) {
    return HookAdapter.resolveDirectory(environment, "COPILOT_HOME", home.resolve(".copilot"))
        .resolve("hooks/deedbook.json");
  }

  @Override
  public Duration getDefaultTimeout() {
    return Duration.ofSeconds(30);
  }

  @Override
  public JsonObject createHookEntry(HookCommandLine command, Duration timeout, boolean isGuard) {
    return Json.newObject()
        .put("type", "command")
        .put("bash", command.toPosixShell())
        .put("powershell", command.toPowerShell())
        .put("timeoutSec", timeout.toSeconds())
        .build();
  }

  @Override
  public JsonObject getRequiredSettings() {
    return Json.newObject().put("version", 1).build();
  }

  @Override
  public boolean ownsSettingsFile() {
    return true;
  }

  @Override
  public String getActivationHint() {
    return "Copilot runs a project's hooks only in a directory that you have trusted.";
  }

  @Override
  public boolean isSenderOf(HookPayload payload) {
    return payload.get("tool_use_id", "transcript_path").isNull()
        && !payload.get("timestamp").isNull();
  }

  /** Copilot names an event only to a hook that was installed for Claude Code. */
  @Override
  public HookEventType getEventType(HookPayload payload) {
    if (!payload.getEventName().isEmpty()) {
      return findEventType(payload.getEventName());
    }
    if (!payload.get("toolName", "tool_name").isNull()) {
      return payload.get("toolResult", "error").isNull()
          ? HookEventType.CALL_START
          : HookEventType.CALL_END;
    }
    if (payload.get("sessionId").isNull()) {
      throw new JsonException("the payload has neither `hook_event_name` nor `sessionId`");
    }
    if (isStop(payload)) {
      return HookEventType.TURN_END;
    }
    return payload.get("prompt").isNull() ? HookEventType.OTHER : HookEventType.PROMPT;
  }

  /** Two equal calls have byte-identical payloads, so their times are not distinct. */
  @Override
  public ToolCall readCall(HookPayload payload) {
    return payload.readCall();
  }

  @Override
  public CallResult readResult(HookPayload payload, ToolCall call) {
    JsonSpan response = payload.get("toolResult", "tool_result", "tool_response");
    if (response.isNull()) {
      return new CallResult(Outcome.FAILED, payload.get("error"), null);
    }
    JsonSpan text = response.getFirstNonNull("textResultForLlm", "text_result_for_llm");
    JsonSpan output = text.isNull() || !response.get("error").isNull() ? response : text;
    boolean isShell = call.tool().matches("(?i)bash|shell|powershell");
    Long exitCode = isShell ? readExitCode(text.getLeadingText()) : null;
    return switch (response.getFirstNonNull("resultType", "result_type").textOrEmpty()) {
      case "denied", "rejected" -> CallResult.createDenial(output, false);
      case "success" ->
          isShell
              ? CallResult.fromExitCode(output, exitCode)
              : HookPayload.readToolResponse(output);
      case "failure", "timeout" -> new CallResult(Outcome.FAILED, output, exitCode);
      default -> CallResult.fromExitCode(output, exitCode);
    };
  }

  private static @Nullable Long readExitCode(String output) {
    Matcher status =
        STATUS.matcher(output.substring(Math.max(0, output.length() - STATUS_LENGTH_MAX)));
    return status.find() ? Long.valueOf(status.group(1)) : null;
  }

  @Override
  public JsonObject createDenyResponse(String eventName, String reason) {
    return Json.newObject()
        .put("permissionDecision", "deny")
        .put("permissionDecisionReason", reason)
        .build();
  }

  /** Copilot drops the reason of a hook that exits with 2. */
  @Override
  public int getDenialExitCode() {
    return 0;
  }

  /** Copilot denies a call on any exit code but 0. */
  @Override
  public int getWarningExitCode() {
    return 0;
  }

  @Override
  public String getStopEvent() {
    return "agentStop";
  }

  @Override
  public boolean isStop(HookPayload payload) {
    return payload.get("stopReason").textOrEmpty().equals("end_turn")
        && payload.get("agentName").isNull();
  }

  /**
   * The reply is only in the transcript, which Copilot flushes with a delay. The line that logs
   * this hook's start shows that the flush has happened.
   */
  @Override
  public JsonSpan readReply(HookPayload payload) throws IOException {
    Path transcript = payload.findTranscript();
    for (int attempt = 0; transcript != null && attempt < ATTEMPT_COUNT; attempt++) {
      LockSupport.parkNanos(attempt == 0 ? 0 : RETRY_NANOS);
      Optional<JsonSpan> message =
          TranscriptTail.readNewestLines(transcript).stream()
              .dropWhile(line -> !isHookStart(line, payload))
              .filter(line -> line.get("type").textOrEmpty().matches("(assistant|user)\\.message"))
              .findFirst();
      if (message.isPresent()) {
        boolean isReply = message.get().get("type").textOrEmpty().equals("assistant.message");
        return isReply ? message.get().get("data").get("content") : JsonSpan.of(Json.NULL);
      }
    }
    return JsonSpan.of(Json.NULL);
  }

  private boolean isHookStart(JsonSpan line, HookPayload payload) {
    JsonSpan data = line.get("data");
    return data.get("hookType").textOrEmpty().equals(getStopEvent())
        && Objects.equals(
            data.get("input").get("timestamp").timeOrNull(), payload.getOrigin().at());
  }
}
