package dev.deedbook.ledger;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.ledger.index.LedgerIndex;
import dev.deedbook.ledger.recovery.CheckpointStateStore;
import dev.deedbook.ledger.recovery.MoveMarker;
import dev.deedbook.ledger.recovery.Recovery;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.store.ReadSession;
import dev.deedbook.store.StorageView;
import dev.deedbook.store.Store;
import dev.deedbook.store.WritableStore;
import dev.deedbook.store.WriteSession;
import dev.deedbook.tlog.Checkpoint;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.UUID;

/**
 * Moves a ledger to another store, byte for byte.
 *
 * <p>The target is marked as incomplete, written and verified. Then the source is marked as moved,
 * and only then is the target's marker removed. After a crash at any step at most one store accepts
 * writes, and repeating the move completes it. The source's data is not deleted.
 */
public final class LedgerMover {
  private final WritableStore sourceStore;
  private final WritableStore targetStore;
  private final UserDirectories home;
  private final CheckpointStateStore stateStore;

  private LedgerMover(WritableStore sourceStore, WritableStore targetStore, UserDirectories home) {
    this.sourceStore = sourceStore;
    this.targetStore = targetStore;
    this.home = home;
    stateStore = new CheckpointStateStore(home);
  }

  /** Moves the ledger and returns its seal. No signing key is required. */
  public static Verification.Seal moveLedger(
      Store sourceStore, Store targetStore, UserDirectories home) throws IOException {
    if (sourceStore.getLocation().equals(targetStore.getLocation())) {
      throw LedgerException.createRefused(
          "the ledger is at " + targetStore.getLocation() + " already");
    }
    return new LedgerMover(
            WritableStore.requireWritable(sourceStore),
            WritableStore.requireWritable(targetStore),
            home)
        .moveLedger();
  }

  @SuppressWarnings("try")
  private Verification.Seal moveLedger() throws IOException {
    // Locking a directory for writing would create it.
    try (ReadSession source = sourceStore.lockForReading()) {
      if (!source.exists()) {
        MoveMarker.requireAbsent(source, sourceStore);
        throw Recovery.createMissingError(sourceStore);
      }
    }
    try (LedgerIndex index = LedgerIndex.of(sourceStore, home);
        Closeable lock = index.lock();
        WriteSession source = sourceStore.lockForWriting()) {
      MoveMarker sourceMarker = MoveMarker.read(source);
      if (sourceMarker != null && !sourceMarker.isSource()) {
        throw LedgerException.createRefused(sourceMarker.formatMessage(sourceStore));
      }
      if (sourceMarker != null) {
        return resumeMove(source, sourceMarker);
      }
      new Recovery(
              sourceStore, index, new RecoverySettingsAdapter(Options.defaults().withHome(home)))
          .prepareToMove(source);
      return startMove(source);
    }
  }

  private Verification.Seal startMove(WriteSession source) throws IOException {
    Verification.Seal seal = requireValidSeal(source, List.of());
    try (WriteSession target = targetStore.lockForWriting()) {
      MoveMarker previousMarker = MoveMarker.read(target);
      if (previousMarker == null
          ? target.exists()
          : verifyLedger(source, List.of(previousMarker.checkpoint())).fault() != null) {
        throw LedgerException.createRefused(
            "there is a ledger at "
                + targetStore.getLocation()
                + " already, and a move never overwrites one");
      }
      String id = UUID.randomUUID().toString();
      target.writeMoveMarker(
          new MoveMarker(false, sourceStore.getLocation(), id, seal.checkpoint()).toBytes());
      target.copyFrom(source);
      for (Map.Entry<String, byte[]> anchor : source.readAnchors().entrySet()) {
        target.addAnchor(anchor.getKey(), anchor.getValue());
      }
      requireIdenticalCopy(source, target);
      source.writeMoveMarker(
          new MoveMarker(true, targetStore.getLocation(), id, seal.checkpoint()).toBytes());
      return completeMove(target, seal);
    }
  }

  private Verification.Seal resumeMove(WriteSession source, MoveMarker sourceMarker)
      throws IOException {
    try (ReadSession target = targetStore.lockForReading()) {
      if (!target.exists()) {
        throw LedgerException.createRefused(sourceMarker.formatMessage(sourceStore));
      }
    }
    try (WriteSession target = targetStore.lockForWriting()) {
      MoveMarker targetMarker = MoveMarker.read(target);
      if (targetMarker != null
          && (targetMarker.isSource() || !targetMarker.id().equals(sourceMarker.id()))) {
        throw LedgerException.createRefused(sourceMarker.formatMessage(sourceStore));
      }
      if (targetMarker != null) {
        requireIdenticalCopy(source, target);
      }
      return completeMove(target, requireValidSeal(target, List.of(sourceMarker.checkpoint())));
    }
  }

  private Verification.Seal completeMove(WriteSession target, Verification.Seal seal)
      throws IOException {
    target.writeMoveMarker(null);
    CheckpointStateStore.State state = stateStore.readByOrigin(seal.checkpoint().origin());
    boolean isStateCurrent = state != null && state.checkpoint().size() >= seal.checkpoint().size();
    stateStore.saveState(
        targetStore.getLocation(),
        state != null && isStateCurrent ? state.checkpoint() : seal.checkpoint());
    return seal;
  }

  private void requireIdenticalCopy(StorageView source, StorageView copy) throws IOException {
    boolean isIdentical = Arrays.equals(source.readCheckpoint(), copy.readCheckpoint());
    for (LedgerPart part : LedgerPart.values()) {
      isIdentical &= hashPart(source, part).equals(hashPart(copy, part));
    }
    SortedMap<String, byte[]> anchors = copy.readAnchors();
    for (Map.Entry<String, byte[]> anchor : source.readAnchors().entrySet()) {
      isIdentical &= Arrays.equals(anchor.getValue(), anchors.get(anchor.getKey()));
    }
    if (!isIdentical) {
      throw new IOException(
          "the copy at "
              + targetStore.getLocation()
              + " differs from the source ledger, and stays closed to writes");
    }
    requireValidSeal(copy, List.of());
  }

  private static Digest hashPart(StorageView stored, LedgerPart part) throws IOException {
    try (InputStream in = stored.open(part, 0)) {
      return DurableFiles.computeSha256(in, Long.MAX_VALUE);
    }
  }

  private Verification.Seal requireValidSeal(
      StorageView stored, List<Checkpoint> requiredCheckpoints) throws IOException {
    Verification verification = verifyLedger(stored, requiredCheckpoints);
    if (verification.fault() != null) {
      throw LedgerException.createInvalid(verification.fault().toString());
    }
    return requireNonNull(verification.seal());
  }

  private Verification verifyLedger(StorageView stored, List<Checkpoint> requiredCheckpoints)
      throws IOException {
    return new LedgerIntegrityCheck(stored, new SignerTrustPolicy(home, null, true))
        .run((entry, payload) -> {}, null, requiredCheckpoints)
        .verification();
  }
}
