package dev.deedbook.agents.codex;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.agent.TranscriptContext;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.MessageAuthor;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Follows which thread, session and turn a rollout's current line belongs to.
 *
 * <p>A sub-agent's rollout joins the root thread's session. A fork's rollout may start with a copy
 * of its ancestors' lines, each ancestor announced by its own {@code session_meta}. Thread and turn
 * ids are UUIDv7, which sort by time, so a turn that is older than a fork was copied into it.
 */
final class CodexThreadTracker {
  private static final Pattern UUID_V7 =
      Pattern.compile(
          "\\p{XDigit}{8}-\\p{XDigit}{4}-7\\p{XDigit}{3}-\\p{XDigit}{4}-\\p{XDigit}{12}");

  /**
   * @param session the id of the root thread
   */
  private record Metadata(
      String id,
      String session,
      boolean isSubAgent,
      @Nullable String forkedFrom,
      long firstOwnOrdinal) {}

  private final TranscriptContext context;

  /** The file's thread, and then the ancestors whose history it has copied. */
  private final List<Metadata> lineage = new ArrayList<>();

  private final List<AgentEvent.Fork> forks = new ArrayList<>();

  /** By turn and type of message. */
  private final Map<String, Integer> messageCounts = new HashMap<>();

  private int lineageIndex;
  private String turnId = "";
  private @Nullable MessageAuthor triggerAuthor;
  private @Nullable String model;
  private @Nullable String workingDirectory;

  CodexThreadTracker(TranscriptContext context) {
    this.context = context;
  }

  void readSessionMeta(JsonSpan meta, @Nullable Instant at) {
    String id = meta.getFirstNonNull("id", "session_id").textOrNull();
    if (id == null
        || lineage.stream()
            .anyMatch(known -> known.id.equals(id) && known.equals(lineage.getFirst()))) {
      return;
    }
    context.setFileSessionIfAbsent(id);
    JsonSpan source = meta.get("source").getFirstNonNull("subagent", "internal");
    String root = meta.get("session_id").textOrNull();
    String parent =
        (meta.get("parent_thread_id").isNull() ? source.get("thread_spawn") : meta)
            .get("parent_thread_id")
            .textOrNull();
    boolean isSubAgent = !source.isNull() || parent != null;
    var metadata =
        new Metadata(
            id,
            !isSubAgent
                ? id
                : root != null && !root.equals(id) ? root : requireNonNullElse(parent, id),
            isSubAgent,
            meta.get("forked_from_id").textOrNull(),
            requireNonNullElse(meta.get("subagent_history_start_ordinal").longOrNull(), -1L));
    if (!lineage.isEmpty() && id.equals(lineage.getLast().forkedFrom)) {
      lineage.add(metadata);
      return;
    }
    // Anything else starts another thread: rollouts can be concatenated.
    lineage.clear();
    lineage.add(metadata);
    lineageIndex = 0;
    workingDirectory = meta.get("cwd").textOrNull();
    triggerAuthor =
        CodexPromptClassifier.findTriggerAuthor(meta.get("thread_source").textOrEmpty());
    if (metadata.forkedFrom != null && !isSubAgent) {
      var origin = new AgentEvent.Origin(Codex.PROGRAM, AgentEvent.Identity.of(id), null, at);
      forks.add(new AgentEvent.Fork(origin, AgentEvent.Identity.of(metadata.forkedFrom)));
    }
  }

  /** Reads a {@code task_started} or a {@code turn_context}. */
  void readTurn(JsonSpan turn) {
    model = requireNonNullElse(turn.get("model").textOrNull(), requireNonNullElse(model, ""));
    workingDirectory = turn.get("cwd").isNull() ? workingDirectory : turn.get("cwd").textOrNull();
    MessageAuthor author =
        CodexPromptClassifier.findTriggerAuthor(
            turn.get("turn_attribution").get("turn_trigger").textOrEmpty());
    triggerAuthor = author != null ? author : triggerAuthor;
    turnId = requireNonNullElse(turn.get("turn_id").textOrNull(), turnId);
    lineageIndex = 0;
    while (lineageIndex + 1 < lineage.size() && isOlder(turnId, lineage.get(lineageIndex).id)) {
      lineageIndex++;
    }
  }

  private static boolean isOlder(String id, String other) {
    return UUID_V7.matcher(id).matches()
        && UUID_V7.matcher(other).matches()
        && id.compareTo(other) < 0;
  }

  /**
   * Whether {@code line} is context that a sub-agent was given from its parent. Codex filters that
   * copy, and the parent's rollout has the whole of it.
   */
  boolean isParentContext(JsonSpan line) {
    if (lineage.isEmpty() || !lineage.getFirst().isSubAgent) {
      return false;
    }
    Long ordinal = line.get("ordinal").longOrNull();
    long firstOwnOrdinal = lineage.getFirst().firstOwnOrdinal;
    return (ordinal != null && firstOwnOrdinal >= 0) ? ordinal < firstOwnOrdinal : lineageIndex > 0;
  }

  boolean isCopiedHistory() {
    return lineageIndex > 0 && !lineage.getFirst().isSubAgent;
  }

  String getTurnId() {
    return turnId;
  }

  @Nullable String getWorkingDirectory() {
    return workingDirectory;
  }

  /**
   * Returns the author of the next message that has no marker. A trigger applies only to the first
   * one.
   */
  MessageAuthor consumeAuthor(AgentEvent.Origin origin) {
    MessageAuthor author = triggerAuthor != null ? triggerAuthor : MessageAuthor.getDefault(origin);
    triggerAuthor = null;
    return author;
  }

  AgentEvent.Origin createOrigin(JsonSpan line, @Nullable Instant at) {
    AgentEvent.Identity fileSession = context.getFileSession(line);
    if (lineage.isEmpty()) {
      return new AgentEvent.Origin(Codex.PROGRAM, fileSession, null, at, model);
    }
    Metadata thread = lineage.get(isCopiedHistory() ? lineageIndex : 0);
    boolean isFileOwner = !thread.isSubAgent && thread.id.equals(fileSession.id());
    return new AgentEvent.Origin(
        Codex.PROGRAM,
        AgentEvent.Identity.of(thread.session),
        thread.isSubAgent ? thread.id : null,
        resolveTime(at),
        model,
        null,
        isFileOwner ? null : fileSession);
  }

  /**
   * Returns {@code at} or, for a copied line, the start of its turn, since that line has the time
   * of the copy.
   */
  @Nullable Instant resolveTime(@Nullable Instant at) {
    return isCopiedHistory()
        ? Instant.ofEpochMilli(
            HexFormat.fromHexDigitsToLong(turnId.substring(0, 8) + turnId.substring(9, 13)))
        : at;
  }

  /** A message has no id, and its line changes in a copy. Its index within its turn does not. */
  AgentEvent.Identity createMessageIdentity(JsonSpan line, String type) {
    AgentEvent.Identity positional = context.createIdentity(null, line, "");
    if (!UUID_V7.matcher(turnId).matches()) {
      return positional;
    }
    String thread = lineage.isEmpty() ? "" : lineage.getFirst().id;
    int index = messageCounts.merge(thread + turnId + type, 1, Integer::sum);
    return new AgentEvent.Identity(turnId + "#" + type + index, null, positional);
  }

  void finish() {
    forks.forEach(context::emitEvent);
  }
}
