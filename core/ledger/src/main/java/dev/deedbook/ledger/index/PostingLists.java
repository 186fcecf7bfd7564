package dev.deedbook.ledger.index;

import static java.util.Objects.requireNonNull;

import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.ledger.metadata.LabelCounts;
import dev.deedbook.table.PagedLongArray;
import dev.deedbook.table.SlotMap;
import dev.deedbook.table.TableSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * For each label, a linked list of the entries that have it, newest first. The cost of a count, or
 * of a page of a filtered log, is therefore independent of the ledger's size.
 */
@SuppressWarnings("EnumOrdinal") // The index is a cache, never a stored format.
public final class PostingLists {
  public static final int NONE = -1;

  private static final Facet[] FACETS = Facet.values();
  private static final int ENTRIES_PER_SPAN = 256;

  // The 64-bit fields of a label.
  private static final int FIRST = 0;
  private static final int LAST = 1;
  private static final int ENTRIES = 2;
  private static final int CALLS = 3;
  private static final int FAILURES = 4;
  private static final int PREVIOUS_LABEL = 5;
  private static final int IS_LISTED = 6;
  private static final int LABEL_WORDS = 7;

  private final SlotMap names;
  private final PagedLongArray labels;

  /**
   * Three words per facet, in three sections: its label count packed with its newest label; its
   * last entry + 1; and the number of its labels that corrections have left without entries.
   */
  private final PagedLongArray facets;

  /**
   * For each entry: one word per facet, with its label + 1 packed with the previous entry of that
   * label; then its time.
   */
  private final PagedLongArray links;

  /** The earliest and latest time in each span of entries, since imports arrive in any order. */
  private final PagedLongArray spans;

  PostingLists(TableSet tables) {
    names = new SlotMap(tables, "label-names");
    labels = tables.openArray("labels");
    facets = tables.openArray("facets");
    links = tables.openArray("links");
    spans = tables.openArray("spans");
  }

  public int findLabel(Facet facet, String value) {
    return names.findSlot(names.computeKey(facet.getJsonName(), value));
  }

  int internLabel(Facet facet, String value) {
    return names.getOrCreateSlot(names.computeKey(facet.getJsonName(), value));
  }

  private static long getLinkIndex(int n, int column) {
    return (long) n * (FACETS.length + 1) + column;
  }

  private static long getWordIndex(int label, int field) {
    return (long) label * LABEL_WORDS + field;
  }

  int getLabel(int n, Facet facet) {
    return PagedLongArray.unpackHigh(links.get(getLinkIndex(n, facet.ordinal()))) - 1;
  }

  void add(int n, Facet facet, int label, boolean call, boolean failure) {
    insertEntry(n, facet, label);
    facets.set(FACETS.length + facet.ordinal(), n + 1L);
    if (call || failure) {
      labels.getAndAdd(getWordIndex(label, call ? CALLS : FAILURES), 1);
    }
  }

  /** Inserts entry {@code n} into the list of {@code label}, in constant time if it is newest. */
  private void insertEntry(int n, Facet facet, int label) {
    boolean wasEmpty = labels.getAndAdd(getWordIndex(label, ENTRIES), 1) == 0;
    if (labels.get(getWordIndex(label, IS_LISTED)) == 0) {
      long facetWord = facets.get(facet.ordinal());
      labels.set(getWordIndex(label, IS_LISTED), 1);
      labels.set(getWordIndex(label, LAST), NONE);
      labels.set(getWordIndex(label, PREVIOUS_LABEL), facets.getInt(facet.ordinal()));
      facets.set(
          facet.ordinal(),
          PagedLongArray.packInts(PagedLongArray.unpackHigh(facetWord) + 1, label));
    } else if (wasEmpty) {
      facets.getAndAdd(getEmptyLabelCountIndex(facet), -1);
    }
    if (wasEmpty || n < getFirstEntry(label)) {
      labels.set(getWordIndex(label, FIRST), n);
    }
    int successor = findSuccessor(n, facet, label);
    int predecessor = successor == NONE ? getLastEntry(label) : getPredecessor(successor, facet);
    links.set(getLinkIndex(n, facet.ordinal()), PagedLongArray.packInts(label + 1, predecessor));
    setPredecessor(successor, facet, label, n);
  }

  /** The oldest entry after {@code n} in the list of {@code label}, or {@link #NONE}. */
  private int findSuccessor(int n, Facet facet, int label) {
    int successor = NONE;
    for (int entry = getLastEntry(label); entry > n; entry = getPredecessor(entry, facet)) {
      successor = entry;
    }
    return successor;
  }

  private int getPredecessor(int n, Facet facet) {
    return links.getInt(getLinkIndex(n, facet.ordinal()));
  }

  /** With {@link #NONE} as {@code successor}, sets the newest entry of the list. */
  private void setPredecessor(int successor, Facet facet, int label, int predecessor) {
    if (successor == NONE) {
      labels.set(getWordIndex(label, LAST), predecessor);
    } else {
      links.set(
          getLinkIndex(successor, facet.ordinal()),
          PagedLongArray.packInts(getLabel(successor, facet) + 1, predecessor));
    }
  }

  private static long getEmptyLabelCountIndex(Facet facet) {
    return 2L * FACETS.length + facet.ordinal();
  }

  private void decrementEntryCount(Facet facet, int label) {
    if (labels.getAndAdd(getWordIndex(label, ENTRIES), -1) == 1) {
      facets.getAndAdd(getEmptyLabelCountIndex(facet), 1);
    }
  }

