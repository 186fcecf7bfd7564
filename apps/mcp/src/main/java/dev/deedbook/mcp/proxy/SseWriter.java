package dev.deedbook.mcp.proxy;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.sun.net.httpserver.HttpExchange;
import dev.deedbook.json.JsonWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Sends server-sent events to a client. A disconnect can mean cancellation and is detected only by
 * a failed write, so an idle stream gets a periodic comment. Thread-safe.
 */
final class SseWriter implements Closeable {
  private static final Duration PROBE_INTERVAL = Duration.ofSeconds(2);
  private static final byte[] COMMENT = ":\n".getBytes(US_ASCII);

  private final OutputStream out;
  private Closeable source;
  private boolean hasWrittenSinceProbe;
  private boolean insideLine;
  private boolean closed;
  private boolean isDisconnected;

  /** Starts the response. {@code source} is closed if the client disconnects. */
  SseWriter(HttpExchange exchange, int status, Closeable source) throws IOException {
    exchange.sendResponseHeaders(status, 0);
    out = exchange.getResponseBody();
    out.flush();
    this.source = source;
    scheduleProbe();
  }

  /** Replaces the source that is closed when the client disconnects. */
  synchronized void replaceSource(Closeable newSource) {
    source = newSource;
    if (isDisconnected) {
      closeSource();
    }
  }

  private void closeSource() {
    try {
      source.close();
    } catch (IOException e) {
      // The client is already disconnected, so the failure cannot be reported.
    }
  }

  private void scheduleProbe() {
    CompletableFuture.delayedExecutor(
            PROBE_INTERVAL.toMillis(), TimeUnit.MILLISECONDS, Thread::startVirtualThread)
        .execute(this::probeClient);
  }

  private synchronized void probeClient() {
    try {
      if (!closed && !hasWrittenSinceProbe && !insideLine) {
        write(COMMENT);
      }
      hasWrittenSinceProbe = false;
      if (!closed) {
        scheduleProbe();
      }
    } catch (IOException e) {
      isDisconnected = true;
      closeSource();
    }
  }

  synchronized void write(byte[] bytes) throws IOException {
    hasWrittenSinceProbe = true;
    insideLine = bytes[bytes.length - 1] != '\n';
    out.write(bytes);
    out.flush();
  }

  void writeMessage(byte[] json) throws IOException {
    write(
        new JsonWriter()
            .writeAscii("event: message\ndata: ")
            .writeRaw(SseReader.toSingleLine(json))
            .writeAscii('\n')
            .toBytes());
  }

  /** A stream that forwards a line that is too long to buffer. */
  OutputStream openLineStream() {
    return new OutputStream() {
      @Override
      public void write(int b) throws IOException {
        write(new byte[] {(byte) b});
      }

      @Override
      public void write(byte[] bytes) throws IOException {
        SseWriter.this.write(bytes);
      }
    };
  }

  @Override
  public synchronized void close() {
    closed = true;
  }
}
