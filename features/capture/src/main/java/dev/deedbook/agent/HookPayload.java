package dev.deedbook.agent;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.capture.Capture;
import dev.deedbook.entry.Timestamps;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.CallResult;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.metadata.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The JSON that an agent passes to a hook, with accessors for the members that agents have in
 * common.
 *
 * @param isLocal false if it comes from another host, whose paths are never opened
 */
public record HookPayload(JsonSpan json, String program, boolean isLocal) {

  /** Returns the first non-null member among {@code names}. */
  public JsonSpan get(String... names) {
    return json.getFirstNonNull(names);
  }

  public String getEventName() {
    return get("hook_event_name").textOrEmpty();
  }

  public @Nullable String getWorkingDirectory() {
    List<JsonSpan> roots = get("workspace_roots").getElements();
    String directory = get("cwd").textOrEmpty();
    return !directory.isEmpty()
        ? directory
        : roots.isEmpty() ? null : roots.getFirst().textOrNull();
  }

  /** The transcript of the agent or sub-agent that sent it, or null if there is no such file. */
  public @Nullable Path findTranscript() {
    try {
      Path file =
          Path.of(get("agent_transcript_path", "transcript_path", "transcriptPath").textOrEmpty());
      return isLocal && Files.isRegularFile(file) ? file : null;
    } catch (InvalidPathException e) {
      return null;
    }
  }

  public AgentEvent.Origin getOrigin() {
    return new AgentEvent.Origin(
        program,
        AgentEvent.Identity.of(
            requireNonNullElse(
                get("conversation_id", "session_id", "sessionId").textOrNull(), "unnamed")),
        get("agent_id").textOrNull(),
        get("timestamp").timeOrNull(),
        get("model").textOrNull());
  }

  public ToolCall readCall() {
    String tool = get("tool_name", "toolName").textOrNull();
    if (tool == null) {
      throw new JsonException("the payload has no `tool_name`");
    }
    return new ToolCall(
        getOrigin(),
        get("parent_tool_use_id", "tool_use_id", "toolCallId").textOrNull(),
        tool,
        get("tool_input", "toolArgs").parseEmbeddedObject(),
        getWorkingDirectory(),
        get("parent_tool_use_id").isNull() ? Set.of() : Set.of(ToolCall.Flag.NESTED));
  }

  public void recordPrompt(Capture capture, JsonSpan text, MessageAuthor author)
      throws IOException {
    capture.recordPrompt(getOrigin(), getTurnId(), text, getWorkingDirectory(), author);
  }

  /** Records the reply that a turn ended with, if it has one. */
  public void recordReply(Capture capture, JsonSpan text) throws IOException {
    if (!text.getLeadingText().isBlank()) {
      // After a blocked stop, the same turn can end again with the same text.
      capture.recordReply(getOrigin(), followsBlockedStop() ? null : getTurnId(), text);
    }
  }

  /**
   * Records a {@link ClaimFeedback} message. It has no id, so that it is recognized as a duplicate
   * when the agent resubmits it as a prompt.
   */
  public void recordFeedback(Capture capture, JsonSpan text) throws IOException {
    capture.recordPrompt(getOrigin(), null, text, null, MessageAuthor.CLAIM_CHECK);
  }

  /** Whether the agent states that a stop hook has already made it continue in this turn. */
  public boolean followsBlockedStop() {
    return get("stop_hook_active").isTrue()
        || requireNonNullElse(get("loop_count").longOrNull(), 0L) > 0;
  }

  /**
   * Returns the id that distinguishes messages with equal text: the turn id, or else the timestamp.
   */
  private @Nullable String getTurnId() {
    String id = get("prompt_id", "turn_id", "generation_id").textOrNull();
    Instant at = getOrigin().at();
    return id != null || at == null ? id : Timestamps.format(at);
  }

  /** The result of a tool that is not a shell, from an event that reports a success. */
  public static CallResult readToolResponse(JsonSpan response) {
    boolean hasFailed = response.getFirstNonNull("isError", "is_error").isTrue();
    return new CallResult(hasFailed ? Outcome.FAILED : Outcome.SUCCEEDED, response, null);
  }
}
