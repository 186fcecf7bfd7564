package dev.deedbook.agents.gemini;

import dev.deedbook.agent.HookAdapter;
import dev.deedbook.agent.HookCommandLine;
import dev.deedbook.agent.HookEventType;
import dev.deedbook.agent.HookPayload;
import dev.deedbook.agent.TranscriptTail;
import dev.deedbook.event.CallResult;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.metadata.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

final class GeminiHookAdapter implements HookAdapter {
  /** How Gemini ends the output of a shell command, which it reports as a success. */
  private static final Pattern STATUS =
      Pattern.compile(
          "\n(?:Exit Code: (-?[0-9]{1,10})\n)?(?:Signal: .*\n)?(?:Background PIDs: .*\n)?Process Group PGID: [0-9]+\\s*(?:</untrusted_context>\\s*)?$");

  private static final int STATUS_LENGTH_MAX = 1000;

  /**
   * On GitHub Actions, Gemini removes these from a hook's environment. It expands references in its
   * settings before that, so the settings name each variable and hold no value.
   */
  private static final List<String> FORWARDED_VARIABLES =
      List.of(
          "DEEDBOOK_HOME",
          "DEEDBOOK_LOG",
          "DEEDBOOK_TOKEN",
          "DEEDBOOK_CA",
          "DEEDBOOK_ALLOW_HTTP",
          "DEEDBOOK_KEY_FILE",
          "DEEDBOOK_HOP",
          "DEEDBOOK_JAVA_OPTS",
          "PGPASSWORD",
          "XDG_CONFIG_HOME",
          "XDG_CACHE_HOME");

  @Override
  public Map<String, HookEventType> getEvents() {
    return Map.of(
        "BeforeTool", HookEventType.CALL_START,
        "AfterTool", HookEventType.CALL_END,
        "BeforeAgent", HookEventType.PROMPT,
        "AfterAgent", HookEventType.TURN_END);
  }

  @Override
  public String getProjectSettings() {
    return ".gemini/settings.json";
  }

  @Override
  public Path getUserSettings(Map<String, String> environment, Path home) {
    return HookAdapter.resolveDirectory(environment, "GEMINI_CLI_HOME", home)
        .resolve(getProjectSettings());
  }

  @Override
  public Duration getDefaultTimeout() {
    return Duration.ofSeconds(60);
  }

  @Override
  public JsonObject createHookEntry(HookCommandLine command, Duration timeout, boolean isGuard) {
    JsonObject.Builder environment = Json.newObject();
    FORWARDED_VARIABLES.forEach(name -> environment.put(name, "${" + name + ":-}"));
    return HookAdapter.createGroup(
        Json.newObject()
            .put(
                "command",
                command.toPosixShell() + (isGuard ? HookCommandLine.BLOCK_ON_FAILURE_SUFFIX : ""))
            .put("timeout", timeout.toMillis())
            .put("env", environment));
  }

  @Override
  public CallResult readResult(HookPayload payload, ToolCall call) {
    JsonSpan response = payload.get("tool_response");
    JsonSpan content = response.get("llmContent");
    Long exitCode =
        call.tool().equals(Gemini.SHELL_TOOL) ? readExitCode(content.getLeadingText()) : null;
    if (!response.get("error").isNull()) {
      return new CallResult(Outcome.FAILED, response, exitCode);
    }
    JsonSpan output = content.isNull() ? response : content;
    return call.tool().equals(Gemini.SHELL_TOOL)
        ? CallResult.fromExitCode(output, exitCode)
        : HookPayload.readToolResponse(output);
  }

  private static @Nullable Long readExitCode(String output) {
    Matcher status =
        STATUS.matcher(output.substring(Math.max(0, output.length() - STATUS_LENGTH_MAX)));
    if (!status.find()) {
      return null;
    }
    if (status.group(1) != null) {
      return Long.parseLong(status.group(1));
    }
    return status.group().contains("\nSignal: ") ? -1L : 0L;
  }

  @Override
  public JsonObject createDenyResponse(String eventName, String reason) {
    return Json.newObject().put("decision", "deny").put("reason", reason).build();
  }

  @Override
  public String getStopEvent() {
    return "AfterAgent";
  }

  /**
   * After a blocked stop, the payload also has the turn's earlier replies. The transcript separates
   * them.
   */
  @Override
  public JsonSpan readReply(HookPayload payload) throws IOException {
    JsonSpan replies = payload.get("prompt_response");
    Path transcript = payload.followsBlockedStop() ? payload.findTranscript() : null;
    if (transcript == null) {
      return replies;
    }
    return TranscriptTail.readNewestLines(transcript).stream()
        .filter(line -> line.get("type").textOrEmpty().equals("gemini"))
        .findFirst()
        .map(line -> line.get("content"))
        .filter(reply -> replies.textOrEmpty().strip().endsWith(reply.getLeadingText().strip()))
        .orElse(replies);
  }

  @Override
  public JsonObject createContinueResponse(String feedback) {
    return createDenyResponse(getStopEvent(), feedback);
  }
}