  /** Moves entry {@code n} to the list of another label. It traverses both lists. */
  void relabel(int n, Facet facet, int label) {
    int previousLabel = getLabel(n, facet);
    if (previousLabel != NONE) {
      int successor = findSuccessor(n, facet, previousLabel);
      setPredecessor(successor, facet, previousLabel, getPredecessor(n, facet));
      if (getFirstEntry(previousLabel) == n) {
        labels.set(getWordIndex(previousLabel, FIRST), successor);
      }
      decrementEntryCount(facet, previousLabel);
    }
    insertEntry(n, facet, label);
  }

  /**
   * Removes the outcome label from entry {@code n}. That list is too long to traverse, so the entry
   * stays linked in it, and {@link #findLabel} skips it.
   */
  void clearOutcome(int n) {
    int label = getLabel(n, Facet.OUTCOME);
    if (label != NONE) {
      links.set(
          getLinkIndex(n, Facet.OUTCOME.ordinal()),
          PagedLongArray.packInts(0, getPredecessor(n, Facet.OUTCOME)));
      decrementEntryCount(Facet.OUTCOME, label);
    }
  }

  /**
   * Adds {@code delta} to the count of calls, or else of failures, under each label of an entry.
   */
  void adjustCounts(int n, boolean isCall, int delta) {
    for (Facet facet : FACETS) {
      int label = getLabel(n, facet);
      if (label != NONE) {
        labels.getAndAdd(getWordIndex(label, isCall ? CALLS : FAILURES), delta);
      }
    }
  }

  void addTime(int n, Instant time) {
    long millis = time.toEpochMilli();
    long span = 2L * (n / ENTRIES_PER_SPAN);
    boolean opensSpan = n % ENTRIES_PER_SPAN == 0;
    links.set(getLinkIndex(n, FACETS.length), millis);
    spans.set(span, opensSpan ? millis : Math.min(millis, spans.get(span)));
    spans.set(span + 1, opensSpan ? millis : Math.max(millis, spans.get(span + 1)));
  }

  public int countLabels(Facet facet) {
    return PagedLongArray.unpackHigh(facets.get(facet.ordinal()))
        - facets.getInt(getEmptyLabelCountIndex(facet));
  }

  /** The labels of a facet, newest first. */
  public List<Integer> listLabels(Facet facet) {
    var labelIds = new ArrayList<Integer>();
    for (int label = facets.getInt(facet.ordinal());
        labelIds.size() < countLabels(facet);
        label = labels.getInt(getWordIndex(label, PREVIOUS_LABEL))) {
      if (getCounts(label).entryCount() > 0) {
        labelIds.add(label);
      }
    }
    return labelIds;
  }

  public int getFirstEntry(int label) {
    return labels.getInt(getWordIndex(label, FIRST));
  }

  public int getLastEntry(Facet facet) {
    return facets.getInt(FACETS.length + facet.ordinal()) - 1;
  }

  private int getLastEntry(int label) {
    return labels.getInt(getWordIndex(label, LAST));
  }

  public LabelCounts getCounts(int label) {
    return label == NONE
        ? new LabelCounts(0, 0, 0)
        : new LabelCounts(
            labels.get(getWordIndex(label, ENTRIES)),
            labels.get(getWordIndex(label, CALLS)),
            labels.get(getWordIndex(label, FAILURES)));
  }

  /**
   * Traverses the shortest list among the labels of {@code filter}, and returns the matches oldest
   * first.
   */
  public List<Long> findEntries(Filter filter, int size, IntPredicate predicate) {
    var requiredLabels = new HashMap<Facet, Integer>();
    Facet scanFacet = null;
    int n = size - 1;
    long shortestLength = Long.MAX_VALUE;
    for (Map.Entry<Facet, String> condition : filter.labels().entrySet()) {
      int label = findLabel(condition.getKey(), condition.getValue());
      if (label == NONE) {
        return List.of();
      }
      requiredLabels.put(condition.getKey(), label);
      if (getCounts(label).entryCount() < shortestLength) {
        shortestLength = getCounts(label).entryCount();
        scanFacet = condition.getKey();
        n = getLastEntry(label);
      }
    }
    // Resume from the entry that ended the previous page, or scan sequentially if the range is
    // short.
    if (filter.before() <= n) {
      int end = (int) filter.before();
      boolean isInList =
          scanFacet != null
              && getLabel(end, scanFacet) == requireNonNull(requiredLabels.get(scanFacet));
      scanFacet =
          isInList || (scanFacet != null && end - filter.from() > shortestLength)
              ? scanFacet
              : null;
      n =
          scanFacet == null
              ? end - 1
              : isInList ? links.getInt(getLinkIndex(end, scanFacet.ordinal())) : n;
    }
    long since = filter.since() == null ? Long.MIN_VALUE : filter.since().toEpochMilli();
    long until = filter.until() == null ? Long.MAX_VALUE : filter.until().toEpochMilli();
    var matches = new ArrayList<Long>();
    for (;
        n >= Math.max(0, filter.from()) && matches.size() < filter.limit();
        n = scanFacet == null ? n - 1 : links.getInt(getLinkIndex(n, scanFacet.ordinal()))) {
      long span = 2L * (n / ENTRIES_PER_SPAN);
      if (scanFacet == null && (spans.get(span + 1) < since || spans.get(span) >= until)) {
        n -= n % ENTRIES_PER_SPAN;
        continue;
      }
      long millis = links.get(getLinkIndex(n, FACETS.length));
      if (n < filter.before()
          && millis >= since
          && millis < until
          && hasLabels(n, requiredLabels)
          && predicate.test(n)) {
        matches.add((long) n);
      }
    }
    return matches.reversed();
  }

  private boolean hasLabels(int n, Map<Facet, Integer> requiredLabels) {
    for (Map.Entry<Facet, Integer> label : requiredLabels.entrySet()) {
      if (getLabel(n, label.getKey()) != label.getValue()) {
        return false;
      }
    }
    return true;
  }
}
