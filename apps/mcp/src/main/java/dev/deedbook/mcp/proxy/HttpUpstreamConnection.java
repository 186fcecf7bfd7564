package dev.deedbook.mcp.proxy;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.mcp.JsonRpc;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** The connection to an HTTP server for a stdio client. It acts as that client's HTTP transport. */
final class HttpUpstreamConnection implements UpstreamConnection {
  private final Listener listener;
  private final EndpointClient client;
  private final ExecutorService requestExecutor =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());
  private final Map<String, PostTask> cancellableTasks = ProxyContext.createBoundedMap();
  private final CompletableFuture<Integer> exitFuture = new CompletableFuture<>();

  HttpUpstreamConnection(Upstream.Endpoint endpoint, Listener listener) {
    client = new EndpointClient(endpoint, Thread::sleep);
    this.listener = listener;
  }

  /**
   * Sends requests concurrently. The handshake and all other messages are sent before this returns,
   * to keep their order.
   */
  @Override
  public void sendMessage(byte[] line, JsonSpan message) {
    String method = JsonRpc.getMethod(message);
    PostTask cancelled =
        method.equals("notifications/cancelled")
            ? cancellableTasks.get(JsonRpc.toIdKey(message.get("params").get("requestId")))
            : null;

    var task = new PostTask(line, message);
    if (cancelled != null) {
      // In the stateless revision, closing the stream is the cancellation. In the handshake
      // revisions, a server may keep it open indefinitely.
      if (JsonRpc.getProtocolVersion(cancelled.message) == null) {
        task.run();
      }
      cancelled.cancel();
    } else if (message.isArray()) {
      requestExecutor.execute(task);
    } else if (JsonRpc.isRequest(message) && !method.equals("initialize")) {
      cancellableTasks.put(JsonRpc.toIdKey(message.get("id")), task);
      if (method.equals("subscriptions/listen")) {
        Thread.ofPlatform().daemon().start(task);
      } else {
        requestExecutor.execute(task);
      }
    } else {
      task.run();
    }
    if (method.equals("notifications/initialized")) {
      client.startListening(listener::onMessage);
    }
  }

  /**
   * One message in flight. A cancellation interrupts its thread, but never during a delivery: an
   * interrupt there would close the ledger's files.
   */
  private final class PostTask implements Runnable {
    private final byte[] line;
    private final JsonSpan message;
    private @Nullable Thread thread;
    private boolean cancelled;

    PostTask(byte[] line, JsonSpan message) {
      this.line = line;
      this.message = message;
    }

    @Override
    public void run() {
      try {
        if (bindThread(Thread.currentThread())) {
          reportFailures(client.postMessage(line, message, this::deliverMessage));
        }
      } catch (IOException e) {
        // The client has disconnected.
      } finally {
        bindThread(null);
        cancellableTasks.remove(JsonRpc.toIdKey(message.get("id")), this);
      }
    }

    private synchronized boolean bindThread(@Nullable Thread current) {
      thread = current;
      return !cancelled;
    }

    synchronized void cancel() {
      cancelled = true;
      if (thread != null) {
        thread.interrupt();
      }
    }

    private synchronized void deliverMessage(byte[] response) throws IOException {
      if (!cancelled) {
        listener.onMessage(response);
      }
    }

    private synchronized void reportFailures(EndpointClient.Unanswered unanswered)
        throws IOException {
      for (JsonSpan request : cancelled ? List.<JsonSpan>of() : unanswered.requests()) {
        listener.onRequestFailed(request, unanswered.cause());
      }
    }
  }

  @Override
  public void closeInput() {
    requestExecutor.close();
    client.close();
    exitFuture.complete(0);
  }

  @Override
  public CompletableFuture<Integer> getExitFuture() {
    return exitFuture;
  }
}
