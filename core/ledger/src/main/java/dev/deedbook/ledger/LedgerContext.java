package dev.deedbook.ledger;

import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.ledger.commit.BatchCommitter;
import dev.deedbook.ledger.commit.CommitQueue;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.index.LedgerIndex;
import dev.deedbook.ledger.recovery.Recovery;
import dev.deedbook.redact.Redactor;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.ReadSession;
import dev.deedbook.store.Store;
import dev.deedbook.store.WaitLimit;
import dev.deedbook.store.WritableStore;
import dev.deedbook.store.WriteSession;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The components of an open ledger that its readers and writers share. It defines their lock order.
 *
 * @param fallback set while another process does not release the index: the same ledger, with an
 *     index on the heap
 */
record LedgerContext(
    Store store,
    Options options,
    Redactor redactor,
    LedgerIndex index,
    Recovery recovery,
    AtomicReference<@Nullable LedgerContext> fallback) {
  static LedgerContext open(Store store, Options options) throws IOException {
    return create(store, options, options.createRedactor(), LedgerIndex.of(store, options.home()));
  }

  private static LedgerContext create(
      Store store, Options options, Redactor redactor, LedgerIndex index) {
    return new LedgerContext(
        store,
        options,
        redactor,
        index,
        new Recovery(store, index, new RecoverySettingsAdapter(options)),
        new AtomicReference<>());
  }

  SanitizedProposal sanitizeProposal(Proposal proposal) throws LedgerException {
    return SanitizedProposal.of(proposal, options, redactor);
  }

  <T extends @Nullable Object> T read(Ledger.Callback<Snapshot, T> callback) throws IOException {
    if (WaitLimit.getTimeout() != null) {
      return read(index.lock(), callback);
    }
    LedgerContext previous = fallback.get();
    Closeable lock;
    try {
      lock =
          WaitLimit.call(
              previous == null ? DirectoryStore.READ_LOCK_TIMEOUT : Duration.ZERO, index::lock);
    } catch (WaitLimit.TimeoutException e) {
      // The process that holds the index may be suspended, and may hold the store too.
      LedgerContext independent =
          previous != null
              ? previous
              : create(store, options, redactor, LedgerIndex.createOnHeap(options.home()));
      fallback.set(independent);
      return WaitLimit.call(Duration.ZERO, () -> independent.read(callback));
    }
    fallback.set(null);
    return read(lock, callback);
  }

  private <T extends @Nullable Object> T read(
      Closeable indexLock, Ledger.Callback<Snapshot, T> callback) throws IOException {
    try (indexLock;
        ReadSession session = store.lockForReading()) {
      recovery.prepareToRead(session);
      T result = callback.run(new Snapshot(index, session));
      index.saveIfDue();
      return result;
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /**
   * Performs crash recovery, and commits the queued tasks. Returns the recovery entry, or null if
   * no recovery was needed.
   */
  @SuppressWarnings("try")
  @Nullable Entry recoverAndCommitBatch(
      CommitQueue<Transaction>.@Nullable LeaderTerm leaderTerm, boolean acceptLoss)
      throws IOException {
    try (Closeable lock = index.lock();
        WriteSession session = WritableStore.requireWritable(store).lockForWriting()) {
      Recovery.Preparation prepared = recovery.prepareToWrite(session, acceptLoss);
      LedgerEvent recoveryEvent = prepared.event();
      var committer =
          new BatchCommitter<>(index, recovery, session, pending -> new Transaction(this, pending));
      Entry recoveryEntry;
      try {
        recoveryEntry =
            recoveryEvent == null ? null : committer.getTransaction().append(recoveryEvent);
        if (prepared.lost() != null) {
          RestrictionReplayer.reapplyRestrictions(
              prepared.lost(), !recovery.getKeyring().hasSigningKey(), committer.getTransaction());
        }
        committer.commitBatches(leaderTerm);
      } catch (IOException | RuntimeException | Error e) {
        index.invalidate();
        throw e;
      }
      if (prepared.initializer() != null
          && index.getChain().size() == 1
          && leaderTerm != null
          && leaderTerm.hasOnlyFailures()) {
        index.discard();
        prepared.initializer().undoCreation(session);
        return null;
      }
      recovery.getKeyring().retireRotatedKeysIfDue();
      recovery.saveRestrictions(session);
      index.saveIfDue();
      return recoveryEntry;
    }
  }
}
