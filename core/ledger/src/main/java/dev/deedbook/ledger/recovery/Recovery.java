package dev.deedbook.ledger.recovery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.chain.ChainState;
import dev.deedbook.ledger.chain.EntryScanner;
import dev.deedbook.ledger.error.Fault;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.index.LedgerIndex;
import dev.deedbook.ledger.keys.WriterKeyring;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.store.ReadSession;
import dev.deedbook.store.StorageView;
import dev.deedbook.store.Store;
import dev.deedbook.store.WriteSession;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Prepares a store for reading or writing. For a writer it performs crash recovery, and refuses any
 * state in which the writer would sign a fork.
 */
public final class Recovery {

  private static final String RESTORE_ADVICE =
      "Restore it from a backup. A changed entry has no other remedy; what is missing can be given up"
          + " with `deedbook recover --accept-loss`";

  private final Store store;
  private final LedgerIndex index;
  private final RecoverySettings settings;
  private final CheckpointStateStore stateStore;
  private final RollbackDetector rollbackDetector;
  private final StoreInspector inspector;
  private final WriterKeyring secrets;
  private final RestrictionStore restrictions;

  public Recovery(Store store, LedgerIndex index, RecoverySettings settings) {
    this.store = store;
    this.index = index;
    this.settings = settings;
    stateStore = new CheckpointStateStore(settings.getHome());
    rollbackDetector = new RollbackDetector(store, index, stateStore);
    inspector = new StoreInspector(store, index, stateStore, rollbackDetector);
    secrets = new WriterKeyring(settings.getHome(), settings.getKeys(), index);
    restrictions = new RestrictionStore(settings.getHome(), index);
  }

  /**
   * The erasures and revocations that lost entries may have contained.
   *
   * @param isComplete false if there may have been more than this user knows of
   */
  public record LostRestrictions(List<LedgerEvent> known, boolean isComplete) {}

  /**
   * What a writer must record before anything else.
   *
   * @param event the recovery event, or null if nothing was recovered
   * @param initializer null unless the ledger was created for this write
   */
  public record Preparation(
      @Nullable LedgerEvent event,
      @Nullable LostRestrictions lost,
      @Nullable LedgerInitializer initializer) {}

  public WriterKeyring getKeyring() {
    return secrets;
  }

  public static String describeRollback(long size, Checkpoint savedCheckpoint) {
    return "it was rolled back: it has "
        + size
        + " sealed entries, but "
        + savedCheckpoint.size()
        + " were sealed here before";
  }

  public static String describeFork(Checkpoint savedCheckpoint) {
    return "it has forked: its first "
        + savedCheckpoint.size()
        + " entries are not those that were sealed here before";
  }

  /**
   * Whether {@code other} contains the ledger {@code origin}. An unparsable checkpoint counts as a
   * match.
   */
  public static boolean containsLedger(Store other, String origin) throws IOException {
    byte[] bytes = other.peekCheckpoint();
    Checkpoint checkpoint = bytes == null ? null : Checkpoint.parse(bytes);
    return bytes != null && (checkpoint == null || checkpoint.origin().equals(origin));
  }

  public void prepareToRead(ReadSession session) throws IOException {
    MoveMarker.requireAbsent(session, store);
    if (!session.exists()) {
      requireNotLost(store, stateStore);
      throw createMissingError(store);
    }
    String fault = inspector.inspectStore(session, false, false).fault();
    if (fault != null) {
      throw LedgerException.createInvalid(
          fault + ". " + (store.isShared() ? RESTORE_ADVICE : "Run `deedbook verify`"));
    }
  }

  /**
   * Throws if the store is a copy or has lost entries, since a move would make it authoritative.
   */
  public void prepareToMove(ReadSession session) throws IOException {
    StoreInspector.Inspection inspection = inspector.inspectStore(session, true, false);
    if (inspection.fault() != null || inspection.restored()) {
      throw LedgerException.createInvalid(
          requireNonNullElse(
                  inspection.fault(),
                  "the stored checkpoint is older than the last one that you sealed")
              + ". Run `deedbook recover`");
    }
  }

  public static void requireNotLost(Store store, CheckpointStateStore stateStore)
      throws IOException {
    CheckpointStateStore.State lost =
        store.isShared() ? stateStore.readByLocation(store.getLocation()) : null;
    // A reader's snapshot may be older than the ledger.
    if (lost != null && store.peekCheckpoint() == null) {
      throw LedgerException.createInvalid(
          "it has vanished: "
              + store.getLocation()
              + " holds no ledger, but one of "
              + lost.checkpoint().size()
              + " entries was seen there. "
              + RESTORE_ADVICE);
    }
  }

  public static LedgerException createMissingError(Store store) {
    return new LedgerException(
        LedgerException.Problem.MISSING,
        "there is no ledger at "
            + store.getLocation()
            + ". Start one with `deedbook import` or `deedbook init`, or name one with --log");
  }

