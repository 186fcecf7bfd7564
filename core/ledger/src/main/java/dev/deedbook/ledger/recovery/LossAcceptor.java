package dev.deedbook.ledger.recovery;

import dev.deedbook.json.Json;
import dev.deedbook.ledger.chain.ChainState;
import dev.deedbook.ledger.error.Fault;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.index.LedgerIndex;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.store.WriteSession;
import dev.deedbook.tlog.Checkpoint;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Recovers a ledger that has lost entries or content, after its owner accepts the loss. */
final class LossAcceptor {
  private final LedgerIndex index;
  private final WriteSession session;

  LossAcceptor(LedgerIndex index, WriteSession session) {
    this.index = index;
    this.session = session;
  }

  /**
   * Keeps every entry that still verifies, and returns the description of the loss. Corrupt entries
   * are never truncated.
   */
  Json acceptLoss(StoreInspector.Inspection inspection, String fault) throws IOException {
    byte[] bytes = session.readCheckpoint();
    Checkpoint storedCheckpoint = bytes == null ? null : Checkpoint.parse(bytes);
    Checkpoint savedCheckpoint =
        inspection.state() == null ? null : inspection.state().checkpoint();
    boolean sealed =
        inspection.fault() == null
            || (storedCheckpoint != null && index.synchronizeTo(storedCheckpoint, session) == null);
    if (!sealed) {
      Fault scanFault = index.rebuildUnsealed(session);
      long size = index.getChain().size();
      boolean rewritten =
          conflictsWithIndex(storedCheckpoint) || conflictsWithIndex(savedCheckpoint);
      if (size == 0 || rewritten || (scanFault != null && !endsWithPartialLine())) {
        throw LedgerException.createInvalid(
            (scanFault != null ? scanFault.toString() : fault)
                + ". Damage is never repaired or truncated: restore the directory from a backup, or move"
                + " it away to start a new ledger");
      }
    }
    return Json.newObject()
        .put("cause", fault)
        .putIfPresent("last_checkpoint", savedCheckpoint == null ? null : savedCheckpoint.text())
        .put(ChainState.WERE_SEALED, sealed)
        .put(ChainState.LOST_CONTENT, index.getChain().getContentFaults().toJson())
        .build();
  }

  private boolean conflictsWithIndex(@Nullable Checkpoint checkpoint) {
    return checkpoint != null
        && index.getChain().size() >= checkpoint.size()
        && !index.getChain().getTree().computeRoot(checkpoint.size()).equals(checkpoint.root());
  }

  /** Whether only one unterminated line follows the verified entries, as in a truncated file. */
  private boolean endsWithPartialLine() throws IOException {
    try (InputStream in =
        new BufferedInputStream(
            session.open(LedgerPart.ENTRIES, index.getChain().getEndOffset(LedgerPart.ENTRIES)))) {
      int next = in.read();
      while (next >= 0 && next != '\n') {
        next = in.read();
      }
      return next < 0;
    }
  }
}
