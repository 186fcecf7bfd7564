package dev.deedbook.stream;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads newline-delimited messages, returning each as soon as it is complete. Unlike {@link
 * LineBlockReader}, it never blocks to read ahead. Not thread-safe.
 */
public final class MessageLineReader {
  private final InputStream in;
  private final int lineBytesMax;
  private final byte[] buffer = new byte[1 << 16];
  private int position;
  private int limit;

  public MessageLineReader(InputStream in, int lineBytesMax) {
    this.in = in;
    this.lineBytesMax = lineBytesMax;
  }

  /** Receives the bytes of a line that exceeds {@code lineBytesMax}, as they arrive. */
  public interface OverflowSink {
    /** Opens the destination stream, which is closed at the end of the line. */
    OutputStream open() throws IOException;
  }

  /**
   * The next line that is within the limit, with its terminator if it has one. Null at the end of
   * the input.
   */
  public byte @Nullable [] readLine(OverflowSink overflow) throws IOException {
    var chunks = new ArrayList<byte[]>();
    int length = 0;
    for (byte[] chunk = readChunk(); chunk != null; chunk = readChunk()) {
      chunks.add(chunk);
      length += chunk.length;
      if (length > lineBytesMax) {
        writeOverflow(chunks, overflow);
        length = 0;
      } else if (endsLine(chunk)) {
        break;
      }
    }
    var line = ByteBuffer.allocate(length);
    chunks.forEach(line::put);
    return length == 0 ? null : line.array();
  }

  private void writeOverflow(List<byte[]> chunks, OverflowSink overflow) throws IOException {
    try (OutputStream out = overflow.open()) {
      for (byte[] chunk : chunks) {
        out.write(chunk);
      }
      byte[] chunk = chunks.getLast();
      chunks.clear();
      while (!endsLine(chunk) && (chunk = readChunk()) != null) {
        out.write(chunk);
      }
    }
  }

  private static boolean endsLine(byte[] chunk) {
    return chunk[chunk.length - 1] == '\n';
  }

  /** Returns the buffered bytes of the current line, or null at the end of the input. */
  private byte @Nullable [] readChunk() throws IOException {
    if (position == limit) {
      position = 0;
      limit = Math.max(0, in.read(buffer));
    }
    int start = position;
    while (position < limit && buffer[position++] != '\n') {
      // Only the position matters.
    }
    return start == position ? null : Arrays.copyOfRange(buffer, start, position);
  }
}
