package dev.deedbook.mcp.proxy;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.mcp.JsonRpc;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * One server process behind HTTP. Routes each of its messages to an open HTTP response.
 * Thread-safe.
 */
final class ProcessSession implements UpstreamConnection.Listener {
  private static final int BACKLOG_MAX = 1000;
  private static final String SERVER_EXITED = "The server exited before it responded.";

  /** The messages for one HTTP response. An empty message ends the response. */
  static final class ResponseQueue implements Closeable {
    final BlockingQueue<byte[]> lines = new LinkedBlockingQueue<>();
    private final RequestTracker tracker;
    private final Map<String, Json> pendingIds = new HashMap<>();
    private final Set<String> progressTokens = new HashSet<>();
    private volatile boolean closed;

    ResponseQueue(JsonSpan body, RequestTracker tracker) {
      this.tracker = tracker;
      for (JsonSpan message : JsonRpc.listMessages(body)) {
        JsonSpan token = message.get("params").get("_meta").get("progressToken");
        if (JsonRpc.isRequest(message)) {
          pendingIds.put(JsonRpc.toIdKey(message.get("id")), message.get("id").toJson());
        }
        if (JsonRpc.isRequest(message) && !token.isNull()) {
          progressTokens.add(JsonRpc.toIdKey(token));
        }
      }
    }

    /** Whether a client is still reading this queue. */
    private boolean hasReader() {
      return !closed && !pendingIds.isEmpty();
    }

    /**
     * Sends an error for each pending request, since a client keeps waiting if the stream only
     * ends. The outcomes of the calls stay unknown.
     */
    private void abort(String reason) {
      if (!closed) {
        pendingIds
            .values()
            .forEach(id ->
                lines.add(
                    JsonRpc.encodeLine(JsonRpc.createError(id, JsonRpc.INTERNAL_ERROR, reason))));
      }
      close();
    }

    @Override
    public void close() {
      closed = true;
      lines.add(new byte[0]);
    }
  }

  final ProcessUpstreamConnection process;
  private final List<ResponseQueue> postQueues = new ArrayList<>();
  private final Deque<byte[]> backlog = new ArrayDeque<>();
  private @Nullable ResponseQueue standaloneQueue;

  ProcessSession(Upstream.Command command) throws IOException {
    process = new ProcessUpstreamConnection(command, this);
    var _ = process.getExitFuture().thenRun(this::closeQueues);
  }

  private synchronized void closeQueues() {
    postQueues.forEach(queue -> queue.abort(SERVER_EXITED));
    Optional.ofNullable(standaloneQueue).ifPresent(ResponseQueue::close);
  }

  /** Registers a request, unless a pending one has the same id or progress token. */
  synchronized boolean tryRegister(ResponseQueue queue) {
    for (ResponseQueue other : postQueues) {
      if (!Collections.disjoint(other.pendingIds.keySet(), queue.pendingIds.keySet())
          || !Collections.disjoint(other.progressTokens, queue.progressTokens)) {
        return false;
      }
    }
    postQueues.add(queue);
    if (process.getExitFuture().isDone()) {
      queue.abort(SERVER_EXITED);
    }
    return true;
  }

  /** Sends a registered request, or aborts its response if the server no longer reads its input. */
  void sendMessage(byte[] line, JsonSpan parsed, ResponseQueue queue) {
    try {
      process.sendMessage(line, parsed);
    } catch (IOException e) {
      synchronized (this) {
        queue.abort(SERVER_EXITED);
      }
    }
  }

  /** Opens the stream for server-initiated messages. */
  synchronized void startListening(ResponseQueue queue) {
    Optional.ofNullable(standaloneQueue).ifPresent(ResponseQueue::close);
    standaloneQueue = queue;
    queue.lines.addAll(backlog);
    backlog.clear();
  }

  synchronized void stopListening(ResponseQueue queue) {
    standaloneQueue = queue.equals(standaloneQueue) ? null : standaloneQueue;
  }

  synchronized boolean hasPendingRequests(ResponseQueue queue) {
    return !queue.pendingIds.isEmpty();
  }

  synchronized void unregisterQueue(ResponseQueue queue) {
    postQueues.remove(queue);
  }

  /** Ends the response to a request that its client has cancelled. */
  synchronized void cancelRequest(JsonSpan id) {
    postQueues.stream()
        .filter(queue -> queue.pendingIds.keySet().equals(Set.of(JsonRpc.toIdKey(id))))
        .forEach(ResponseQueue::close);
  }

  @Override
  public void onMessage(byte[] line) throws IOException {
    try {
      JsonSpan body = JsonSpan.of(line);
      for (JsonSpan message : JsonRpc.listMessages(body)) {
        routeMessage(body.isArray() ? message.toBytes() : line, message);
      }
    } catch (JsonException e) {
      // Output that is not JSON-RPC cannot be sent over HTTP.
    }
  }

  private synchronized void routeMessage(byte[] line, JsonSpan message) throws IOException {
    JsonSpan params = message.get("params");
    String request =
        JsonRpc.toIdKey(
            JsonRpc.isResponse(message)
                ? message.get("id")
                : params.get("_meta").get(JsonRpc.META_PREFIX + "subscriptionId"));
    String token = JsonRpc.toIdKey(params.get("progressToken"));
    ResponseQueue queue =
        postQueues.stream()
            .filter(
                post -> post.pendingIds.containsKey(request) || post.progressTokens.contains(token))
            .findFirst()
            .orElse(null);
    if (queue == null && !JsonRpc.isResponse(message)) {
      // On stdio, a log message or a server request does not identify the request that caused it.
      boolean belongsToRequest =
          JsonRpc.isRequest(message) || JsonRpc.getMethod(message).equals("notifications/message");
      queue =
          postQueues.reversed().stream()
              .filter(post -> belongsToRequest && post.hasReader())
              .findFirst()
              .orElse(standaloneQueue);
      if (queue == null && backlog.size() < BACKLOG_MAX) {
        backlog.add(line);
      }
    }
    if (queue != null) {
      ResponseQueue targetQueue = queue;
      targetQueue
          .tracker
          .collectOutcomes(line)
          .recordAfter(() ->
              deliverMessage(line, JsonRpc.isResponse(message) ? request : null, targetQueue));
    }
  }

  private void deliverMessage(
      byte[] line, @Nullable String completedRequestKey, ResponseQueue queue) {
    queue.lines.add(line);
    if (queue.pendingIds.remove(completedRequestKey) != null && queue.pendingIds.isEmpty()) {
      postQueues.remove(queue);
      queue.close();
    }
  }

  @Override
  public synchronized OutputStream openOverflowStream() {
    // The request id of the oversized response is unknown, so every pending request is aborted.
    postQueues.forEach(queue ->
        queue.abort(
            "The server's response is too long: Deedbook forwards at most "
                + (JsonRpc.RESPONSE_BYTES_MAX >> 20)
                + " MiB."));
    return OutputStream.nullOutputStream();
  }
}
