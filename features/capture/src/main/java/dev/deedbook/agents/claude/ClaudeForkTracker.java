package dev.deedbook.agents.claude;

import dev.deedbook.agent.TranscriptContext;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.JsonSpan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Assigns each line of a transcript to the session in which it happened. A fork's file starts with
 * a copy of its parent's lines, under its own session id. {@code /branch} marks each copied line,
 * and {@code --fork-session} marks only the model's, so a prompt waits for the response that
 * follows it.
 */
final class ClaudeForkTracker {
  private static final int PENDING_MESSAGES_MAX = 64;

  private final TranscriptContext context;
  private final List<Consumer<@Nullable String>> pendingMessages = new ArrayList<>();

  /** By the id of a fork. */
  private final Map<AgentEvent.Identity, AgentEvent.Fork> forks = new LinkedHashMap<>();

  private boolean hasOwnResponse;
  private AgentEvent.@Nullable Identity previousSession;

  ClaudeForkTracker(TranscriptContext context) {
    this.context = context;
  }

  /** The session that a line says it was copied from, or null. Thread-safe. */
  static @Nullable String findCopiedSession(JsonSpan line) {
    String branched = line.get("forkedFrom").get("sessionId").textOrNull();
    return line.get("requestSessionId").isNull()
        ? branched
        : line.get("requestSessionId").textOrNull();
  }

  /**
   * The origin of an event that {@code copiedFrom} made, given the origin that its line states.
   *
   * @param continuesHistory whether the line has a parent line
   */
  AgentEvent.Origin resolveOrigin(
      AgentEvent.Origin stated, @Nullable String copiedFrom, boolean continuesHistory) {
    var sessionOrigin = new AgentEvent.Origin(stated.program(), stated.session(), null, null);
    if (stated.subAgent() == null) {
      // Older versions left the parent's id on the copied lines.
      if (previousSession != null
          && continuesHistory
          && !previousSession.equals(stated.session())) {
        forks.putIfAbsent(
            stated.session(),
            new AgentEvent.Fork(sessionOrigin.withTime(stated.at()), previousSession));
      }
      previousSession = stated.session();
    }
    if (copiedFrom == null || copiedFrom.equals(stated.session().id())) {
      forks.computeIfPresent(
          stated.session(),
          (_, fork) ->
              fork.origin().at() != null
                  ? fork
                  : new AgentEvent.Fork(sessionOrigin.withTime(stated.at()), fork.parent()));
      return stated;
    }
    var parent = AgentEvent.Identity.of(copiedFrom);
    forks.put(stated.session(), new AgentEvent.Fork(sessionOrigin, parent));
    return new AgentEvent.Origin(
        stated.program(),
        parent,
        stated.subAgent(),
        stated.at(),
        stated.model(),
        null,
        stated.session());
  }

  /**
   * Emits a message that is not the model's, as soon as its session is known.
   *
   * @param emitter takes the session that the message was copied from, or null
   */
  void emitMessage(@Nullable String copiedFrom, Consumer<@Nullable String> emitter) {
    if (copiedFrom != null || hasOwnResponse || pendingMessages.size() == PENDING_MESSAGES_MAX) {
      flush(copiedFrom);
      emitter.accept(copiedFrom);
    } else {
      pendingMessages.add(emitter);
    }
  }

  /** A response of the model follows, which was copied from {@code copiedFrom} unless null. */
  void startResponse(@Nullable String copiedFrom) {
    flush(copiedFrom);
    hasOwnResponse = copiedFrom == null;
  }

  private void flush(@Nullable String copiedFrom) {
    pendingMessages.forEach(emitter -> emitter.accept(copiedFrom));
    pendingMessages.clear();
  }

  void finish() {
    flush(null);
    forks.values().forEach(context::emitEvent);
  }
}
