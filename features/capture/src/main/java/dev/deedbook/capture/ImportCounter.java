package dev.deedbook.capture;

import dev.deedbook.entry.CaptureActors;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.record.Kind;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Counts the events of an import by the rows of their records, so that each counts once. */
final class ImportCounter {
  final Set<String> sessions = new LinkedHashSet<>();
  final BitSet prompts = new BitSet();
  final BitSet orphanResults = new BitSet();

  private final BitSet toolCalls = new BitSet();
  private final BitSet hostedCalls = new BitSet();
  private final BitSet openCalls = new BitSet();
  private final BitSet failedCalls = new BitSet();
  private final BitSet deniedCalls = new BitSet();

  private long correctionCount;

  /** Counts the corrections among the records from {@code firstRow} on. */
  void addCorrections(History history, int firstRow) {
    for (int number = firstRow; number < history.size(); number++) {
      RecordRow row = history.getRow(number);
      if (row.getKind() == Kind.SUMMARY && history.isAuthoredBy(row, CaptureActors.CORRECTOR)) {
        correctionCount++;
      }
    }
  }

  void addCall(RecordRow action, boolean isHosted) {
    BitSet calls = isHosted ? hostedCalls : toolCalls;
    if (!calls.get(action.getIndex())) {
      calls.set(action.getIndex());
      openCalls.set(action.getIndex(), !isHosted);
    }
  }

  void setOutcome(RecordRow action, Outcome outcome) {
    int row = action.getIndex();
    openCalls.set(row, outcome == Outcome.OPEN && toolCalls.get(row));
    failedCalls.set(row, outcome == Outcome.FAILED || outcome == Outcome.DENIED);
    deniedCalls.set(row, outcome == Outcome.DENIED);
  }

  ImportCounts toCounts() {
    return new ImportCounts(
        prompts.cardinality(),
        toolCalls.cardinality(),
        failedCalls.cardinality(),
        deniedCalls.cardinality(),
        openCalls.cardinality(),
        orphanResults.cardinality(),
        hostedCalls.cardinality(),
        correctionCount,
        List.copyOf(sessions));
  }
}
