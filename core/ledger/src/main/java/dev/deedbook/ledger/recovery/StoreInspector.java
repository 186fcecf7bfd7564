package dev.deedbook.ledger.recovery;

import dev.deedbook.entry.EntryFormat;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.entry.LedgerHeader;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.chain.StoredRecordReader;
import dev.deedbook.ledger.error.Fault;
import dev.deedbook.ledger.error.IntegrityException;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.index.LedgerIndex;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.store.ReadSession;
import dev.deedbook.store.StorageView;
import dev.deedbook.store.Store;
import dev.deedbook.stream.LineBlockReader;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a store against the user's saved checkpoint state, and synchronizes the index with it. */
final class StoreInspector {
  private final Store store;
  private final LedgerIndex index;
  private final CheckpointStateStore stateStore;
  private final RollbackDetector rollbackDetector;

  StoreInspector(
      Store store,
      LedgerIndex index,
      CheckpointStateStore stateStore,
      RollbackDetector rollbackDetector) {
    this.store = store;
    this.index = index;
    this.stateStore = stateStore;
    this.rollbackDetector = rollbackDetector;
  }

  /**
   * The result of inspecting a store.
   *
   * @param target the checkpoint that the index was asked to reach, if there is any
   * @param restored whether {@code target} is the saved checkpoint, because the store's is older or
   *     unreadable
   * @param fault why the store is invalid
   */
  record Inspection(
      @Nullable Checkpoint target,
      CheckpointStateStore.@Nullable State state,
      boolean restored,
      @Nullable String fault) {}

  Inspection inspectStore(ReadSession session, boolean writing, boolean acceptLoss)
      throws IOException {
    byte[] bytes = session.readCheckpoint();
    Checkpoint storedCheckpoint = bytes == null ? null : Checkpoint.parse(bytes);
    CheckpointStateStore.State state =
        storedCheckpoint == null
            ? findStateByHeader(session)
            : stateStore.readByOrigin(storedCheckpoint.origin());
    boolean otherLocation = state != null && !state.location().equals(store.getLocation());
    if (state != null
        && otherLocation
        && (writing || store.isShared())
        && isCopy(state, acceptLoss)) {
      if (writing) {
        throw LedgerException.createRefused(
            "this is a copy of the ledger at "
                + state.location()
                + ". Writing to both would fork it: write there, or "
                + (Store.isAddress(state.location())
                    ? "bring it here with `deedbook move`. If that one is lost, run `deedbook recover --accept-loss`"
                    : "remove that one first"));
      }
      state = null;
    } else if (store.isShared() && storedCheckpoint != null) {
      return inspectShared(session, storedCheckpoint, state, writing);
    } else if (otherLocation && !writing) {
      state = null;
    }
    boolean restored =
        state != null
            && (storedCheckpoint == null || storedCheckpoint.size() < state.checkpoint().size());
    Checkpoint target = state != null && restored ? state.checkpoint() : storedCheckpoint;
    if (target == null) {
      return new Inspection(null, null, false, "its checkpoint is missing or damaged");
    }
    Fault fault = index.synchronizeTo(target, session);
    String problem = null;
    if (fault != null) {
      problem =
          restored && storedCheckpoint != null
              ? Recovery.describeRollback(storedCheckpoint.size(), target)
              : fault.toString();
    } else if (state != null
        && !index
            .getChain()
            .getTree()
            .computeRoot(state.checkpoint().size())
            .equals(state.checkpoint().root())) {
      problem = Recovery.describeFork(state.checkpoint());
    } else if (storedCheckpoint == null
        && session.getLength(LedgerPart.ENTRIES)
            > index.getChain().getEndOffset(LedgerPart.ENTRIES)) {
      // The saved checkpoint may be older than the lost one, so later entries may have been
      // acknowledged.
      problem = "its checkpoint is missing or damaged";
    }
    return new Inspection(target, state, restored, problem);
  }

  /**
   * Whether this store is a copy of the ledger at {@code otherLocation}. Two addresses may refer to
   * one database, and a directory store cannot check whether an address still has the ledger.
   */
  private boolean isCopy(CheckpointStateStore.State otherLocation, boolean acceptLoss)
      throws IOException {
    return Store.isAddress(otherLocation.location())
        ? !store.isShared() && !acceptLoss
        : Recovery.containsLedger(
            store.resolveStore(otherLocation.location()), otherLocation.checkpoint().origin());
  }

  /**
   * Inspects a shared store. It commits a checkpoint atomically with its entries, so none is ever
   * restored.
   */
  private Inspection inspectShared(
      ReadSession session,
      Checkpoint storedCheckpoint,
      CheckpointStateStore.@Nullable State state,
      boolean writing)
      throws IOException {
    Fault fault = index.synchronizeTo(storedCheckpoint, session);
    if (fault != null
        || (!writing
            && state != null
            && RollbackDetector.isSnapshotOutdated(state, storedCheckpoint, store))) {
      return new Inspection(
          storedCheckpoint, state, false, fault == null ? null : fault.toString());
    }
    CheckpointStateStore.State locationState = stateStore.readByLocation(store.getLocation());
    boolean sameLedger =
        locationState != null
            && locationState.checkpoint().origin().equals(storedCheckpoint.origin());
    for (CheckpointStateStore.State observedState :
        Stream.concat(
                Stream.ofNullable(state), Stream.ofNullable(sameLedger ? null : locationState))
            .toList()) {
      String problem = rollbackDetector.findInconsistency(observedState.checkpoint(), session);
      if (problem != null) {
        return new Inspection(storedCheckpoint, observedState, false, problem);
      }
    }
    if (writing || !stateStore.isReadOnly()) {
      rollbackDetector.saveObservedCheckpoint(storedCheckpoint, state, sameLedger, session);
    }
    return new Inspection(
        storedCheckpoint,
        new CheckpointStateStore.State(store.getLocation(), storedCheckpoint),
        false,
        null);
  }

  /**
   * Finds the saved state by the header's origin, so that a copy without a checkpoint is still
   * detected.
   */
  private CheckpointStateStore.@Nullable State findStateByHeader(StorageView stored)
      throws IOException {
    try (InputStream in = stored.open(LedgerPart.ENTRIES, 0)) {
      return StoredRecordReader.parseEntry(
                      LineBlockReader.readFirstLine(in, 0, EntryFormat.LINE_BYTES_MAX))
                  .body()
              instanceof LedgerEvent first
          ? stateStore.readByOrigin(LedgerHeader.fromEvent(first).origin())
          : null;
    } catch (JsonException | IntegrityException e) {
      return null;
    }
  }
}
