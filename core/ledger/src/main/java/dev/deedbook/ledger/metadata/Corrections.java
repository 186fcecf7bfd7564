package dev.deedbook.ledger.metadata;

import dev.deedbook.entry.CaptureActors;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.RecordSource;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Summary;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;

/**
 * Finds the corrections of a record. A correction Uses its subject, so the kernel's dependency
 * edges lead to it in constant time, in an index, a verified ledger and a receipt alike.
 */
public final class Corrections {
  private final History history;
  private final RecordSource records;
  private final int rowLimit;

  public Corrections(History history, RecordSource records) {
    this(history, records, Integer.MAX_VALUE);
  }

  private Corrections(History history, RecordSource records, int rowLimit) {
    this.history = history;
    this.records = records;
    this.rowLimit = rowLimit;
  }

  /** Only the corrections among the first {@code rowCount} records. */
  public Corrections limitTo(int rowCount) {
    return new Corrections(history, records, rowCount);
  }

  /** False if the history certainly has no correction. */
  public boolean mayExist() {
    return history.getRules().getRoles().containsKey(CaptureActors.CORRECTOR);
  }

  public CorrectedFacts findFacts(KernelRecord record) {
    RecordRow row = mayExist() ? history.findRow(record.id()) : null;
    return row == null ? CorrectedFacts.NONE : findFacts(row);
  }

  public CorrectedFacts findFacts(RecordRow row) {
    if (!mayExist()) {
      return CorrectedFacts.NONE;
    }
    CorrectedFacts facts = CorrectedFacts.NONE;
    if (row.isAccepted(Kind.RESULT) || row.isAccepted(Kind.REFUSAL)) {
      facts = applyAll(facts, row.getSubject(), Correction.OfOutcome.class);
    }
    return applyAll(facts, row, Correction.class);
  }

  private CorrectedFacts applyAll(
      CorrectedFacts initial, RecordRow subject, Class<? extends Correction> type) {
    CorrectedFacts facts = initial;
    for (RecordRow dependent : subject.getDependents().reversed()) {
      if (dependent.getIndex() < rowLimit
          && dependent.isAccepted(Kind.SUMMARY)
          && history.isAuthoredBy(dependent, CaptureActors.CORRECTOR)) {
        KernelRecord record = records.read(dependent);
        var summary = (Summary) Payload.of(record);
        Correction correction = Correction.read(record, summary);
        if (correction != null
            && type.isInstance(correction)
            && summary.subject().equals(subject.getId())) {
          facts = facts.withCorrection(correction, dependent);
        }
      }
    }
    return facts;
  }
}
