package dev.deedbook.postgres;

import static java.util.Objects.requireNonNull;

import dev.deedbook.store.DurableFiles;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/**
 * A byte stream, stored as rows that are keyed by their end offset.
 *
 * @param stream 0 for the entries, positive for content, and negative for a quarantined tail
 */
record ChunkedStream(long ledgerId, int stream, long length) {
  /** Small enough that reading one line fetches little else. */
  private static final int CHUNK_BYTES_MAX = 16 << 10;

  private static final int ROUND_TRIP_BYTES_MAX = 1 << 20;

  /** Bounds one DELETE statement so that it finishes within the read timeout. */
  private static final long DELETE_BYTES_MAX = 64 << 20;

  /** Provides a connection for one fetch. */
  interface ConnectionProvider {
    List<Chunk> withConnection(ConnectionPool.ConnectionCallback<List<Chunk>> fetch)
        throws IOException;
  }

  /** One row. */
  static final class Chunk {
    private final long endOffset;
    private final byte[] bytes;

    private Chunk(long end, byte[] bytes) {
      this.endOffset = end;
      this.bytes = bytes;
    }
  }

  ChunkedStream append(PooledConnection connection, byte[] bytes, int from, int to)
      throws IOException {
    for (int batchStart = from;
        batchStart < to;
        batchStart += Math.min(ROUND_TRIP_BYTES_MAX, to - batchStart)) {
      var chunks =
          new byte[Math.ceilDiv(Math.min(ROUND_TRIP_BYTES_MAX, to - batchStart), CHUNK_BYTES_MAX)]
              [];
      var endOffsets = new long[chunks.length];
      for (int i = 0; i < chunks.length; i++) {
        int start = batchStart + i * CHUNK_BYTES_MAX;
        chunks[i] = Arrays.copyOfRange(bytes, start, start + Math.min(CHUNK_BYTES_MAX, to - start));
        endOffsets[i] = length + (start - from) + chunks[i].length;
      }
      connection.execute(
          "INSERT INTO deedbook.chunks SELECT ?, ?, * FROM unnest(?::bigint[], ?::bytea[])",
          ledgerId,
          stream,
          endOffsets,
          chunks);
    }
    return new ChunkedStream(ledgerId, stream, length + (to - from));
  }

  ChunkedStream append(PooledConnection connection, DurableFiles.ContentWriter contents)
      throws IOException {
    var extendedStream = new AtomicReference<>(this);
    try (var out =
        new BufferedOutputStream(
            new OutputStream() {
              @Override
              public void write(int singleByte) throws IOException {
                write(new byte[] {(byte) singleByte});
              }

              @Override
              public void write(byte[] bytes, int from, int count) throws IOException {
                extendedStream.set(
                    requireNonNull(extendedStream.get())
                        .append(connection, bytes, from, from + count));
              }
            },
            ROUND_TRIP_BYTES_MAX)) {
      contents.writeTo(out);
    }
    return requireNonNull(extendedStream.get());
  }

  ChunkedStream truncate(PooledConnection connection, long newLength) throws IOException {
    connection.execute(
        "UPDATE deedbook.chunks SET bytes = substr(bytes, 1, (length(bytes) - (end_offset - ?))::integer), end_offset = ?"
            + " WHERE ledger = ? AND stream = ? AND end_offset > ? AND end_offset <= ? AND end_offset - length(bytes) < ?",
        newLength,
        newLength,
        ledgerId,
        stream,
        newLength,
        newLength + CHUNK_BYTES_MAX,
        newLength);
    for (long from = newLength; from < length; from += DELETE_BYTES_MAX) {
      connection.execute(
          "DELETE FROM deedbook.chunks WHERE ledger = ? AND stream = ? AND end_offset > ? AND end_offset <= ?",
          ledgerId,
          stream,
          from,
          from + DELETE_BYTES_MAX);
    }
    return new ChunkedStream(ledgerId, stream, newLength);
  }

  /**
   * Opens the stream at {@code offset}. It ends at the first missing row, like a truncated file.
   */
  InputStream open(ConnectionProvider connectionProvider, long offset) {
    return new ChunkInputStream(connectionProvider, offset);
  }

  /** Fetches rows in a window that grows with each fetch. */
  private final class ChunkInputStream extends InputStream {
    private final ConnectionProvider connectionProvider;
    private final Deque<Chunk> bufferedChunks = new ArrayDeque<>();
    private long position;
    private long windowBytes = CHUNK_BYTES_MAX;

    ChunkInputStream(ConnectionProvider connectionProvider, long position) {
      this.connectionProvider = connectionProvider;
      this.position = position;
    }

    @Override
    public int read() throws IOException {
      var singleByte = new byte[1];
      return read(singleByte, 0, 1) < 0 ? -1 : singleByte[0] & 0xff;
    }

    @Override
    public int read(byte[] buffer, int from, int requestedBytes) throws IOException {
      if (requestedBytes == 0) {
        return 0;
      }
      if (bufferedChunks.isEmpty() && position < length) {
        // Rows are keyed by end offset, which may be a full chunk past the last requested byte.
        windowBytes =
            Math.clamp((long) requestedBytes + CHUNK_BYTES_MAX, windowBytes, ROUND_TRIP_BYTES_MAX);
        fetchChunks();
      }
      Chunk chunk = bufferedChunks.peek();
      if (position >= length || chunk == null || chunk.endOffset - position > chunk.bytes.length) {
        return -1;
      }
      int count = (int) Math.min(requestedBytes, Math.min(chunk.endOffset, length) - position);
      System.arraycopy(
          chunk.bytes,
          chunk.bytes.length - (int) (chunk.endOffset - position),
          buffer,
          from,
          count);
      position += count;
      if (position == chunk.endOffset) {
        bufferedChunks.remove();
      }
      return count;
    }

    private void fetchChunks() throws IOException {
      bufferedChunks.addAll(
          connectionProvider.withConnection(connection ->
              connection.query(
                  "SELECT end_offset, bytes FROM deedbook.chunks WHERE ledger = ? AND stream = ?"
                      + " AND end_offset > ? AND end_offset <= ? ORDER BY end_offset",
                  row -> new Chunk(row.getLong(1), row.getBytes(2)),
                  ledgerId,
                  stream,
                  position,
                  position + windowBytes)));
      windowBytes = Math.min(ROUND_TRIP_BYTES_MAX, 4 * windowBytes);
    }
  }
}
