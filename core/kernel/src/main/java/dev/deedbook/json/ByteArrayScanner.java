package dev.deedbook.json;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads arrays of numbers from 0 to 255, the encoding of hashes and payloads in records. */
final class ByteArrayScanner {
  private static final int CACHE_INDEX_BITS = 7;
  private static final long HASH_MULTIPLIER = 0x9e3779b97f4a7c15L;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** A parsed array and the range of its text in the input. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record CacheEntry(int from, int to, byte[] bytes, boolean canonical) {}

  private final JsonReader reader;
  private final JsonInput in;

  /**
   * Recently parsed arrays. Records repeat their space, thread and schema, and each other's ids.
   */
  private final @Nullable CacheEntry[] cache = new CacheEntry[1 << CACHE_INDEX_BITS];

  ByteArrayScanner(JsonReader reader, JsonInput in) {
    this.reader = reader;
    this.in = in;
  }

  /**
   * Reads an array of at most {@code lengthMax} bytes. The result can be shared with earlier calls.
   */
  byte[] read(int lengthMax) {
    in.peek();
    int from = in.position;
    long prefix = in.end - from < Long.BYTES ? 0 : (long) LONGS.get(in.bytes, from);
    int slot = (int) ((prefix * HASH_MULTIPLIER) >>> (Long.SIZE - CACHE_INDEX_BITS));
    CacheEntry cached = cache[slot];
    if (cached != null && cached.bytes.length <= lengthMax && consumeIfRepeated(cached)) {
      return cached.bytes;
    }
    int count = 0;
    for (boolean hasNext = in.beginContainer('[', ']'); hasNext; hasNext = in.hasNextItem(']')) {
      int previousCount = count;
      count = readCompactItems(in, count);
      if (count == previousCount || in.bytes[in.position - 1] == ',') {
        byte value = (byte) reader.readScalar().asCount(255);
        in.getScratchBuffer(count + 1)[count++] = value;
      }
      if (count > lengthMax) {
        throw in.createError("an array has more than " + lengthMax + " bytes");
      }
    }
    byte[] bytes = Arrays.copyOf(in.getScratchBuffer(count), count);
    cache[slot] = new CacheEntry(from, in.position, bytes, in.isCanonical);
    return bytes;
  }

  private boolean consumeIfRepeated(CacheEntry cached) {
    int length = cached.to - cached.from;
    if (length > in.end - in.position
        || !Arrays.equals(
            in.bytes, cached.from, cached.to, in.bytes, in.position, in.position + length)) {
      return false;
    }
    in.position += length;
    in.isCanonical &= cached.canonical;
    return true;
  }

  /**
   * Reads the next array if it is a compact array of bytes. Otherwise returns null and leaves the
   * position unchanged.
   */
  static byte @Nullable [] readIfCompact(JsonInput in) {
    int from = in.position;
    if (in.end - from > 2 && in.bytes[from + 1] >= '0' && in.bytes[from + 1] <= '9') {
      in.position++;
      int count = readCompactItems(in, 0);
      if (in.bytes[in.position - 1] != ',' && in.tryConsumeByte(']')) {
        return Arrays.copyOf(in.getScratchBuffer(count), count);
      }
      in.position = from;
    }
    return null;
  }

  /**
   * Appends items to the scratch buffer, stops after a comma or at the "]", and returns the number
   * of bytes in the buffer.
   */
  private static int readCompactItems(JsonInput in, int initialCount) {
    byte[] text = in.bytes;
    int count = initialCount;
    while (true) {
      long packedIndexes =
          ByteArrayCodec.read(text, in.position, in.end, in.getScratchBuffer(count + 2), count);
      int from = (int) (packedIndexes >>> 32);
      in.position = from;
      count = (int) packedIndexes;
      int value = 0;
      int to = from;
      for (; to < in.end && to < from + 3 && text[to] >= '0' && text[to] <= '9'; to++) {
        value = 10 * value + (text[to] - '0');
      }
      if (to == from
          || to == in.end
          || value > 255
          || (text[from] == '0' && to > from + 1)
          || (text[to] != ',' && text[to] != ']')) {
        return count;
      }
      in.getScratchBuffer(count + 1)[count++] = (byte) value;
      in.position = to;
      if (!in.tryConsumeByte(',')) {
        return count;
      }
    }
  }
}
