package dev.deedbook.json;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Encodes and decodes bytes as the items of a compact JSON array, such as {@code 104,105,}. About
 * 90% of a receipt is such text, and every id is a hash over it, so these two loops dominate CPU
 * time.
 */
final class ByteArrayCodec {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;

  /** A perfect hash multiplier for the 256 items, found by search. */
  private static final int HASH_MULTIPLIER = 0x25b413f;

  private static final int SLOT_BITS = 10;

  /** By value: the item's text in the low half, and its length in the high half. */
  private static final long[] ITEMS_BY_VALUE = new long[256];

  /** By slot: an item's text in the low half, and its value in the high half. */
  private static final long[] ITEMS_BY_SLOT = new long[1 << SLOT_BITS];

  static {
    for (int value = 0; value < ITEMS_BY_VALUE.length; value++) {
      String item = value + ",";
      int text = 0;
      for (int i = 0; i < item.length(); i++) {
        text |= item.charAt(i) << (8 * i);
      }
      ITEMS_BY_VALUE[value] = (long) item.length() << 32 | text;
      if (value == 0) {
        // An unused slot holds an item that hashes to another slot, so it never matches.
        Arrays.fill(ITEMS_BY_SLOT, text);
      }
      ITEMS_BY_SLOT[computeSlot(text)] = (long) value << 32 | text;
    }
  }

  private ByteArrayCodec() {}

  private static int computeSlot(int text) {
    return (text * HASH_MULTIPLIER) >>> (Integer.SIZE - SLOT_BITS);
  }

  /** Writes one item per byte and returns the end offset. {@code out} needs four bytes per item. */
  static int write(byte[] bytes, byte[] out, int from) {
    int offset = from;
    for (byte b : bytes) {
      long item = ITEMS_BY_VALUE[b & 0xff];
      INTS.set(out, offset, (int) item);
      offset += (int) (item >>> 32);
    }
    return offset;
  }

  /**
   * Reads two items per iteration, without branching on their lengths, until other text follows or
   * {@code bytes} is full. Returns the next index into {@code text} in the high 32 bits, and the
   * next index into {@code bytes} in the low 32 bits.
   */
  static long read(byte[] text, int from, int end, byte[] bytes, int initialCount) {
    int index = from;
    int count = initialCount;
    while (index <= end - Long.BYTES && count < bytes.length - 1) {
      long word = (long) LONGS.get(text, index);
      long zeroAtCommas = word ^ (ONES * ',');
      long commas = (zeroAtCommas - ONES) & ~zeroAtCommas & (ONES << 7);
      long laterCommas = commas & (commas - 1);
      int firstBits = Long.numberOfTrailingZeros(commas) + 1;
      int first = (int) (word & (commas ^ (commas - 1)));
      int second = (int) ((word & (laterCommas ^ (laterCommas - 1))) >>> firstBits);
      long firstItem = ITEMS_BY_SLOT[computeSlot(first)];
      long secondItem = ITEMS_BY_SLOT[computeSlot(second)];
      if ((((int) firstItem ^ first) | ((int) secondItem ^ second)) != 0) {
        break;
      }
      bytes[count++] = (byte) (firstItem >>> 32);
      bytes[count++] = (byte) (secondItem >>> 32);
      index += (Long.numberOfTrailingZeros(laterCommas) + 1) >> 3;
    }
    return (long) index << 32 | count;
  }
}
