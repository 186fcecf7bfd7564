package dev.deedbook.mcp.proxy;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.mcp.JsonRpc;
import dev.deedbook.mcp.McpHeaders;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Serves a stdio server by HTTP. Each session of a handshake revision gets its own process.
 * Stateless requests share one, and another is started only while two of them have the same id.
 */
final class ProcessBackend implements HttpProxy.Backend {
  private static final int PROCESSES_MAX = 32;

  private final Upstream.Command command;

  /** Least recently used first, since few clients end their sessions. */
  private final Map<String, ProcessSession> sessions = new LinkedHashMap<>(16, 0.75f, true);

  private final List<ProcessSession> statelessSessions = new ArrayList<>();

  ProcessBackend(Upstream.Command command) {
    this.command = command;
  }

  /** A server on stdio never sees the headers, so the proxy validates them instead. */
  @Override
  public @Nullable Json validateHeaders(byte[] body, McpHeaders.Lookup headers) {
    JsonSpan message;
    try {
      message = JsonSpan.of(body);
    } catch (JsonException e) {
      // The admission check reports the parse error.
      return null;
    }
    String mismatch = McpHeaders.findMismatch(message, headers);
    return mismatch == null
        ? null
        : JsonRpc.createError(message.get("id").toJson(), JsonRpc.HEADER_MISMATCH, mismatch);
  }

  @Override
  public void forwardRequest(
      ProxyResponse reply, byte[] body, JsonSpan parsed, RequestTracker tracker)
      throws IOException {
    String id = reply.exchange.getRequestHeaders().getFirst(HttpRequests.SESSION_HEADER);
    ProcessSession session = id == null ? null : findSession(id);
    String httpMethod = reply.exchange.getRequestMethod();
    if (id != null && session == null) {
      reply.sendError(404, "unknown session " + JsonException.quoteExcerpt(id));
    } else if (httpMethod.equals("POST") && body.length > 0) {
      handlePost(reply, body, parsed, session, new ProcessSession.ResponseQueue(parsed, tracker));
    } else if (httpMethod.equals("GET") && session != null) {
      handleGet(reply, session, new ProcessSession.ResponseQueue(parsed, tracker));
    } else if (httpMethod.equals("DELETE") && session != null) {
      endSession(session);
      reply.sendJson(200, new byte[0]);
    } else {
      reply.sendError(405, "expected POST with a message, or GET or DELETE with a session id");
    }
  }

  private synchronized @Nullable ProcessSession findSession(String id) {
    sessions.values().removeIf(session -> session.process.getExitFuture().isDone());
    return sessions.get(id);
  }

  private synchronized void endSession(ProcessSession session) {
    sessions.values().remove(session);
    session.process.closeInput();
    CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS).execute(session.process::stop);
  }

  private synchronized ProcessSession startSession(ProxyResponse reply) throws IOException {
    if (sessions.size() == PROCESSES_MAX) {
      endSession(sessions.values().iterator().next());
    }
    var session = new ProcessSession(command);
    String id = UUID.randomUUID().toString();
    sessions.put(id, session);
    reply.exchange.getResponseHeaders().set(HttpRequests.SESSION_HEADER, id);
    return session;
  }

  private synchronized @Nullable ProcessSession acquireStatelessSession(
      ProcessSession.ResponseQueue queue) throws IOException {
    statelessSessions.removeIf(session -> session.process.getExitFuture().isDone());
    for (int i = 0; i < PROCESSES_MAX; i++) {
      if (i == statelessSessions.size()) {
        statelessSessions.add(new ProcessSession(command));
      }
      if (statelessSessions.get(i).tryRegister(queue)) {
        return statelessSessions.get(i);
      }
    }
    return null;
  }

  private void handlePost(
      ProxyResponse reply,
      byte[] body,
      JsonSpan parsed,
      @Nullable ProcessSession existingSession,
      ProcessSession.ResponseQueue queue)
      throws IOException {
    ProcessSession session;
    try {
      session =
          existingSession == null && JsonRpc.getMethod(parsed).equals("initialize")
              ? startSession(reply)
              : existingSession;
      session =
          session == null
              ? acquireStatelessSession(queue)
              : session.tryRegister(queue) ? session : null;
    } catch (IOException e) {
      reply.sendError(502, "the server did not start: " + e.getMessage());
      return;
    }
    if (session == null) {
      reply.sendError(409, "a request with this id is still open");
      return;
    }
    try {
      boolean expectsResponse = session.hasPendingRequests(queue);
      session.sendMessage(SseReader.toSingleLine(body), parsed, queue);
      if (JsonRpc.getMethod(parsed).equals("notifications/cancelled")) {
        session.cancelRequest(parsed.get("params").get("requestId"));
      }
      if (expectsResponse && JsonRpc.getProtocolVersion(parsed) != null) {
        respondStatelessly(reply, queue);
      } else if (expectsResponse) {
        streamMessages(reply, null, queue);
      } else {
        reply.sendJson(202, new byte[0]);
      }
    } finally {
      queue.close();
      if (!session.hasPendingRequests(queue)) {
        session.unregisterQueue(queue);
      } else if (JsonRpc.getProtocolVersion(parsed) != null) {
        JsonObject cancel =
            Json.newObject()
                .put("jsonrpc", "2.0")
                .put("method", "notifications/cancelled")
                .put("params", Json.newObject().put("requestId", parsed.get("id").toJson()))
                .build();
        session.sendMessage(JsonRpc.encodeLine(cancel), JsonSpan.of(cancel), queue);
        session.unregisterQueue(queue);
      }
    }
  }

  /**
   * A response that is the first message and arrives within two seconds is sent as plain JSON, so
   * that an error has its HTTP status.
   */
  private static void respondStatelessly(ProxyResponse reply, ProcessSession.ResponseQueue queue)
      throws IOException {
    byte[] firstMessage = pollMessage(queue, Duration.ofSeconds(2));
    JsonSpan response =
        firstMessage == null || firstMessage.length == 0 ? null : JsonSpan.of(firstMessage);
    if (firstMessage != null && response == null) {
      reply.sendError(502, "the server sent no response");
    } else if (firstMessage != null && response != null && JsonRpc.isResponse(response)) {
      reply.sendJson(JsonRpc.getHttpStatus(response, true), firstMessage);
    } else {
      streamMessages(reply, firstMessage, queue);
    }
  }

  private static void handleGet(
      ProxyResponse reply, ProcessSession session, ProcessSession.ResponseQueue queue)
      throws IOException {
    session.startListening(queue);
    try {
      streamMessages(reply, null, queue);
    } finally {
      session.stopListening(queue);
    }
  }

  private static void streamMessages(
      ProxyResponse reply, byte @Nullable [] firstMessage, ProcessSession.ResponseQueue queue)
      throws IOException {
    try (SseWriter writer = reply.openEventStream(200, queue)) {
      for (byte[] line = firstMessage;
          line == null || line.length > 0;
          line = pollMessage(queue, Duration.ofDays(1))) {
        if (line != null) {
          writer.writeMessage(line);
        }
      }
    }
  }

  private static byte @Nullable [] pollMessage(ProcessSession.ResponseQueue queue, Duration timeout)
      throws InterruptedIOException {
    try {
      return queue.lines.poll(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw new InterruptedIOException("the proxy is stopping");
    }
  }

  @Override
  public synchronized void close() {
    Stream.concat(sessions.values().stream(), statelessSessions.stream())
        .parallel()
        .forEach(session -> session.process.stop());
  }
}
