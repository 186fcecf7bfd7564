package dev.deedbook.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A set of named {@link PagedLongArray} whose changes can be rolled back or saved together. */
public final class TableSet {
  /** Loads pages on first access. */
  public interface PageSource {
    /** Fills a page, leaving zeros where nothing was saved. */
    void read(String table, int page, long[] words);
  }

  /** Stores dirty pages. */
  public interface PageSink {
    void write(String table, int page, long[] words) throws IOException;
  }

  final PageSource source;
  int loadedPageCount;
  private final List<PagedLongArray> tables = new ArrayList<>();

  /** The undo log: triples of table, index and old value, written while a savepoint is open. */
  private long[] journal = new long[0];

  private int journalLength;
  private int openSavepointCount;

  /** Empty tables on the heap. */
  public TableSet() {
    this((table, page, words) -> {});
  }

  public TableSet(PageSource source) {
    this.source = source;
  }

  /** Opens the table of that name, which must not be open yet. */
  public PagedLongArray openArray(String name) {
    var words = new PagedLongArray(this, name, tables.size());
    tables.add(words);
    return words;
  }

  /**
   * Creates a savepoint. Each must end in {@link #rollBackToSavepoint} or {@link
   * #releaseSavepoint}, innermost first.
   */
  public int createSavepoint() {
    openSavepointCount++;
    return journalLength;
  }

  /** Reverts every change since the savepoint, and releases it. */
  public void rollBackToSavepoint(int savepoint) {
    for (; journalLength > savepoint; journalLength -= 3) {
      tables
          .get((int) journal[journalLength - 3])
          .restoreValue(journal[journalLength - 2], journal[journalLength - 1]);
    }
    releaseSavepoint();
  }

  /** Releases the innermost savepoint. An outer savepoint can still roll back its changes. */
  public void releaseSavepoint() {
    if (--openSavepointCount == 0) {
      journalLength = 0;
    }
  }

  void journalChange(int table, long index, long oldValue) {
    if (openSavepointCount > 0) {
      if (journalLength == journal.length) {
        journal = Arrays.copyOf(journal, 2 * journalLength + 3 * 256);
      }
      journal[journalLength++] = table;
      journal[journalLength++] = index;
      journal[journalLength++] = oldValue;
    }
  }

  /** Writes to {@code sink} each page that changed since it was loaded or last saved. */
  public void saveDirtyPages(PageSink sink) throws IOException {
    for (PagedLongArray table : tables) {
      table.saveDirtyPages(sink);
    }
  }

  /** Returns the heap size of the loaded pages in bytes. */
  public long getLoadedBytes() {
    return (long) loadedPageCount * PagedLongArray.PAGE_WORDS * Long.BYTES;
  }

  /** Drops all pages, with any unsaved changes. They are read again when needed. */
  public void unloadPages() {
    for (PagedLongArray table : tables) {
      table.unloadPages();
    }
    loadedPageCount = 0;
  }
}
