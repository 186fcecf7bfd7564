package dev.deedbook.agents.codex;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.deedbook.agent.HookAdapter;
import dev.deedbook.agent.HookCommandLine;
import dev.deedbook.agent.HookEventType;
import dev.deedbook.agent.HookPayload;
import dev.deedbook.agent.TranscriptReader;
import dev.deedbook.capture.Capture;
import dev.deedbook.event.CallResult;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.stream.LineBlockReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

final class CodexHookAdapter implements HookAdapter {
  private static final int TAIL_BYTES = 1 << 20;
  private static final int ATTEMPT_COUNT = 5;
  private static final long RETRY_NANOS = 40_000_000;

  @Override
  public Map<String, HookEventType> getEvents() {
    return Map.of(
        "PreToolUse", HookEventType.CALL_START,
        "PostToolUse", HookEventType.CALL_END,
        "UserPromptSubmit", HookEventType.PROMPT,
        "Stop", HookEventType.TURN_END,
        "SubagentStop", HookEventType.TURN_END);
  }

  @Override
  public String getProjectSettings() {
    return ".codex/hooks.json";
  }

  @Override
  public Path getUserSettings(Map<String, String> environment, Path home) {
    return HookAdapter.resolveDirectory(environment, "CODEX_HOME", home.resolve(".codex"))
        .resolve("hooks.json");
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
  public String getActivationHint() {
    return "Codex silently skips them until you trust them: open /hooks in Codex.";
  }

  /** Codex fires no hook for {@code write_stdin}, so the command that would read it is marked. */
  @Override
  public ToolCall readCall(HookPayload payload) {
    ToolCall call = HookAdapter.super.readCall(payload);
    boolean isInteractive =
        payload.getEventName().equalsIgnoreCase("PreToolUse")
            && Codex.isShell(call.tool())
            && Codex.mapShellCall(call.input().toJson()).parseCommand().isInteractive();
    return isInteractive ? call.withFlag(ToolCall.Flag.INTERACTIVE) : call;
  }

  /**
   * The event follows a command whatever its exit code, and any other tool only if it succeeded.
   */
  @Override
  public CallResult readResult(HookPayload payload, ToolCall call) {
    JsonSpan response = payload.get("tool_response");
    if (!Codex.isShell(call.tool())) {
      return HookPayload.readToolResponse(response);
    }
    Path transcript = payload.findTranscript();
    String id = call.id();
    Long exitCode =
        transcript == null || id == null
            ? null
            : awaitExitCode(transcript, id, response.getByteCount());
    return CallResult.fromExitCode(response, exitCode)
        .markTruncatedIf(CodexResultParser.isTruncated(response.getLeadingText()));
  }

  /**
   * The hook is not told the exit code, but Codex has just written it to the transcript. Null if it
   * is not there yet.
   */
  private static @Nullable Long awaitExitCode(Path transcript, String callId, int outputBytes) {
    try {
      Long exitCode = null;
      for (int attempt = 0; attempt < ATTEMPT_COUNT && exitCode == null; attempt++) {
        LockSupport.parkNanos(attempt == 0 ? 0 : RETRY_NANOS);
        // The line repeats the output several times.
        exitCode =
            findExitCode(
                transcript,
                Math.max(0, Files.size(transcript) - TAIL_BYTES - 4L * outputBytes),
                callId);
      }
      return exitCode;
    } catch (IOException e) {
      return null;
    }
  }

  private static @Nullable Long findExitCode(Path transcript, long offset, String callId)
      throws IOException {
    Long exitCode = null;
    try (InputStream in = DurableFiles.openAtOffset(transcript, offset)) {
      var lines = new LineBlockReader(in, offset, TranscriptReader.LINE_BYTES_MAX);
      for (LineBlockReader.Block block = lines.next(); block != null; block = lines.next()) {
        for (LineBlockReader.Line line : block.splitLines()) {
          boolean mentionsCall =
              new String(line.bytes(), line.from(), line.to() - line.from(), ISO_8859_1)
                  .contains(callId);
          Long stated = mentionsCall ? readExitCode(line, callId) : null;
          exitCode = stated != null ? stated : exitCode;
        }
      }
    }
    return exitCode;
  }

  private static @Nullable Long readExitCode(LineBlockReader.Line line, String callId) {
    try {
      JsonSpan event = JsonSpan.parseObject(line.bytes(), line.from(), line.to()).get("payload");
      JsonSpan item = event.get("item").isNull() ? event : event.get("item");
      return callId.equals(item.getFirstNonNull("call_id", "id").textOrNull())
          ? item.get("exit_code").longOrNull()
          : null;
    } catch (JsonException e) {
      // The first line is cut, and the last may be half written.
      return null;
    }
  }

  @Override
  public void recordPrompt(HookPayload payload, Capture capture) throws IOException {
    JsonSpan prompt = payload.get("prompt");
    payload.recordPrompt(
        capture,
        prompt,
        CodexPromptClassifier.findAuthor(
            prompt.getLeadingText(), MessageAuthor.getDefault(payload.getOrigin())));
  }

  @Override
  public JsonObject createDenyResponse(String eventName, String reason) {
    return HookAdapter.createNestedDenyResponse(eventName, reason);
  }
}
