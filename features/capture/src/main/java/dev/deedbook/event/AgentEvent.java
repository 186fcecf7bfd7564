package dev.deedbook.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An event in an agent's session. Its content is already redacted. */
public sealed interface AgentEvent {
  Origin origin();

  /** The captured text, or null if the event has none. */
  default @Nullable Content content() {
    return null;
  }

  /**
   * Identifies an event or a session across repeated deliveries.
   *
   * @param id the source's own id, or the event's position
   * @param fingerprint a hash of the source text if {@code id} alone is ambiguous, or null
   * @param former a different identity under which a ledger may already store the event, or null
   */
  record Identity(String id, @Nullable Digest fingerprint, @Nullable Identity former) {
    /** Providers generate ids of this length at random. Shorter ones, like call_0, are reused. */
    private static final int UNIQUE_ID_LENGTH_MIN = 20;

    public Identity(String id, @Nullable Digest fingerprint) {
      this(id, fingerprint, null);
    }

    public static Identity of(String id) {
      return new Identity(id, null);
    }

    /**
     * The identity of a session that has no id. Its name cannot be erased, so it derives from the
     * first event's {@code timestamp} if that is precise enough to be unique, and not from its
     * text.
     */
    public static Identity createSession(String id, Json timestamp, Digest firstEventHash) {
      var byText = new Identity(id, firstEventHash);
      return timestamp.toString().matches(".*\\.(?!000)[0-9]{3}.*")
          ? new Identity(id, Digest.sha256(timestamp.toString()), byText)
          : byText;
    }

    /** Whether the id identifies one event across all sessions. */
    public boolean isUnique() {
      return fingerprint == null && id.length() >= UNIQUE_ID_LENGTH_MIN;
    }
  }

  /**
   * Where and when an event happened.
   *
   * @param program the agent program, such as "claude-code"
   * @param subAgent the sub-agent within the session, or null for the main agent
   * @param model the model that produced the event, if the source names it
   * @param trace the trace id of a span, which serves as the session if the span states none
   * @param fileSession set if the source assigns the event to another session or agent than that of
   *     its file: the history that a fork copied, or a sub-agent's file. A ledger may already store
   *     the event under this session.
   */
  record Origin(
      String program,
      Identity session,
      @Nullable String subAgent,
      @Nullable Instant at,
      @Nullable String model,
      @Nullable String trace,
      @Nullable Identity fileSession) {
    public Origin(
        String program,
        Identity session,
        @Nullable String subAgent,
        @Nullable Instant at,
        @Nullable String model,
        @Nullable String trace) {
      this(program, session, subAgent, at, model, trace, null);
    }

    public Origin(
        String program,
        Identity session,
        @Nullable String subAgent,
        @Nullable Instant at,
        @Nullable String model) {
      this(program, session, subAgent, at, model, null);
    }

    public Origin(
        String program, Identity session, @Nullable String subAgent, @Nullable Instant at) {
      this(program, session, subAgent, at, null);
    }

    public Origin withTime(@Nullable Instant time) {
      return new Origin(program, session, subAgent, time, model, trace, fileSession);
    }

    public Origin withSession(Identity other) {
      return new Origin(program, other, subAgent, at, model, trace, fileSession);
    }
  }

  /**
   * A message that the agent received in the user's role.
   *
   * @param textHash the hash of its text, from {@link #textHash}
   */
  record Prompt(
      Origin origin, Identity identity, Digest textHash, Content content, MessageAuthor author)
      implements AgentEvent {
    public Prompt(Origin origin, Identity identity, Digest textHash, Content content) {
      this(origin, identity, textHash, content, MessageAuthor.getDefault(origin));
    }
  }

  /**
   * A message in the agent's role.
   *
   * @param isProgramNotice whether the agent program wrote it, as for an API error
   */
  record Reply(
      Origin origin, Identity identity, Digest textHash, Content content, boolean isProgramNotice)
      implements AgentEvent {
    public Reply(Origin origin, Identity identity, Digest textHash, Content content) {
      this(origin, identity, textHash, content, false);
    }
  }

  /**
   * A tool call.
   *
   * @param statedId the id that a hook would have seen, where that is not its identity
   * @param hosted whether the model's provider ran it, rather than the agent program
   * @param isPassive whether it fires no hook and has no effect of its own: it only waits, or
   *     starts other calls
   */
  record Call(
      Origin origin,
      Identity identity,
      @Nullable String statedId,
      String tool,
      boolean hosted,
      Content content,
      boolean isPassive)
      implements AgentEvent {
    public Call(
        Origin origin,
        Identity identity,
        @Nullable String statedId,
        String tool,
        boolean hosted,
        Content content) {
      this(origin, identity, statedId, tool, hosted, content, false);
    }
  }

  /** An event about a call that came earlier. */
  sealed interface CallEvent extends AgentEvent {
    Identity call();
  }

  /** The outcome of a call that ran. */
  record Return(Origin origin, Identity call, boolean failed, Content content)
      implements CallEvent {}

  /** The output of a call whose outcome the source does not state. The call stays open. */
  record Output(Origin origin, Identity call, Content content) implements CallEvent {}

  /**
   * A call was stopped before it ran.
   *
   * @param byUser whether a person stopped it, rather than a rule or a hook
   */
  record Denial(Origin origin, Identity call, boolean byUser, Content content)
      implements CallEvent {}

  /**
   * The source ends without an outcome for a call that had an {@link Output}.
   *
   * @param isRunning whether the source stated that the call was still running
   */
  record MissingOutcome(Origin origin, Identity call, boolean isRunning) implements CallEvent {}

  /**
   * A call that a script made could not start. The source has the error, at {@code origin.at}, but
   * not the call, so this can only end a call that a hook recorded.
   *
   * @param tools the names that a hook may have seen for it
   */
  record InnerCallError(
      Origin origin, Instant scriptStart, List<String> tools, boolean isDenial, Content content)
      implements AgentEvent {}

  /**
   * A sub-agent's transcript repeats this call of its parent as context. It adds no record, but a
   * ledger may hold it again under {@code origin.fileSession}.
   */
  record CopiedCall(Origin origin, Identity identity) implements AgentEvent {}

  /** The session continues the history of {@code parent}. */
  record Fork(Origin origin, Identity parent) implements AgentEvent {}

  /** The transcript has lines that could not be recorded, counted by their type. */
  record SkippedLines(Origin origin, Map<String, Long> countsByType) implements AgentEvent {}

  /**
   * Returns the hash that matches a hook's prompt or reply with the same message in a transcript.
   */
  static Digest hashText(String text) {
    return Digest.sha256(text.strip().getBytes(UTF_8));
  }
}
