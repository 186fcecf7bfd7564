package dev.deedbook.ledger.chain;

import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.json.Json;
import dev.deedbook.table.PagedLongArray;
import dev.deedbook.table.TableSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Tracks whether each entry's content is stored and whether it is erased, in two bits per entry.
 */
public final class ErasureTable {
  static final String ENTRIES = "entries";
  private static final int ENTRIES_PER_EVENT_MAX = 500_000;
  private static final int STORED = 0;
  private static final int ERASED = 1;

  // Indexes of the header words, which precede the bits.
  private static final int COUNT = 0;
  private static final int PENDING = 1;
  private static final int NEWEST = 2;
  private static final int HEADER_WORDS = 3;

  private final PagedLongArray words;

  ErasureTable(TableSet tables) {
    words = tables.openArray("erasures");
  }

  private static long getWordIndex(long n, int bit) {
    return HEADER_WORDS + 2 * (n / Long.SIZE) + bit;
  }

  private boolean isBitSet(long n, int bit) {
    return (words.get(getWordIndex(n, bit)) >>> n & 1) != 0;
  }

  private void setBit(long n, int bit) {
    words.set(getWordIndex(n, bit), words.get(getWordIndex(n, bit)) | 1L << n);
  }

  /**
   * Creates the erasure events for {@code entries}, split so that each is within the line size
   * limit.
   */
  public static List<LedgerEvent> createEvents(List<Long> entries, @Nullable String reason) {
    var events = new ArrayList<LedgerEvent>();
    for (int from = 0; from < entries.size(); from += ENTRIES_PER_EVENT_MAX) {
      List<Long> listed =
          entries.subList(from, Math.min(entries.size(), from + ENTRIES_PER_EVENT_MAX));
      events.add(
          new LedgerEvent(
              LedgerEvent.createBuilder(LedgerEvent.Type.ERASURE)
                  .put(ENTRIES, Json.arrayOf(listed, n -> Json.of(n)))
                  .putIfPresent("reason", reason)
                  .build()));
    }
    return events;
  }

  /** Whether an entry's content was found in the store, and is not erased. */
  public boolean isReadable(long n) {
    return isBitSet(n, STORED) && !isErased(n);
  }

  void markStored(long n) {
    setBit(n, STORED);
  }

  /** Applies {@code erasure}, the event in entry {@code n}. */
  void add(LedgerEvent erasure, long n) {
    for (long listed : erasure.json().get(ENTRIES).asList(entry -> entry.asCount(n - 1))) {
      if (!isErased(listed)) {
        setBit(listed, ERASED);
        words.getAndAdd(COUNT, 1);
        words.getAndAdd(PENDING, isBitSet(listed, STORED) ? 1 : 0);
      }
    }
    words.set(NEWEST, n);
  }

  public boolean isErased(long n) {
    return getErasedCount() > 0 && isBitSet(n, ERASED);
  }

  /**
   * Returns a copy of the set of erased entries, which stays valid after the tables are discarded.
   */
  public LongPredicate copyErasedSet() {
    var erased = new BitSet();
    LongStream.range(0, getLastErasureEntry())
        .filter(this::isErased)
        .forEach(n -> erased.set(Math.toIntExact(n)));
    return n -> n >= 0 && n < erased.length() && erased.get((int) n);
  }

  public long getErasedCount() {
    return words.get(COUNT);
  }

  /** How many erased items were still in the store when they were read. */
  public long getPendingCount() {
    return words.get(PENDING);
  }

  /** The entry of the newest erasure, or 0. */
  public long getLastErasureEntry() {
    return words.get(NEWEST);
  }
}
