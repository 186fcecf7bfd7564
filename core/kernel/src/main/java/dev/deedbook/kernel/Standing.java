package dev.deedbook.kernel;

import dev.deedbook.record.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Computes which candidates are compromised.
 *
 * <p>A candidate is compromised if it is retracted, if a candidate that it descends from is
 * compromised, or if it continues from an unsound selection whose choice no sound reaffirmation
 * repeats. Candidates descend only from earlier ones, so one forward pass computes all flags. The
 * pass runs lazily, and starts at the first record that a change can affect.
 */
public final class Standing {
  private final RecordTables rows;

  Standing(RecordTables rows) {
    this.rows = rows;
  }

  public boolean isCompromised(RecordRow row) {
    recomputeIfStale();
    return row.hasFlag(RecordRow.Flag.COMPROMISED);
  }

  public boolean isUnsound(RecordRow row) {
    return row.isAccepted(Kind.SELECTION) && !row.isSound();
  }

  /** The sound selections that reaffirm an unsound one, directly or through others. */
  public List<RecordRow> findRestoringSelections(RecordRow selection) {
    return isUnsound(selection)
        ? findReaffirmations(selection).stream().filter(RecordRow::isSound).toList()
        : List.of();
  }

  /** The selections that replace an accepted one, directly or through others, sound or not. */
  public List<RecordRow> findReaffirmations(RecordRow selection) {
    var found = new ArrayList<RecordRow>();
    var pending = new ArrayDeque<RecordRow>(List.of(selection));
    while (!pending.isEmpty()) {
      for (RecordRow next = pending.remove().getRow(RecordRow.KindField.SELECTION_LAST_REPLACEMENT);
          next != null;
          next = next.getRow(RecordRow.KindField.SELECTION_PREVIOUS_REPLACEMENT)) {
        pending.add(next);
        found.add(next);
      }
    }
    return found;
  }

  private Set<RecordRow> findRestoredWinners(RecordRow selection) {
    var winners = new HashSet<RecordRow>();
    for (RecordRow restoringSelection : findRestoringSelections(selection)) {
      winners.addAll(restoringSelection.winners());
    }
    return winners;
  }

  /** Recomputes the invalidated flags, so that later queries take constant time. */
  public void recomputeIfStale() {
    int size = rows.size();
    int computedCount = rows.counters.getInt(RecordTables.STANDING_COMPUTED_COUNT);
    if (computedCount == size) {
      return;
    }
    var restored = new HashMap<RecordRow, Set<RecordRow>>();
    for (int index = computedCount;
        index < size && rows.counters.get(RecordTables.RETRACTED_COUNT) > 0;
        index++) {
      RecordRow row = rows.get(index);
      if (row.isAccepted(Kind.CANDIDATE)) {
        row.setFlag(
            RecordRow.Flag.COMPROMISED, row.isRetracted() || inheritsCompromise(row, restored));
      }
    }
    rows.counters.set(RecordTables.STANDING_COMPUTED_COUNT, size);
  }

  private boolean inheritsCompromise(RecordRow candidate, Map<RecordRow, Set<RecordRow>> restored) {
    RecordRow anchor = candidate.getAnchor();
    RecordRow parent = candidate.getParent();
    if (anchor == null || parent == null) {
      return candidate.getSources().stream()
          .anyMatch(source -> source.hasFlag(RecordRow.Flag.COMPROMISED));
    }
    return parent.hasFlag(RecordRow.Flag.COMPROMISED)
        || (!anchor.isSound()
            && !restored.computeIfAbsent(anchor, this::findRestoredWinners).contains(parent));
  }

  /**
   * Invalidates the flags that can change because {@code row} was retracted or tainted, or
   * reaffirms a selection.
   */
  void invalidateFrom(RecordRow row) {
    int firstAffectedIndex =
        switch (row.getKind()) {
          case CANDIDATE -> row.getIndex();
          case SELECTION -> row.getIntField(RecordRow.KindField.SELECTION_FIRST);
          default -> Integer.MAX_VALUE;
        };
    if (firstAffectedIndex < rows.counters.get(RecordTables.STANDING_COMPUTED_COUNT)) {
      rows.counters.set(RecordTables.STANDING_COMPUTED_COUNT, firstAffectedIndex);
    }
  }
}
