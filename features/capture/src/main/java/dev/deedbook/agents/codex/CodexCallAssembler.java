package dev.deedbook.agents.codex;

import dev.deedbook.agent.CallTracker;
import dev.deedbook.agent.TranscriptContext;
import dev.deedbook.entry.Content;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.CallResult;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.metadata.Outcome;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Assembles each call of a rollout from up to three kinds of line: the model's call, the output
 * that the model was given, and Codex's own report of its end.
 */
final class CodexCallAssembler {
  /** The API's own ids. Any other may be reused, so its call is known by its position instead. */
  private static final Pattern UNIQUE_ID =
      Pattern.compile("call_[A-Za-z0-9]{16,}|exec-[0-9a-f-]{36}");

  /**
   * The errors by which a script learns that a call could not start, and that call's hook names.
   */
  private static final Map<Pattern, List<String>> INNER_CALL_ERRORS =
      Map.of(
          Pattern.compile("exec_command failed"), List.of(Codex.HOOK_SHELL_TOOL),
          Pattern.compile("Command blocked by PreToolUse hook"),
              List.of(Codex.HOOK_SHELL_TOOL, Codex.PATCH_TOOL),
          Pattern.compile("apply_patch verification failed|patch rejected"),
              List.of(Codex.PATCH_TOOL, Codex.HOOK_SHELL_TOOL),
          Pattern.compile("unable to (?:locate|process|read) image"), List.of("view_image"));

  private static final Pattern BLOCKED_TOOL =
      Pattern.compile("(?s)Tool call blocked by PreToolUse hook: .*Tool: (\\S+)\\s*");

  private record PendingResult(CallResult result, @Nullable Instant at) {}

  private final TranscriptContext context;
  private final ContentFactory contentFactory;
  private final CodexThreadTracker thread;
  private final CallTracker calls;

  /** By id: the newest call, which a report can still end after its output. */
  private final Map<String, CallTracker.TrackedCall> callsById = new HashMap<>();

  /** Reports that await the call's output, and aborts that a later report may override. */
  private final Map<CallTracker.TrackedCall, PendingResult> pendingResults = new LinkedHashMap<>();

  private final List<AgentEvent> innerCallErrors = new ArrayList<>();

  CodexCallAssembler(TranscriptContext context, CodexThreadTracker thread) {
    this.context = context;
    this.thread = thread;
    contentFactory = context.getContentFactory();
    calls = new CallTracker(context);
  }

  private AgentEvent.Identity createIdentity(String id, JsonSpan line) {
    boolean isUnique =
        UNIQUE_ID.matcher(id).matches() && (thread.isCopiedHistory() || !callsById.containsKey(id));
    return context.createIdentity(isUnique ? id : null, line, "");
  }

  /**
   * @param statedId the call's own id, or null if {@code pairingId} is only its tool's name
   */
  void startCall(
      JsonSpan line,
      AgentEvent.Origin origin,
      String pairingId,
      @Nullable String statedId,
      String tool,
      JsonSpan input) {
    AgentEvent.Identity identity = createIdentity(pairingId, line);
    JsonSpan arguments = input.parseEmbeddedObject();
    boolean isPassive =
        switch (tool) {
          case Codex.SCRIPT_TOOL ->
              input.textOrNull() != null && !CodeModeScript.mayWriteInput(input.textOrEmpty());
          case "write_stdin" ->
              arguments.isObject() && arguments.get("chars").textOrEmpty().isEmpty();
          case "wait", "tool_search" -> true;
          default -> false;
        };
    Content inputContent = contentFactory.createInput(input, thread.getWorkingDirectory());
    CallTracker.TrackedCall call =
        calls.startCall(
            pairingId,
            thread.getTurnId(),
            new AgentEvent.Call(
                origin,
                identity,
                identity.fingerprint() == null ? null : statedId,
                tool,
                false,
                inputContent,
                isPassive));
    callsById.put(pairingId, call);
    if (tool.equals("write_stdin")) {
      call.setAwaitedTask("process " + arguments.get("session_id").longOrNull());
    } else if (tool.equals("wait")) {
      call.setAwaitedTask("cell " + arguments.get("cell_id").textOrNull());
    }
  }

  boolean isPending(String pairingId) {
    return calls.findPendingCall(pairingId) != null;
  }

