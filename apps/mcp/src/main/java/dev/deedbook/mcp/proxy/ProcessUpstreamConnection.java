package dev.deedbook.mcp.proxy;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.mcp.JsonRpc;
import dev.deedbook.stream.MessageLineReader;
import dev.deedbook.stream.Subprocesses;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** A server that is a child process. It inherits standard error. */
final class ProcessUpstreamConnection implements UpstreamConnection {
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(2);
  private static final Duration IDLE_POLL_INTERVAL = Duration.ofMillis(500);
  private static final Set<ProcessUpstreamConnection> RUNNING = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> RUNNING.parallelStream().forEach(ProcessUpstreamConnection::stop)));
  }

  private final Process process;
  private final CompletableFuture<Integer> exitFuture = new CompletableFuture<>();

  /** Counts the starts and ends of reads, so it is odd during one. */
  private final AtomicLong readTransitionCount = new AtomicLong();

  ProcessUpstreamConnection(Upstream.Command command, Listener listener) throws IOException {
    process =
        Subprocesses.createBuilder(
                command.commandLine(), command.workingDirectory(), command.environment())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    RUNNING.add(this);
    Thread.ofPlatform().daemon().start(() -> forwardOutput(listener));
    Thread.ofPlatform().daemon().start(this::completeWhenOutputIsIdle);
  }

  /**
   * Completes once the server has exited and a read blocks, since a child of the server can keep
   * its output open.
   */
  private void completeWhenOutputIsIdle() {
    try {
      int exitCode = process.waitFor();
      for (long previousCount = -1; !exitFuture.isDone(); Thread.sleep(IDLE_POLL_INTERVAL)) {
        long currentCount = readTransitionCount.get();
        if (currentCount == previousCount && currentCount % 2 == 1) {
          completeExit(exitCode);
        }
        previousCount = currentCount;
      }
    } catch (InterruptedException e) {
      // The reader thread still completes the future at the end of the output.
    }
  }

  private void completeExit(int exitCode) {
    RUNNING.remove(this);
    exitFuture.complete(exitCode);
  }

  private InputStream openOutput() {
    return new FilterInputStream(process.getInputStream()) {
      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        readTransitionCount.incrementAndGet();
        try {
          return super.read(buffer, offset, length);
        } finally {
          readTransitionCount.incrementAndGet();
        }
      }
    };
  }

  private void forwardOutput(Listener listener) {
    try {
      var lines = new MessageLineReader(openOutput(), JsonRpc.RESPONSE_BYTES_MAX);
      for (byte[] line = lines.readLine(listener::openOverflowStream);
          line != null;
          line = lines.readLine(listener::openOverflowStream)) {
        listener.onMessage(line);
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      // The server's messages can no longer be delivered.
      stop();
    }
    completeExit(process.onExit().join().exitValue());
  }

  @Override
  public void sendMessage(byte[] line, JsonSpan parsed) throws IOException {
    synchronized (this) {
      process.getOutputStream().write(line);
      process.getOutputStream().flush();
    }
  }

  @Override
  public void closeInput() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      // The process has already exited.
    }
  }

  void stop() {
    Subprocesses.terminateProcessTree(process, STOP_TIMEOUT);
  }

  @Override
  public CompletableFuture<Integer> getExitFuture() {
    return exitFuture;
  }
}