  /** Prepares the store for a commit. */
  public Preparation prepareToWrite(WriteSession session, boolean acceptLoss) throws IOException {
    MoveMarker.requireAbsent(session, store);
    LedgerInitializer initializer = null;
    if (!session.exists()) {
      requireNotLost(store, stateStore);
      initializer = LedgerInitializer.createLedger(store, session, settings);
    }
    boolean hadSavedState = acceptLoss && hasSavedState(session);
    StoreInspector.Inspection inspection = inspector.inspectStore(session, true, acceptLoss);
    JsonObject.Builder event = LedgerEvent.createBuilder(LedgerEvent.Type.RECOVERY);
    String fault = inspection.fault();
    if (fault == null && index.getChain().getContentFaults().getFirstEntry() != 0) {
      fault =
          EntryScanner.createContentFault(index.getChain().getContentFaults().getFirstEntry())
              .toString();
    }
    if (fault != null) {
      if (!acceptLoss) {
        throw LedgerException.createInvalid(fault + ". " + RESTORE_ADVICE);
      }
      event.put(
          ChainState.ACCEPTED_LOSS, new LossAcceptor(index, session).acceptLoss(inspection, fault));
    } else if (inspection.restored()) {
      event.put("restored_checkpoint", requireNonNull(inspection.target()).text());
    }
    LostRestrictions lost =
        acceptLoss ? findLostRestrictions(inspection, hadSavedState, session) : null;
    if (lost != null) {
      secrets.reinstateSignerIfRetired();
      event.put("reapplied_restrictions", lost.isComplete ? "all" : "known");
    }
    requireWritable();
    rollbackDetector.saveObservedLoss(session);
    if (inspection.state() == null
        || !inspection.state().location().equals(store.getLocation())
        || !inspection
            .state()
            .checkpoint()
            .origin()
            .equals(index.getChain().getHeader().origin())) {
      stateStore.saveState(
          store.getLocation(),
          requireNonNullElse(
              inspection.target(),
              Checkpoint.sign(
                  index.getChain().getHeader().origin(),
                  1,
                  index.getChain().getTree().computeRoot(1),
                  secrets.getSigningKey())));
    }
    List<WriteSession.QuarantinedTail> setAside = quarantineTails(session);
    if (!setAside.isEmpty()) {
      event.put("set_aside", Json.arrayOf(setAside, Recovery::toJson));
    }
    if (index.getChain().getErasures().getPendingCount() > 0) {
      event.put("erased", index.getChain().getErasures().getPendingCount());
      applyErasures(session, inspection.target());
    }
    JsonObject json = event.build();
    return new Preparation(json.size() > 1 ? new LedgerEvent(json) : null, lost, initializer);
  }

  private boolean hasSavedState(StorageView stored) throws IOException {
    byte[] bytes = stored.readCheckpoint();
    Checkpoint storedCheckpoint = bytes == null ? null : Checkpoint.parse(bytes);
    return storedCheckpoint != null && stateStore.readByOrigin(storedCheckpoint.origin()) != null;
  }

  /**
   * Returns null if there is no evidence of lost restrictions. Without saved state a loss is
   * undetectable, so one is assumed.
   */
  private @Nullable LostRestrictions findLostRestrictions(
      StoreInspector.Inspection inspection, boolean hadSavedState, StorageView stored)
      throws IOException {
    List<LedgerEvent> known = restrictions.loadUnapplied(stored);
    if (inspection.fault() == null && hadSavedState) {
      return known.isEmpty() ? null : new LostRestrictions(known, true);
    }
    // Any node can write to a shared store, and this node may not have observed every entry.
    return new LostRestrictions(
        known, hadSavedState && !store.isShared() && restrictions.isMaintained());
  }

  /** Saves the user's copy of the erasures and revocations. Call it once they are durable. */
  public void saveRestrictions(StorageView stored) throws IOException {
    restrictions.save(stored);
  }

  /**
   * Executes pending erasures. The content is removed last, since after a crash its presence shows
   * that they are incomplete.
   */
  private void applyErasures(WriteSession session, @Nullable Checkpoint target) throws IOException {
    LongPredicate erased = index.getChain().getErasures().copyErasedSet();
    boolean sealed = target != null && target.size() == index.getChain().size();
    index.discardAllCopies();
    session.deleteQuarantinedTails();
    session.removeContent(erased);
    Fault fault =
        sealed
            ? index.synchronizeTo(requireNonNull(target), session)
            : index.rebuildUnsealed(session);
    if (fault != null) {
      throw LedgerException.createInvalid(fault.toString());
    }
  }

  private void requireWritable() throws IOException {
    long unknown = index.getChain().getCounter(ChainState.Counter.UNKNOWN_EVENT);
    if (unknown != 0) {
      throw LedgerException.createRefused(
          "entry "
              + unknown
              + " is an event that this version does not know, so it cannot write here. Upgrade"
              + " Deedbook");
    }
    secrets.getSigningKey();
  }

  private List<WriteSession.QuarantinedTail> quarantineTails(WriteSession session)
      throws IOException {
    ChainState chain = index.getChain();
    for (LedgerPart part : LedgerPart.values()) {
      long end = chain.getEndOffset(part);
      if (session.getLength(part) > end) {
        session.quarantineTail(part, end, chain.size());
      }
    }
    // Includes bytes that an earlier recovery quarantined, if it crashed before recording that.
    return session.listQuarantinedTails(chain.size());
  }

  /**
   * Describes quarantined bytes. Content lines include their salts, so the hash reveals nothing
   * about them.
   */
  private static Json toJson(WriteSession.QuarantinedTail moved) {
    return Json.newObject()
        .put("part", moved.part())
        .put("file", moved.file())
        .put("bytes", moved.length())
        .put("sha256", moved.sha256().hex())
        .build();
  }

  /** Saves {@code checkpoint}, which must be durable in the store. */
  public void saveCheckpoint(Checkpoint checkpoint) throws IOException {
    stateStore.updateCheckpoint(checkpoint);
  }
}
