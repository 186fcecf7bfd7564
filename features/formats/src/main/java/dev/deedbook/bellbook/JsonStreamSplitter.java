package dev.deedbook.bellbook;

import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonReader;
import dev.deedbook.stream.OrderedPipeline;
import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Splits a JSON text that is too large for memory into values, by tracking only strings and
 * brackets. The caller parses each value strictly, so a wrong split always causes an error.
 */
final class JsonStreamSplitter {
  private static final int BLOCK_BYTES = 256 << 10;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;

  /**
   * Complete objects of an array, with the commas between and before them.
   *
   * @param offset the file offset of {@code bytes[0]}
   */
  @SuppressWarnings("ArrayRecordComponent") // A view, never compared.
  record ItemBlock(byte[] bytes, int from, int to, long offset, boolean first)
      implements OrderedPipeline.Chunk {
    @Override
    public int byteCount() {
      return to - from;
    }
  }

  private final InputStream in;
  private byte[] bytes = new byte[0];
  private long offset;
  private int position;
  private int length;
  private int blockBytes = 16 << 10;

  JsonStreamSplitter(InputStream in, long offset) throws IOException {
    this.in = in;
    this.offset = offset;
    if (refill() && offset == 0) {
      position = TextFiles.getBomLength(bytes);
    }
  }

  /** Reads more input into a new buffer, since worker threads may still use the old one. */
  private boolean refill() throws IOException {
    return refill(Integer.MAX_VALUE);
  }

  private boolean refill(int bytesMax) throws IOException {
    int unreadBytes = length - position;
    var next =
        new byte[unreadBytes + Math.max(blockBytes, Math.min(unreadBytes, bytesMax - unreadBytes))];
    blockBytes = Math.min(BLOCK_BYTES, 4 * blockBytes);
    System.arraycopy(bytes, position, next, 0, unreadBytes);
    offset += position;
    bytes = next;
    position = 0;
    length = unreadBytes + in.readNBytes(next, unreadBytes, next.length - unreadBytes);
    return length > unreadBytes;
  }

  /** Returns the next byte that is not whitespace, or -1 at the end. */
  int peek() throws IOException {
    while (true) {
      var reader = new JsonReader(bytes, position, length);
      int next = reader.peek();
      position = reader.getPosition();
      if (next >= 0 || !refill()) {
        return next;
      }
    }
  }

  boolean consumeIf(char punctuation) throws IOException {
    boolean present = peek() == punctuation;
    position += present ? 1 : 0;
    return present;
  }

  void expect(char punctuation) throws IOException {
    if (!consumeIf(punctuation)) {
      throw createError(
          peek() < 0
              ? "unexpected end of input, expected '" + punctuation + "'"
              : "expected '" + punctuation + "'",
          position);
    }
  }

  /** Delegates to JsonReader, which recognizes merge conflict markers and wrong encodings. */
  private JsonException createError(String problem, int index) {
    return new JsonException(
        new JsonReader(bytes, index, length).createError(problem).getProblem()
            + " (byte "
            + (offset + index + 1)
            + ")");
  }

  /** Returns a reader over the next string, array or object, of at most {@code bytesMax} bytes. */
  JsonReader readValue(int bytesMax, String description) throws IOException {
    int first = peek();
    if (first != '"' && first != '[' && first != '{') {
      throw createError(description + " is missing or of the wrong type", position);
    }
    int end = findValueEnd(position);
    for (; end < 0; end = findValueEnd(position)) {
      readMore(bytesMax, description);
    }
    int from = position;
    position = end;
    return new JsonReader(bytes, from, end);
  }

  private void readMore(int bytesMax, String description) throws IOException {
    if (length - position > bytesMax) {
      throw new JsonException(description + " is longer than " + bytesMax + " bytes");
    }
    if (!refill(bytesMax)) {
      throw new JsonException("the input ends in the middle of " + description);
    }
  }

  /** Returns the buffered objects of the current array, or null after its closing bracket. */
  @Nullable ItemBlock readItems(boolean first, int itemBytesMax, String description)
      throws IOException {
    if (consumeIf(']')) {
      return null;
    }
    while (true) {
      int splitOffset = position;
      for (int next = position; next >= 0 && next < length && bytes[next] != ']'; ) {
        if (bytes[next] == '{') {
          next = findValueEnd(next);
          splitOffset = Math.max(splitOffset, next);
        } else if (bytes[next] == ',' || (bytes[next] >= 0 && bytes[next] <= ' ')) {
          next++;
        } else {
          throw createError("expected " + description, next);
        }
      }
      if (splitOffset > position) {
        var items = new ItemBlock(bytes, position, splitOffset, offset, first);
        position = splitOffset;
        return items;
      }
      var rest = new JsonReader(bytes, position, length);
      if (rest.tryConsume(',') && rest.peek() == ']') {
        throw createError("a comma follows the last item", position);
      }
      readMore(itemBytesMax, description);
    }
  }

  /** Returns the end offset of the value at {@code start}, or -1 if it is not fully buffered. */
  private int findValueEnd(int start) {
    byte[] text = bytes;
    int end = length;
    boolean inArray = text[start] == '[';
    int depth = 0;
    int index = start;
    do {
      byte b = text[index++];
      if (b == '"') {
        while (index < end && text[index] != '"') {
          index += text[index] == '\\' ? 2 : 1;
        }
        index++;
      } else if (b == (inArray ? '[' : '{')) {
        depth++;
      } else if (b == (inArray ? ']' : '}')) {
        depth--;
      } else if (!inArray) {
        index = skipNumbers(text, index, end);
      }
    } while (depth > 0 && index < end);
    return depth == 0 && index <= end ? index : -1;
  }

  /** Skips eight bytes at a time, up to the next quote or byte from "@" up, such as a brace. */
  private static int skipNumbers(byte[] text, int from, int end) {
    int index = from;
    for (; index <= end - Long.BYTES; index += Long.BYTES) {
      long chunk = (long) LONGS.get(text, index);
      long found = ((chunk << 1) | ((chunk ^ (ONES * '"')) - ONES)) & (ONES << 7);
      if (found != 0) {
        return index + (Long.numberOfTrailingZeros(found) >> 3);
      }
    }
    return index;
  }
}
