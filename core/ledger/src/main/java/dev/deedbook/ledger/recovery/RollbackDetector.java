package dev.deedbook.ledger.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.ledger.chain.ChainState;
import dev.deedbook.ledger.index.LedgerIndex;
import dev.deedbook.store.StorageView;
import dev.deedbook.store.Store;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Detects a rollback or fork of a shared store, by comparing it with the newest checkpoint that
 * this user has observed, from any signer and at any address. A rollback is accepted only if the
 * ledger itself records the loss.
 */
public final class RollbackDetector {
  private final Store store;
  private final LedgerIndex index;
  private final CheckpointStateStore stateStore;

  /** The entry hash of the loss that is already saved, which avoids rereading that entry. */
  private @Nullable Digest savedLossHash;

  RollbackDetector(Store store, LedgerIndex index, CheckpointStateStore stateStore) {
    this.store = store;
    this.index = index;
    this.stateStore = stateStore;
  }

  /**
   * Whether {@code state} is ahead of a reader's snapshot only because of a commit after the
   * snapshot.
   */
  public static boolean isSnapshotOutdated(
      CheckpointStateStore.State state, Checkpoint storedCheckpoint, Store store)
      throws IOException {
    if (!store.isShared() || state.checkpoint().size() <= storedCheckpoint.size()) {
      return false;
    }
    byte[] bytes = store.peekCheckpoint();
    Checkpoint currentCheckpoint = bytes == null ? null : Checkpoint.parse(bytes);
    return currentCheckpoint != null
        && currentCheckpoint.size() > storedCheckpoint.size()
        && currentCheckpoint.size() >= state.checkpoint().size();
  }

  /** Whether {@code chain} records a loss that is newer than every loss in {@code stateStore}. */
  public static boolean hasNewerAcceptedLoss(
      ChainState chain,
      @Nullable Instant lossTime,
      Checkpoint observed,
      CheckpointStateStore stateStore)
      throws IOException {
    return lossTime != null
        && lossTime.isAfter(stateStore.readLastLossTime(observed.origin()))
        && hasKeyOf(chain, observed);
  }

  /**
   * Whether a key of {@code chain} signed {@code observed}. Anyone can forge a ledger that records
   * a loss, but not with that key.
   */
  static boolean hasKeyOf(ChainState chain, Checkpoint observed) {
    return chain.listSigners().stream().anyMatch(observed::isSignedBy);
  }

  /**
   * Whether {@code chain} was created to replace the lost ledger that {@code observed} belongs to.
   */
  private static boolean isSuccessorOf(ChainState chain, Checkpoint observed) {
    String follows = chain.getHeader().predecessorCheckpoint();
    Checkpoint lost = follows == null ? null : Checkpoint.parse(follows.getBytes(UTF_8));
    return lost != null && lost.origin().equals(observed.origin()) && hasKeyOf(chain, observed);
  }

  /** Returns why the indexed ledger does not extend {@code observed}, or null if it does. */
  @Nullable String findInconsistency(Checkpoint observed, StorageView stored) throws IOException {
    ChainState chain = index.getChain();
    if (!observed.origin().equals(chain.getHeader().origin())) {
      return isSuccessorOf(chain, observed)
          ? null
          : "it was replaced: another ledger, of "
              + observed.size()
              + " entries, was seen at "
              + store.getLocation()
              + " before";
    }
    boolean behind = chain.size() < observed.size();
    if ((!behind && chain.getTree().computeRoot(observed.size()).equals(observed.root()))
        || hasNewerAcceptedLoss(chain, readLossTime(stored), observed, stateStore)) {
      return null;
    }
    return behind
        ? "it was rolled back: "
            + store.getLocation()
            + " has "
            + chain.size()
            + " entries, and is behind the checkpoint of "
            + observed.size()
            + " that was seen before"
        : Recovery.describeFork(observed);
  }

  private @Nullable Instant readLossTime(StorageView stored) throws IOException {
    long loss = index.getChain().getCounter(ChainState.Counter.LOSS);
    return loss == 0 ? null : index.readEntry(loss, stored).at();
  }

  /** Saves the checkpoint that the index has verified. */
  void saveObservedCheckpoint(
      Checkpoint storedCheckpoint,
      CheckpointStateStore.@Nullable State state,
      boolean isLocationSaved,
      StorageView stored)
      throws IOException {
    if (state == null || !Store.isAddress(state.location())) {
      stateStore.saveState(store.getLocation(), storedCheckpoint);
    } else {
      if (!storedCheckpoint.hasSameTreeHead(state.checkpoint())) {
        stateStore.updateCheckpoint(storedCheckpoint);
      }
      if (!isLocationSaved) {
        stateStore.saveOriginForLocation(store.getLocation(), storedCheckpoint.origin());
      }
    }
    saveObservedLoss(stored);
  }

  /** Saves the time of the last loss, so that it justifies only one rollback. */
  void saveObservedLoss(StorageView stored) throws IOException {
    long loss = index.getChain().getCounter(ChainState.Counter.LOSS);
    if (loss != 0 && !index.getChain().getTree().getLeafHash(loss).equals(savedLossHash)) {
      stateStore.saveLossTime(
          index.getChain().getHeader().origin(), requireNonNull(readLossTime(stored)));
      savedLossHash = index.getChain().getTree().getLeafHash(loss);
    }
  }
}
