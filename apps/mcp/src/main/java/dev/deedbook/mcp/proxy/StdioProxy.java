package dev.deedbook.mcp.proxy;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.mcp.JsonRpc;
import dev.deedbook.stream.MessageLineReader;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/** A proxy for one client on standard input and output. */
public final class StdioProxy {
  private final ProxyContext context;
  private final RequestTracker tracker;
  private final OutputStream out;
  private final ReentrantLock outLock = new ReentrantLock();
  private final Map<MessageAdmission, CompletableFuture<Void>> pendingApprovals =
      new ConcurrentHashMap<>();

  public StdioProxy(ProxyContext context, OutputStream out) {
    this.context = context;
    this.out = out;
    tracker = new RequestTracker(context);
  }

  /** Forwards messages in both directions until the server exits, and returns its exit code. */
  public int run(InputStream in, Upstream upstream) throws IOException {
    UpstreamConnection server =
        switch (upstream) {
          case Upstream.Command command ->
              new ProcessUpstreamConnection(command, new ClientForwarder());
          case Upstream.Endpoint endpoint ->
              new HttpUpstreamConnection(endpoint, new ClientForwarder());
        };
    Thread.ofPlatform().daemon().start(() -> forwardInput(in, server));
    int exitCode = server.getExitFuture().join();
    abandonPendingApprovals();
    return exitCode;
  }

  /**
   * A call must not run on an approval that arrives after its client or its server has
   * disconnected.
   */
  private void abandonPendingApprovals() {
    pendingApprovals.keySet().forEach(MessageAdmission::abandonApprovals);
    pendingApprovals.values().forEach(CompletableFuture::join);
  }

  private void forwardAfterApproval(
      byte[] line, MessageAdmission admission, UpstreamConnection server) {
    var completion = new CompletableFuture<Void>();
    pendingApprovals.put(admission, completion);
    Thread.ofPlatform()
        .daemon()
        .start(() -> {
          try {
            forwardOrReject(line, admission, server);
          } finally {
            pendingApprovals.remove(admission);
            completion.complete(null);
          }
        });
  }

  private void forwardInput(InputStream in, UpstreamConnection server) {
    MessageLineReader.OverflowSink overflowHandler =
        () -> {
          write(
              JsonRpc.encodeLine(
                  JsonRpc.createError(
                      Json.NULL, JsonRpc.INVALID_REQUEST, JsonRpc.MESSAGE_TOO_LONG)));
          return OutputStream.nullOutputStream();
        };
    try {
      var lines = new MessageLineReader(in, JsonRpc.MESSAGE_BYTES_MAX);
      for (byte[] next = lines.readLine(overflowHandler);
          next != null;
          next = lines.readLine(overflowHandler)) {
        byte[] line = replaceCarriageReturns(next);
        MessageAdmission admission =
            JsonRpc.isBlank(line) ? null : tracker.admitClientMessage(line);
        if (admission != null && admission.isAwaitingApproval()) {
          forwardAfterApproval(line, admission, server);
        } else if (admission != null) {
          forwardOrReject(line, admission, server);
        }
      }
    } catch (IOException e) {
      context.logMessage("cannot read from the client: " + e.getMessage());
    } finally {
      abandonPendingApprovals();
      server.closeInput();
    }
  }

  /** Some servers end a line at a carriage return, and could find a second message in this one. */
  private static byte[] replaceCarriageReturns(byte[] line) {
    for (int i = 0; i < line.length - 2; i++) {
      line[i] = line[i] == '\r' ? (byte) '\t' : line[i];
    }
    return line;
  }

  private void forwardOrReject(byte[] line, MessageAdmission admission, UpstreamConnection server) {
    Json rejection = admission.awaitRejection();
    try {
      if (rejection == null) {
        server.sendMessage(line, admission.getBody());
      } else if (!rejection.isNull()) {
        write(JsonRpc.encodeLine(rejection));
      }
    } catch (IOException e) {
      context.logMessage("a message was not delivered: " + e.getMessage());
    }
  }

  private void write(byte[] line) throws IOException {
    outLock.lock();
    try {
      out.write(line);
      out.flush();
    } finally {
      outLock.unlock();
    }
  }

  private final class ClientForwarder implements UpstreamConnection.Listener {
    @Override
    public void onMessage(byte[] line) throws IOException {
      tracker.collectOutcomes(line).recordAfter(() -> write(line));
    }

    @Override
    @SuppressWarnings("LockNotBeforeTry") // Released by close.
    public OutputStream openOverflowStream() {
      context.logMessage("a response is too long to record, so its call stays open");
      outLock.lock();
      return new BufferedOutputStream(out) {
        @Override
        public void close() throws IOException {
          try {
            flush();
          } finally {
            outLock.unlock();
          }
        }
      };
    }

    @Override
    public void onRequestFailed(JsonSpan request, String cause) throws IOException {
      tracker.abandonRequest(request.get("id"));
      write(
          JsonRpc.encodeLine(
              JsonRpc.createError(request.get("id").toJson(), JsonRpc.INTERNAL_ERROR, cause)));
    }
  }
}
