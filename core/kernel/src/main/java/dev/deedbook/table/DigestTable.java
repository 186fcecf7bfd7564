package dev.deedbook.table;

import dev.deedbook.crypto.Digest;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Maps SHA-256 hashes to consecutive indexes from 0, in insertion order.
 *
 * <p>This is extendible hashing with one page for each bucket. Growing splits one bucket, so no
 * operation rehashes the whole table.
 */
public final class DigestTable {
  public static final int ABSENT = -1;

  /**
   * Only the first 48 bits of a key are hashed, so that its 12-digit short form finds its bucket.
   */
  private static final long HASHED_PREFIX_MASK = -1L << 16;

  private static final int BUCKET_SLOTS = PagedLongArray.PAGE_WORDS;
  private static final int BUCKET_KEYS_MAX = BUCKET_SLOTS * 3 / 4;

  // The first words of the directory; its entries follow.
  private static final int SIZE = 0;
  private static final int MULTIPLIER = 1;
  private static final int DEPTH = 2;
  private static final int LAST_BUCKET = 3;
  private static final int ENTRIES = 4;

  private final PagedLongArray keys;
  private final PagedLongArray directory;

  /**
   * Word 0 of a bucket packs its depth and key count. Each other word packs a hash and an index +
   * 1.
   */
  private final PagedLongArray buckets;

  public DigestTable(TableSet tables, String name) {
    keys = tables.openArray(name + "-keys");
    directory = tables.openArray(name + "-directory");
    buckets = tables.openArray(name + "-buckets");
  }

  public int size() {
    return directory.getInt(SIZE);
  }

  public Digest getKey(int index) {
    return keys.getDigest((long) index * Digest.WORD_COUNT);
  }

  /** Returns the index of {@code key}, or {@link #ABSENT}. */
  public int indexOf(Digest key) {
    int hash = computeHash(key.getWord(0));
    long[] bucket = buckets.getReadOnlyPage(getBucketOffset(hash));
    for (int slot = getFirstSlot(hash); ; slot = getNextSlot(slot)) {
      long item = bucket[slot];
      if (item == 0
          || (PagedLongArray.unpackHigh(item) == hash && getKey((int) item - 1).equals(key))) {
        return (int) item - 1;
      }
    }
  }

  /**
   * Returns the indexes of the keys that start with {@code hex}. Fewer than twelve digits require a
   * full scan.
   */
  public List<Integer> findByPrefix(String hex) {
    long start = Digest.fromHex(hex + "0".repeat(2 * Digest.BYTES - hex.length())).getWord(0);
    var matches = new ArrayList<Integer>();
    if (hex.length() >= Digest.SHORT_HEX_LENGTH) {
      long bucket = getBucketOffset(computeHash(start));
      for (int slot = 1; slot < BUCKET_SLOTS; slot++) {
        long item = buckets.get(bucket + slot);
        if (item != 0
            && PagedLongArray.unpackHigh(item) == computeHash(start)
            && getKey((int) item - 1).hex().startsWith(hex)) {
          matches.add((int) item - 1);
        }
      }
    } else {
      long mask = ~(-1L >>> (4 * hex.length()));
      for (int index = 0, size = size(); index < size; index++) {
        if ((keys.get((long) index * Digest.WORD_COUNT) & mask) == start) {
          matches.add(index);
        }
      }
    }
    return matches;
  }

  /** Returns the index of {@code key}, and adds the key if it is absent. */
  public int intern(Digest key) {
    int index = indexOf(key);
    return index == ABSENT ? add(key) : index;
  }

  /** Adds a key that is not in the table, and returns its index. */
  public int add(Digest key) {
    int index = Math.toIntExact(directory.getAndAdd(SIZE, 1));
    if (index == 0) {
      // A random multiplier prevents hash flooding by the author of the history.
      directory.set(MULTIPLIER, new SplittableRandom().nextLong() | 1);
    }
    keys.setDigest((long) index * Digest.WORD_COUNT, key);
    int hash = computeHash(key.getWord(0));
    while (buckets.getInt(getBucketOffset(hash)) >= BUCKET_KEYS_MAX) {
      splitBucket(hash);
    }
    insertItem(PagedLongArray.packInts(hash, index + 1));
    return index;
  }

  private int computeHash(long firstWord) {
    return PagedLongArray.unpackHigh(
        ((firstWord & HASHED_PREFIX_MASK) >>> 16) * directory.get(MULTIPLIER));
  }

  private long getDirectoryIndex(int hash, int depth) {
    return Integer.toUnsignedLong(hash) >>> (Integer.SIZE - depth);
  }

  private long getBucketOffset(int hash) {
    return directory.get(ENTRIES + getDirectoryIndex(hash, directory.getInt(DEPTH))) * BUCKET_SLOTS;
  }

  private static int getFirstSlot(int hash) {
    return Math.max(1, hash & (BUCKET_SLOTS - 1));
  }

  private static int getNextSlot(int slot) {
    return slot == BUCKET_SLOTS - 1 ? 1 : slot + 1;
  }

  private void insertItem(long item) {
    long bucket = getBucketOffset(PagedLongArray.unpackHigh(item));
    int slot = getFirstSlot(PagedLongArray.unpackHigh(item));
    for (long[] slots = buckets.getReadOnlyPage(bucket); slots[slot] != 0; ) {
      slot = getNextSlot(slot);
    }
    buckets.set(bucket + slot, item);
    buckets.getAndAdd(bucket, 1);
  }

  private void splitBucket(int hash) {
    long bucket = getBucketOffset(hash);
    int bucketDepth = PagedLongArray.unpackHigh(buckets.get(bucket)) + 1;
    if (bucketDepth > directory.get(DEPTH)) {
      doubleDirectory();
    }
    long sibling = directory.getAndAdd(LAST_BUCKET, 1) + 1;
    int unusedBits = directory.getInt(DEPTH) - bucketDepth;
    long upperHalf = (getDirectoryIndex(hash, bucketDepth) | 1) << unusedBits;
    for (long i = 0; i < 1L << unusedBits; i++) {
      directory.set(ENTRIES + upperHalf + i, sibling);
    }
    var items = new long[BUCKET_SLOTS];
    for (int slot = 1; slot < BUCKET_SLOTS; slot++) {
      items[slot] = buckets.get(bucket + slot);
      buckets.set(bucket + slot, 0);
    }
    buckets.set(bucket, PagedLongArray.packInts(bucketDepth, 0));
    buckets.set(sibling * BUCKET_SLOTS, PagedLongArray.packInts(bucketDepth, 0));
    for (long item : items) {
      if (item != 0) {
        insertItem(item);
      }
    }
  }

  private void doubleDirectory() {
    long depth = directory.getAndAdd(DEPTH, 1);
    for (long i = (2L << depth) - 1; i > 0; i--) {
      directory.set(ENTRIES + i, directory.get(ENTRIES + i / 2));
    }
  }
}
