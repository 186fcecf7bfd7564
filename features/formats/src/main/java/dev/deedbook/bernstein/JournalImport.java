package dev.deedbook.bernstein;

import dev.deedbook.capture.EventBatch;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.ledger.Ledger;
import java.io.IOException;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * Imports journals into a ledger, with one session per run. Each row is recorded at most once. Not
 * thread-safe.
 */
public final class JournalImport {
  private final ContentFactory contents;
  private final EventBatch batch;
  private long rowCount;

  public JournalImport(Ledger ledger) {
    contents = new ContentFactory(ledger.getRedactor());
    batch = new EventBatch(ledger);
  }

  /** Returns the batch, which counts new and already recorded events. */
  public EventBatch getBatch() {
    return batch;
  }

  public long getRowCount() {
    return rowCount;
  }

  /**
   * Records the runs, which are durable on return. Verify them first: this method stops at a fault,
   * but may have committed earlier rows.
   */
  public void importJournals(JournalSet journals, LongConsumer rowsRead) throws IOException {
    for (BernsteinJournal journal : journals.runs()) {
      if (journal.exists()) {
        var events = new JournalRowTranslator(journal, contents);
        journal.forEachVerifiedRow(row -> addRowEvents(events.translateRow(row), rowsRead));
      }
    }
    batch.commit();
  }

  private void addRowEvents(List<AgentEvent> events, LongConsumer rowsRead) throws IOException {
    rowCount++;
    events.forEach(batch::add);
    if (batch.isFull()) {
      batch.commit();
      rowsRead.accept(rowCount);
    }
  }
}
