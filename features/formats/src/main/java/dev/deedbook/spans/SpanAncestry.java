package dev.deedbook.spans;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Resolves the session and sub-agent of each span from its ancestors in one request. */
final class SpanAncestry {
  /** Also terminates the traversal if parent links form a cycle. */
  private static final int ANCESTORS_MAX = 64;

  private record Link(String parent, String session, @Nullable String agent) {}

  /** {@code subAgent} is null for the main agent. */
  record Position(String session, @Nullable String subAgent, int depth) {}

  private final Map<String, Link> links = new HashMap<>();
  private final Map<String, String> sessionsByTrace = new HashMap<>();
  private final TraceSessionCache traceSessions;

  /** Registers the session of each trace in {@code spans}. */
  SpanAncestry(List<Span> spans, TraceSessionCache traceSessions) {
    this.traceSessions = traceSessions;
    for (Span span : spans) {
      String session = span.getSessionId();
      links.put(
          span.id(),
          new Link(
              span.parentId(),
              session,
              span.getKind() == Span.Kind.AGENT ? span.getAgentName() : null));
      if (!session.isEmpty()) {
        sessionsByTrace.computeIfAbsent(
            span.traceId(), trace -> traceSessions.putIfAbsent(trace, session));
      }
    }
  }

  Position resolvePosition(Span span) {
    String session = "";
    String innermost = null;
    String outermost = null;
    int depth = 0;
    for (Link link = links.get(span.id());
        link != null && depth < ANCESTORS_MAX;
        link = links.get(link.parent)) {
      depth++;
      session = session.isEmpty() ? link.session : session;
      innermost = innermost == null ? link.agent : innermost;
      outermost = link.agent == null ? outermost : link.agent;
    }
    // A call to a remote agent has a span on each side, under one name.
    return new Position(
        session.isEmpty()
            ? sessionsByTrace.computeIfAbsent(
                span.traceId(), trace -> traceSessions.getOrDefault(trace, trace))
            : session,
        Objects.equals(innermost, outermost) ? null : innermost,
        depth);
  }
}
