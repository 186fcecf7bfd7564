package dev.deedbook.kernel;

import dev.deedbook.crypto.Digest;
import dev.deedbook.record.KernelRecord;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The records of a thread that an agent may use as context, newest first: accepted, not replaced
 * and not retracted, up to {@code max_context_records}. This is the specification's context
 * selection.
 *
 * @param feedback the usage outcomes of those records
 * @param tainted the ids of the tainted records; empty unless {@link TaintPolicy#INCLUDE} was
 *     passed
 */
public record ContextSelection(
    List<KernelRecord> records,
    Map<UsageCounts.UsageKey, UsageCounts> feedback,
    Set<Digest> tainted) {
  /** Whether records that depend on a retracted record are selected. */
  public enum TaintPolicy {
    EXCLUDE,
    INCLUDE
  }

  public static ContextSelection selectRecords(
      History history, RecordSource records, Digest thread, TaintPolicy taint) {
    var selected = new LinkedHashMap<Digest, KernelRecord>();
    var tainted = new TreeSet<Digest>();
    for (int index = history.size() - 1;
        index >= 0 && selected.size() < history.getRules().getContextRecordsMax();
        index--) {
      RecordRow row = history.getRow(index);
      if (row.isAccepted()
          && !row.isReplaced()
          && !row.isRetracted()
          && (taint == TaintPolicy.INCLUDE || !row.isTainted())
          && history.isInThread(row, thread)) {
        selected.put(row.getId(), records.read(row));
        if (row.isTainted()) {
          tainted.add(row.getId());
        }
      }
    }
    Map<UsageCounts.UsageKey, UsageCounts> feedback = UsageCounts.countUsages(history, records);
    feedback.keySet().removeIf(use -> !selected.containsKey(use.used()));
    return new ContextSelection(
        List.copyOf(selected.values()),
        Collections.unmodifiableMap(feedback),
        Collections.unmodifiableSet(tainted));
  }
}