  void addOutput(JsonSpan line, AgentEvent.Origin origin, String pairingId, JsonSpan item) {
    CallTracker.TrackedCall call = calls.removePendingCall(pairingId);
    if (call == null) {
      call =
          calls.createUnpaired(
              origin,
              context.createIdentity(
                  UNIQUE_ID.matcher(pairingId).matches() ? pairingId : null, line, ""),
              "");
    }
    JsonSpan output = item.getFirstNonNull("output", "result", "tools", "error");
    CodexResultParser.ParsedOutput parsed = CodexResultParser.read(call.getTool(), item, output);
    PendingResult report = pendingResults.remove(call);
    if (report != null) {
      boolean isOutputFinal =
          parsed.task() == null && !CodexResultParser.isAborted(output.getLeadingText());
      emitResult(
          call,
          origin.at(),
          isOutputFinal
              ? report.result.withOutput(output, parsed.result().truncation())
              : report.result);
    } else if (Codex.isShell(call.getTool())
        && CodexResultParser.isAborted(output.getLeadingText())) {
      // The process outlives an aborted call, and may still report how it ended.
      pendingResults.put(call, new PendingResult(parsed.result(), origin.at()));
    } else {
      emitResult(call, origin.at(), parsed.result());
      if (parsed.task() != null) {
        calls.markRunning(call, parsed.task());
      }
    }
    CallTracker.TrackedCall polled = calls.findRunning(call.getAwaitedTask());
    if (polled != null && parsed.polledResult() != null) {
      emitResult(polled, origin.at(), parsed.polledResult());
    }
  }

  /**
   * @param startedAt when the call started, if the report says so
   * @param outputContent the content of {@code end.result()}
   */
  void addReport(
      JsonSpan line,
      AgentEvent.Origin origin,
      @Nullable Instant startedAt,
      CodexCallEnd end,
      Content outputContent) {
    CallTracker.TrackedCall call = callsById.get(end.id());
    if (call != null && call.equals(calls.findPendingCall(end.id()))) {
      if (end.result().outcome() != Outcome.OPEN) {
        pendingResults.put(call, new PendingResult(end.result(), origin.at()));
      }
      return;
    }
    if (call == null) {
      AgentEvent.Identity identity = createIdentity(end.id(), line);
      AgentEvent.Origin start =
          startedAt == null ? origin : origin.withTime(thread.resolveTime(startedAt));
      context.emitEvent(
          new AgentEvent.Call(
              start,
              identity,
              identity.fingerprint() == null ? null : end.id(),
              end.tool(),
              false,
              contentFactory.createInput(end.input(), thread.getWorkingDirectory())));
      call = calls.createUnpaired(start, identity, end.tool());
    }
    pendingResults.remove(call);
    calls.emitResult(call, origin.at(), end.result(), outputContent);
  }

  private void emitResult(CallTracker.TrackedCall call, @Nullable Instant at, CallResult result) {
    calls.emitResult(call, at, result, contentFactory.createOutput(result));
    Instant scriptStart = call.getOrigin().at();
    if (call.getTool().equals(Codex.SCRIPT_TOOL)
        && result.outcome() != Outcome.SUCCEEDED
        && scriptStart != null
        && at != null) {
      String error = CodexResultParser.findScriptError(result.output());
      List<String> tools = findFailedTools(error);
      if (!tools.isEmpty()) {
        Content content = contentFactory.createOutput(JsonSpan.of(Json.of(error)), null);
        innerCallErrors.add(
            new AgentEvent.InnerCallError(
                call.getOrigin().withTime(at),
                scriptStart,
                tools,
                result.outcome() == Outcome.DENIED,
                content));
      }
    }
  }

  private static List<String> findFailedTools(String error) {
    Matcher blocked = BLOCKED_TOOL.matcher(error);
    return blocked.matches()
        ? List.of(blocked.group(1))
        : INNER_CALL_ERRORS.entrySet().stream()
            .filter(errorPattern -> errorPattern.getKey().matcher(error).lookingAt())
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(List.of());
  }

  /** The errors come last, once every call that did start has had its report. */
  void finish() {
    pendingResults.forEach((call, pending) -> emitResult(call, pending.at, pending.result));
    innerCallErrors.forEach(context::emitEvent);
    calls.finish();
  }
}
