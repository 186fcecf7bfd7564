package dev.deedbook.ledger;

import dev.deedbook.ledger.recovery.CheckpointStateStore;
import dev.deedbook.ledger.recovery.LedgerInitializer;
import dev.deedbook.ledger.recovery.MoveMarker;
import dev.deedbook.store.Store;
import dev.deedbook.store.WritableStore;
import dev.deedbook.store.WriteSession;
import java.io.IOException;

/** Replaces a ledger that is missing from a shared store and has no backup. */
public final class LostLedgerReplacer {
  private LostLedgerReplacer() {}

  /**
   * Creates a ledger whose header references the lost one. Returns false, and does nothing, unless
   * a ledger is missing from {@code store}.
   */
  public static boolean replaceLedger(Store store, Options options) throws IOException {
    if (!store.isShared()
        || new CheckpointStateStore(options.home()).readByLocation(store.getLocation()) == null) {
      return false;
    }
    try (WriteSession session = WritableStore.requireWritable(store).lockForWriting()) {
      MoveMarker.requireAbsent(session, store);
      if (session.exists()) {
        return false;
      }
      LedgerInitializer.createLedger(store, session, new RecoverySettingsAdapter(options));
      return true;
    }
  }
}
