package dev.deedbook.server;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;

/**
 * The response to one request. A handler only buffers it, and {@link #send} follows once the
 * handler has released all shared resources. Not thread-safe.
 */
final class BufferedResponse implements AutoCloseable {
  /** The JDK's server keeps twice the largest write for as long as the connection lasts. */
  private static final int WRITE_BYTES = 16 << 10;

  private static final Duration PROBE_INTERVAL = Duration.ofMillis(200);

  private final HttpExchange http;
  private final ServerCapacity capacity;
  private SpillBuffer content;
  private String mediaType = ServerExchange.JSON_TYPE;
  private int status;
  private boolean isStartedEarly;
  private boolean isDisconnected;
  private long nextProbeNanos = System.nanoTime();

  BufferedResponse(HttpExchange http, ServerCapacity capacity) {
    this.http = http;
    this.capacity = capacity;
    content = new SpillBuffer(capacity.bufferPool());
  }

  /** Discards what was buffered before, and returns the buffer for the new content. */
  OutputStream reset(int newStatus, String newMediaType) throws IOException {
    content.close();
    content = new SpillBuffer(capacity.bufferPool());
    status = newStatus;
    mediaType = newMediaType;
    return content;
  }

  /** 0 if there is no response yet. */
  int getStatus() {
    return status;
  }

  /**
   * Whether the client has closed the connection. The JDK's server shows that only by a failed
   * write, so this starts a 200 response and sends white space, which may precede any JSON value.
   */
  @SuppressWarnings("try")
  boolean probeDisconnected() {
    if (isDisconnected || System.nanoTime() - nextProbeNanos < 0) {
      return isDisconnected;
    }
    nextProbeNanos = System.nanoTime() + PROBE_INTERVAL.toNanos();
    try (TransferLimiter.Transfer transfer = capacity.transfers().startTransfer(0)) {
      if (!isStartedEarly) {
        isStartedEarly = true;
        sendHeaders(200, 0);
      }
      http.getResponseBody().write(' ');
      http.getResponseBody().flush();
    } catch (IOException e) {
      isDisconnected = true;
    }
    return isDisconnected;
  }

  /**
   * If this throws, the server closes the connection, so that a client never accepts a truncated
   * response.
   */
  void send() throws IOException {
    if (isStartedEarly && status != 200) {
      throw new IOException("status " + status + " cannot follow the status 200 that was sent");
    }
    long length = http.getRequestMethod().equals("HEAD") ? 0 : content.getLength();
    try (TransferLimiter.Transfer transfer = capacity.transfers().startTransfer(length)) {
      if (!isStartedEarly) {
        sendHeaders(status, length == 0 ? -1 : length);
      }
      InputStream in = content.openStream();
      var block = new byte[(int) Math.min(length, WRITE_BYTES)];
      for (long sent = 0; sent < length; sent += block.length) {
        http.getResponseBody().write(block, 0, in.readNBytes(block, 0, block.length));
        transfer.reportProgress(length);
      }
      content.close();
      // This also waits for whatever was not read of the request's body.
      http.close();
    }
  }

  private void sendHeaders(int sentStatus, long length) throws IOException {
    Headers headers = http.getResponseHeaders();
    headers.set("Content-Type", mediaType);
    headers.set("Cache-Control", "no-store");
    headers.set("X-Content-Type-Options", "nosniff");
    if (sentStatus == 401) {
      headers.set("WWW-Authenticate", "Bearer");
    } else if (sentStatus == 503) {
      headers.set("Retry-After", "1");
    }
    http.sendResponseHeaders(sentStatus, length);
  }

  @Override
  public void close() throws IOException {
    content.close();
  }
}
