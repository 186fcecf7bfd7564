package dev.deedbook.table;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An unbounded, paged array of 64-bit words, initially zero. */
public final class PagedLongArray {
  public static final int PAGE_WORDS = 512;
  private static final int PAGE_SHIFT = 9;

  private final TableSet owner;
  private final String name;
  private final int tableIndex;
  private long[] @Nullable [] pages = new long[0][];
  private boolean[] dirtyPages = new boolean[0];

  PagedLongArray(TableSet owner, String name, int tableIndex) {
    this.owner = owner;
    this.name = name;
    this.tableIndex = tableIndex;
  }

  public long get(long index) {
    return getPage(index)[(int) index & (PAGE_WORDS - 1)];
  }

  public int getInt(long index) {
    return (int) get(index);
  }

  public void set(long index, long value) {
    long[] page = getPage(index);
    int offset = (int) index & (PAGE_WORDS - 1);
    owner.journalChange(tableIndex, index, page[offset]);
    page[offset] = value;
    dirtyPages[(int) (index >>> PAGE_SHIFT)] = true;
  }

  /** Returns the page that contains {@code index}. The caller must not modify it. */
  long[] getReadOnlyPage(long index) {
    return getPage(index);
  }

  /** Adds to the word at {@code index}, and returns its previous value. */
  public long getAndAdd(long index, long delta) {
    long oldValue = get(index);
    set(index, oldValue + delta);
    return oldValue;
  }

  /** Reserves words at the end of a table that counts them in word 0. Never returns 0. */
  public int allocate(int count) {
    return Math.toIntExact(getAndAdd(0, count) + 1);
  }

  /** The digest in the four words from this index, which must be a multiple of four. */
  public Digest getDigest(long index) {
    long[] page = getPage(index);
    int offset = (int) index & (PAGE_WORDS - 1);
    return new Digest(page[offset], page[offset + 1], page[offset + 2], page[offset + 3]);
  }

  public void setDigest(long index, Digest digest) {
    for (int i = 0; i < Digest.WORD_COUNT; i++) {
      set(index + i, digest.getWord(i));
    }
  }

  /** Packs two 32-bit integers into one word. */
  public static long packInts(int high, int low) {
    return (long) high << 32 | Integer.toUnsignedLong(low);
  }

  /**
   * Returns the high integer of a {@link #packInts} result. A cast to {@code int} gives the low
   * one.
   */
  public static int unpackHigh(long packed) {
    return (int) (packed >>> 32);
  }

  private long[] getPage(long index) {
    int pageNumber = (int) (index >>> PAGE_SHIFT);
    long[] page = pageNumber < pages.length ? pages[pageNumber] : null;
    return page != null ? page : loadPage(pageNumber);
  }

  private long[] loadPage(int pageNumber) {
    if (pageNumber >= pages.length) {
      pages = Arrays.copyOf(pages, Math.max(pageNumber + 1, 2 * pages.length));
      dirtyPages = Arrays.copyOf(dirtyPages, pages.length);
    }
    var page = new long[PAGE_WORDS];
    owner.source.read(name, pageNumber, page);
    owner.loadedPageCount++;
    pages[pageNumber] = page;
    return page;
  }

  void restoreValue(long index, long value) {
    getPage(index)[(int) index & (PAGE_WORDS - 1)] = value;
  }

  void saveDirtyPages(TableSet.PageSink sink) throws IOException {
    for (int i = 0; i < pages.length; i++) {
      if (dirtyPages[i]) {
        sink.write(name, i, requireNonNull(pages[i]));
        dirtyPages[i] = false;
      }
    }
  }

  void unloadPages() {
    pages = new long[0][];
    dirtyPages = new boolean[0];
  }
}
