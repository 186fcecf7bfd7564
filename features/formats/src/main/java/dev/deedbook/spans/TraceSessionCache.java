package dev.deedbook.spans;

import java.util.LinkedHashMap;
import java.util.SequencedMap;

/**
 * The sessions of recent traces and spans, and the spans that await a join, since a trace may come
 * in several requests. Thread-safe.
 */
public final class TraceSessionCache {
  private static final int ENTRIES_MAX = 100_000;

  private record Key(String sender, String id) {}

  private final SequencedMap<Key, String> sessions;
  private final SpanCache spanCache;
  private final String sender;

  public TraceSessionCache() {
    this(new LinkedHashMap<>(), new SpanCache(), "");
  }

  private TraceSessionCache(
      SequencedMap<Key, String> sessions, SpanCache spanCache, String sender) {
    this.spanCache = spanCache;
    this.sessions = sessions;
    this.sender = sender;
  }

  /** Returns a view that is isolated to {@code sender}. */
  public TraceSessionCache forSender(String sender) {
    return new TraceSessionCache(sessions, spanCache, sender);
  }

  OutcomeJoiner createJoiner() {
    return new OutcomeJoiner(spanCache, sender);
  }

  String getOrDefault(String id, String defaultSession) {
    synchronized (sessions) {
      return sessions.getOrDefault(new Key(sender, id), defaultSession);
    }
  }

  /**
   * Stores {@code session} unless the trace or span {@code id} already has one, and returns the
   * stored value. A resent span therefore stays in its session.
   */
  String putIfAbsent(String id, String session) {
    synchronized (sessions) {
      String stored = sessions.computeIfAbsent(new Key(sender, id), _ -> session);
      if (sessions.size() > ENTRIES_MAX) {
        sessions.pollFirstEntry();
      }
      return stored;
    }
  }
}
