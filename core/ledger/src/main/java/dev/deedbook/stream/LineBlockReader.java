package dev.deedbook.stream;

import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits a stream into blocks of complete lines. Lines end in LF or CRLF, the last may be
 * unterminated, and a byte order mark may come first.
 */
public final class LineBlockReader implements OrderedPipeline.Input<LineBlockReader.Block> {
  public static final int INITIAL_BLOCK_BYTES = 8 << 10;
  public static final int BLOCK_BYTES = 256 << 10;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long LOW_BIT_OF_EACH_BYTE = 0x0101010101010101L;

  private final InputStream in;
  private final int lineBytesMax;
  private long offset;
  private byte[] pendingBytes = new byte[0];
  private int blockBytes = INITIAL_BLOCK_BYTES;
  private boolean isSkippingOversizedLine;

  /** Reads a stream that starts at {@code offset} in its file. */
  public LineBlockReader(InputStream in, long offset, int lineBytesMax) {
    this.in = in;
    this.offset = offset;
    this.lineBytesMax = lineBytesMax;
  }

  /**
   * One line, without its terminator. Its bytes are shared with its block.
   *
   * @param offset where it starts in the file
   * @param end where the next line starts in the file
   * @param tooLong whether it exceeds the length limit, in which case its bytes were discarded
   * @param count the number of lines that it represents: more than 1 only for a run of blank lines
   */
  @SuppressWarnings("ArrayRecordComponent") // A view, never compared.
  public record Line(
      byte[] bytes, int from, int to, long offset, long end, boolean tooLong, int count) {
    public Line(byte[] bytes, int from, int to, long offset, long end, boolean tooLong) {
      this(bytes, from, to, offset, end, tooLong, 1);
    }

    /** A line that did not come from a file. */
    public static Line of(String text) {
      byte[] bytes = JsonWriter.encodeUtf8(text);
      return new Line(bytes, 0, bytes.length, 0, bytes.length, false);
    }

    public JsonReader createReader() {
      return new JsonReader(bytes, from, to);
    }

    /** False for a last line that no line feed follows. */
    public boolean hasTerminator() {
      return end - offset > to - from;
    }

    public boolean isBlank() {
      return !tooLong && createReader().peek() < 0;
    }
  }

  /** A sequence of complete lines. */
  public static final class Block implements OrderedPipeline.Chunk {
    private final byte[] bytes;
    private final int length;
    private final long offset;
    private final boolean tooLong;

    private Block(byte[] bytes, int length, long offset, boolean tooLong) {
      this.bytes = bytes;
      this.length = length;
      this.offset = offset;
      this.tooLong = tooLong;
    }

    @Override
    public int byteCount() {
      return length;
    }

    /** Where the next block starts in the file. */
    public long getEndOffset() {
      return offset + length;
    }

    /** A run of blank lines is one element, so that padding costs no object for each byte. */
    public List<Line> splitLines() {
      var lines = new ArrayList<Line>();
      for (Line line = findLineAt(offset);
          line != null;
          line = tooLong ? null : findLineAt(lines.getLast().end)) {
        lines.add(
            !tooLong && bytes[line.from] <= ' ' && line.isBlank() ? extendBlankRun(line) : line);
      }
      return lines;
    }

    private Line extendBlankRun(Line first) {
      int to = first.to;
      int count = 1;
      for (int index = to + 1; index < length; index++) {
        byte next = bytes[index];
        if (next == '\n') {
          to = index;
          count++;
        } else if (next != ' ' && next != '\r' && next != '\t') {
          break;
        }
      }
      return new Line(
          bytes, first.from, to, first.offset, offset + Math.min(to + 1, length), false, count);
    }

    /** The line that starts at an offset of the file, or null if that lies outside this block. */
    public @Nullable Line findLineAt(long start) {
      if (tooLong) {
        return start == offset ? new Line(bytes, 0, 0, offset, offset, true) : null;
      }
      long first = start == 0 ? TextFiles.getBomLength(bytes) : start;
      if (start < offset || first >= getEndOffset()) {
        return null;
      }
      int from = (int) (first - offset);
      int to = findLineEnd(bytes, from, length);
      return new Line(bytes, from, to, first, offset + Math.min(to + 1, length), false);
    }
  }

  @Override
  public @Nullable Block next() throws IOException {
    int requestedBytes = blockBytes;
    blockBytes = Math.min(BLOCK_BYTES, 4 * blockBytes);
    return next(requestedBytes);
  }

  /**
   * Returns the complete lines within about the requested number of bytes, and at least one line.
   * Returns null at the end of the stream.
   */
  public @Nullable Block next(int requestedBytes) throws IOException {
    while (isSkippingOversizedLine) {
      byte[] buffer = in.readNBytes(BLOCK_BYTES);
      int skippedBytes = Math.min(findLineEnd(buffer, 0, buffer.length) + 1, buffer.length);
      isSkippingOversizedLine = skippedBytes > 0 && buffer[skippedBytes - 1] != '\n';
      offset += skippedBytes;
      pendingBytes = Arrays.copyOfRange(buffer, skippedBytes, buffer.length);
    }
    byte[] bytes = Arrays.copyOf(pendingBytes, pendingBytes.length + requestedBytes);
    int length = pendingBytes.length;
    while (true) {
      length += in.readNBytes(bytes, length, bytes.length - length);
      int blockLength = length;
      while (length == bytes.length && blockLength > 0 && bytes[blockLength - 1] != '\n') {
        blockLength--;
      }
      if (blockLength > 0 || length == 0) {
        pendingBytes = Arrays.copyOfRange(bytes, blockLength, length);
        offset += blockLength;
        return length == 0 ? null : new Block(bytes, blockLength, offset - blockLength, false);
      }
      if (length > lineBytesMax) {
        isSkippingOversizedLine = true;
        offset += length;
        return new Block(new byte[0], 0, offset - length, true);
      }
      bytes = Arrays.copyOf(bytes, (int) Math.min(4L * length, lineBytesMax + 1L));
    }
  }

  /** The first line of a stream, or null if the stream is empty. */
  public static @Nullable Line readFirstLine(InputStream in, long offset, int lineBytesMax)
      throws IOException {
    Block block = new LineBlockReader(in, offset, lineBytesMax).next();
    return block == null ? null : block.findLineAt(offset);
  }

  private static int findLineEnd(byte[] bytes, int from, int to) {
    int index = from;
    for (; index <= to - Long.BYTES; index += Long.BYTES) {
      long word = (long) LONGS.get(bytes, index) ^ (LOW_BIT_OF_EACH_BYTE * '\n');
      long matchMask = (word - LOW_BIT_OF_EACH_BYTE) & ~word & (LOW_BIT_OF_EACH_BYTE << 7);
      if (matchMask != 0) {
        return index + (Long.numberOfTrailingZeros(matchMask) >> 3);
      }
    }
    while (index < to && bytes[index] != '\n') {
      index++;
    }
    return index;
  }
}
