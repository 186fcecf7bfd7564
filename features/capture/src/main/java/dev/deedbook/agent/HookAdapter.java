package dev.deedbook.agent;

import dev.deedbook.capture.Capture;
import dev.deedbook.event.CallResult;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Parses one agent's hook events, builds the responses, and describes its settings. Thread-safe.
 */
public interface HookAdapter {

  /** The type of each event that is hooked, by the name that the agent's settings use. */
  Map<String, HookEventType> getEvents();

  /** The settings file of a project, relative to its root. */
  String getProjectSettings();

  Path getUserSettings(Map<String, String> environment, Path home);

  /** The agent's timeout for a hook that sets none. */
  Duration getDefaultTimeout();

  /**
   * The element to add to an event's list in the settings.
   *
   * @param isGuard whether it must stop the call even if the command cannot start
   */
  JsonObject createHookEntry(HookCommandLine command, Duration timeout, boolean isGuard);

  /** Members that the settings need beside {@code hooks}. */
  default JsonObject getRequiredSettings() {
    return JsonObject.EMPTY;
  }

  /** Whether the settings file contains only Deedbook's hooks, so that uninstalling deletes it. */
  default boolean ownsSettingsFile() {
    return false;
  }

  /** What the user must still do for installed hooks to run. */
  default String getActivationHint() {
    return "They take effect in the next session.";
  }

  /** Whether this agent sent a payload to a hook that was installed for Claude Code. */
  default boolean isSenderOf(HookPayload payload) {
    return false;
  }

  /**
   * Classifies the event in {@code payload}.
   *
   * @throws JsonException if the payload is not one of this agent's
   */
  default HookEventType getEventType(HookPayload payload) {
    String name = payload.getEventName();
    if (name.isEmpty()) {
      throw new JsonException("the payload has no `hook_event_name`");
    }
    return findEventType(name);
  }

  /**
   * Looks up {@code name} ignoring case, since an agent that runs another agent's hooks sends that
   * agent's capitalization.
   */
  default HookEventType findEventType(String name) {
    return getEvents().entrySet().stream()
        .filter(event -> event.getKey().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(HookEventType.OTHER);
  }

  default ToolCall readCall(HookPayload payload) {
    return payload.readCall().withFlag(ToolCall.Flag.DISTINCT_TIMES);
  }

  /** Reads an event of the type {@link HookEventType#CALL_END}. */
  CallResult readResult(HookPayload payload, ToolCall call);

  default void recordPrompt(HookPayload payload, Capture capture) throws IOException {
    JsonSpan prompt = payload.get("prompt");
    if (ClaimFeedback.isFeedback(prompt.getLeadingText())) {
      payload.recordFeedback(capture, prompt);
    } else {
      payload.recordPrompt(capture, prompt, MessageAuthor.getDefault(payload.getOrigin()));
    }
  }

  /**
   * Reads the reply of an event of the type {@link HookEventType#TURN_END}. It may be JSON null.
   */
  default JsonSpan readReply(HookPayload payload) throws IOException {
    return payload.get("last_assistant_message", "prompt_response", "text");
  }

  /**
   * The event at which a hook can make the main agent continue. It need not be in {@link
   * #getEvents}.
   */
  default String getStopEvent() {
    return "Stop";
  }

  /** Whether the main agent has completed its reply, and waits for the hook before it stops. */
  default boolean isStop(HookPayload payload) {
    return payload.getEventName().equalsIgnoreCase(getStopEvent());
  }

  /** Creates the output of a stop hook that makes the agent continue with {@code feedback}. */
  default JsonObject createContinueResponse(String feedback) {
    return Json.newObject().put("decision", "block").put("reason", feedback).build();
  }

  /** Creates the hook output that denies a call. */
  JsonObject createDenyResponse(String eventName, String reason);

  /** Creates the hook output that allows a guarded call, or returns null if no output is needed. */
  default @Nullable JsonObject createAllowResponse() {
    return null;
  }

  default int getDenialExitCode() {
    return 2;
  }

  /** The exit code that reports a failure without blocking the call. */
  default int getWarningExitCode() {
    return 1;
  }

  /** The directory that {@code variable} names, or else {@code fallback}. */
  static Path resolveDirectory(Map<String, String> environment, String variable, Path fallback) {
    String directory = environment.getOrDefault(variable, "");
    return directory.isEmpty() ? fallback : Path.of(directory);
  }

  /**
   * Creates an entry in Claude Code's format, which other agents have adopted: a group of one hook.
   */
  static JsonObject createGroup(JsonObject.Builder hook) {
    return Json.newObject().put("hooks", Json.arrayOf(hook.put("type", "command").build())).build();
  }

  /** A group for an agent that can block a call when its hook fails. */
  static JsonObject createGuardedGroup(HookCommandLine command, Duration timeout, boolean isGuard) {
    return createGroup(
        Json.newObject()
            .put("command", command.toPosixShell())
            .put("timeout", timeout.toSeconds())
            .putIfPresent("onFailure", isGuard ? "block" : null));
  }

  /** Creates a denial in Claude Code's format, which Codex has adopted. */
  static JsonObject createNestedDenyResponse(String eventName, String reason) {
    JsonObject.Builder decision =
        Json.newObject()
            .put("hookEventName", eventName.isEmpty() ? "PreToolUse" : eventName)
            .put("permissionDecision", "deny")
            .put("permissionDecisionReason", reason);
    return Json.newObject().put("hookSpecificOutput", decision).build();
  }

  /** The event by which the call in {@code payload} can run further commands, or null. */
  default @Nullable String findDependentEvent(HookPayload payload) {
    return null;
  }
}
