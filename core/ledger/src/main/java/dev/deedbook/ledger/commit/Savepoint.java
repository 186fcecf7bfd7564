package dev.deedbook.ledger.commit;

import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.index.LedgerIndex;

/** The state of the index and the batch before a task, for rolling back if the task fails. */
public final class Savepoint {
  private final LedgerIndex index;
  private final PendingBatch pending;
  private final int tableSavepoint;
  private final Rules rules;
  private final int entriesLength;
  private final int contentLength;

  public Savepoint(LedgerIndex index, PendingBatch pending) {
    this.index = index;
    this.pending = pending;
    tableSavepoint = index.getTables().createSavepoint();
    rules = index.getChain().getHistory().getRules();
    entriesLength = pending.entries.length();
    contentLength = pending.content.length();
  }

  void release() {
    index.getTables().releaseSavepoint();
  }

  public void rollBack() {
    index.getTables().rollBackToSavepoint(tableSavepoint);
    index.getChain().getHistory().setRules(rules);
    pending.entries.truncate(entriesLength);
    pending.content.truncate(contentLength);
  }
}
