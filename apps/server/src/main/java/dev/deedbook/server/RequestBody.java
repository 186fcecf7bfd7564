package dev.deedbook.server;

import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import dev.deedbook.event.JsonValueCounter;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonReader;
import dev.deedbook.stream.GzipStream;
import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The body of one request. It is received in full before it waits for its share of memory, so a
 * slow sender holds none. Not thread-safe.
 */
final class RequestBody implements AutoCloseable {
  static final int BYTES_MAX = 32 << 20;

  /** A body up to this size needs no share of the memory budget. */
  private static final int UNRESERVED_BYTES_MAX = 64 << 10;

  private static final int UNRESERVED_VALUES_MAX = 4096;
  private static final int PREFIX_BYTES = 4096;
  private static final int READ_BYTES = 8 << 10;

  private final HttpExchange http;
  private final ServerCapacity.Slot slot;
  private final TransferLimiter transfers;
  private final ResourceBudget.Reservation byteReservation;
  private final ResourceBudget.Reservation valueReservation;

  /** The bytes as they were sent, which may be compressed. */
  private final SpillBuffer received;

  private boolean isReceived;
  private byte @Nullable [] prefix;

  RequestBody(HttpExchange http, ServerCapacity capacity, ServerCapacity.Slot slot) {
    this.http = http;
    this.slot = slot;
    transfers = capacity.transfers();
    byteReservation = capacity.bodyBytes().createReservation();
    valueReservation = capacity.bodyValues().createReservation();
    received = new SpillBuffer(capacity.bufferPool());
  }

  /** The first bytes, which identify a request that has failed. Empty if they cannot be read. */
  byte[] readPrefix() {
    try {
      if (prefix == null) {
        receiveBytes(SpillBuffer.UNPOOLED_BYTES_MAX);
        prefix = openStream().readNBytes(PREFIX_BYTES);
      }
      return prefix;
    } catch (IOException | HttpStatusException e) {
      return new byte[0];
    }
  }

  private boolean isCompressed() {
    String encoding =
        requireNonNullElse(http.getRequestHeaders().getFirst("Content-Encoding"), "identity");
    if (!encoding.equalsIgnoreCase("identity") && !encoding.equalsIgnoreCase("gzip")) {
      throw new HttpStatusException(
          415,
          "Content-Encoding must be gzip or identity, not " + JsonException.quoteExcerpt(encoding));
    }
    return encoding.equalsIgnoreCase("gzip");
  }

  private InputStream openStream() throws IOException {
    return isCompressed()
        ? new GzipStream(received.openStream(), READ_BYTES)
        : received.openStream();
  }

  /**
   * Receives the body, or at least its first {@code byteCount} bytes, unless that was done before.
   */
  private void receiveBytes(long byteCount) throws IOException {
    if (isReceived) {
      return;
    }
    isReceived = true;
    slot.release();
    try (TransferLimiter.Transfer transfer = transfers.startTransfer(0)) {
      for (int count = READ_BYTES; count == READ_BYTES && received.getLength() < byteCount; ) {
        byte[] block = readFromClient();
        count = block.length;
        received.write(block);
        transfer.reportProgress(received.getLength());
      }
    }
  }

  private byte[] readFromClient() {
    try {
      return http.getRequestBody().readNBytes(READ_BYTES);
    } catch (IOException e) {
      throw createReadError(e);
    }
  }

  private static HttpStatusException createReadError(IOException cause) {
    return new HttpStatusException(400, "the body cannot be read: " + cause.getMessage());
  }

  /** Reads the whole body. Call it only once. */
  byte[] readBytes(int bytesMax) throws IOException {
    String header = http.getRequestHeaders().getFirst("Content-Length");
    requireAtMost(header == null ? 0 : Long.parseLong(header.strip()), bytesMax);
    boolean isCompressed = isCompressed();
    receiveBytes(bytesMax + 1L);
    requireAtMost(received.getLength(), bytesMax);
    slot.acquire();
    long length = isCompressed ? measureInflatedLength(bytesMax + 1L) : received.getLength();
    requireAtMost(length, bytesMax);
    byteReservation.resize(length > UNRESERVED_BYTES_MAX ? (int) length : 0);
    var body = new byte[(int) length];
    openStream().readNBytes(body, 0, body.length);
    prefix = Arrays.copyOf(body, Math.min(body.length, PREFIX_BYTES));
    received.close();
    return body;
  }

  private long measureInflatedLength(long lengthMax) {
    try (InputStream in = openStream()) {
      return in.skip(lengthMax);
    } catch (IOException e) {
      throw createReadError(e);
    }
  }

  private static void requireAtMost(long length, int bytesMax) {
    if (length > bytesMax) {
      throw new HttpStatusException(413, "the body exceeds the limit of " + bytesMax + " bytes");
    }
  }

  /** Reads a JSON body, and reserves memory for its parsed values. */
  byte[] readJsonBytes() throws IOException {
    byte[] body = readBytes(BYTES_MAX);
    int count = JsonValueCounter.estimateValueCount(body);
    if (count > JsonValueCounter.VALUES_MAX) {
      throw new HttpStatusException(
          413,
          "the body exceeds the limit of "
              + JsonValueCounter.VALUES_MAX
              + " JSON values: it has "
              + count);
    }
    valueReservation.resize(count > UNRESERVED_VALUES_MAX ? count : 0);
    return body;
  }

  JsonObject readObject() throws IOException {
    return createJsonReader().readDocument().asObject();
  }

  /**
   * An object that may contain unpaired surrogates and duplicate member names, as captured text
   * does.
   */
  JsonObject readLenientObject() throws IOException {
    return createJsonReader().withTolerantDialect().readDocument().asObject();
  }

  private JsonReader createJsonReader() throws IOException {
    byte[] body = readJsonBytes();
    return new JsonReader(body, TextFiles.getBomLength(body), body.length);
  }

  @Override
  public void close() throws IOException {
    byteReservation.close();
    valueReservation.close();
    received.close();
  }
}
