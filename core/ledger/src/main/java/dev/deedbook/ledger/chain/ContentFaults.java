package dev.deedbook.ledger.chain;

import dev.deedbook.json.Json;
import dev.deedbook.table.PagedLongArray;
import dev.deedbook.table.TableSet;
import java.util.Arrays;
import java.util.HashSet;
import java.util.stream.LongStream;

/** The entries whose content is missing or corrupt, and whose loss no recovery has recorded. */
public final class ContentFaults {
  /** Word 0 counts the entry numbers that follow it, in ascending order. */
  private final PagedLongArray entries;

  ContentFaults(TableSet tables) {
    entries = tables.openArray("content-faults");
  }

  void add(long n) {
    entries.set(entries.allocate(1), n);
  }

  /** The first such entry, or 0. */
  public long getFirstEntry() {
    return entries.get(0) == 0 ? 0 : entries.get(1);
  }

  private LongStream streamEntries() {
    return LongStream.rangeClosed(1, entries.get(0)).map(entries::get);
  }

  public boolean contains(long n) {
    return streamEntries().anyMatch(faulty -> faulty == n);
  }

  /** Encodes the entry numbers as a recovery event lists them. */
  public Json toJson() {
    return Json.arrayOf(streamEntries().boxed().toList(), n -> Json.of(n));
  }

  /**
   * Removes the entry numbers in {@code listed}, and returns the number of distinct values in it.
   */
  int removeEntries(Json listed) {
    var removed = new HashSet<>(listed.asList(Json::asLong));
    long[] remaining = streamEntries().filter(n -> !removed.contains(n)).toArray();
    entries.set(0, 0);
    Arrays.stream(remaining).forEach(this::add);
    return removed.size();
  }
}
