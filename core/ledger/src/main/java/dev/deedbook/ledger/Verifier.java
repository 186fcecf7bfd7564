package dev.deedbook.ledger;

import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.Entry;
import dev.deedbook.ledger.chain.ChainState;
import dev.deedbook.ledger.error.Fault;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.ledger.recovery.CheckpointStateStore;
import dev.deedbook.ledger.recovery.MoveMarker;
import dev.deedbook.ledger.recovery.Recovery;
import dev.deedbook.ledger.recovery.RollbackDetector;
import dev.deedbook.payload.Payload;
import dev.deedbook.store.ConnectionStrings;
import dev.deedbook.store.DeedFile;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.store.ReadSession;
import dev.deedbook.store.StorageView;
import dev.deedbook.store.Store;
import dev.deedbook.table.TableSet;
import dev.deedbook.tlog.Checkpoint;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * Verifies a ledger from its stored bytes: it never reads an index, and never writes. Immutable and
 * thread-safe. Concurrent writes are allowed; the result describes the ledger at the start of the
 * verification.
 */
public final class Verifier {
  private final SignerTrustPolicy trustPolicy;
  private final EntryListener entryListener;
  private final List<Checkpoint> requiredCheckpoints;
  private final List<PublicKey> signerHistory;

  /** Receives each verified entry, with the payload of its record. */
  public interface EntryListener {
    void onVerified(Entry entry, @Nullable Payload payload);
  }

  /** Trusts the user's own keys, and those added with {@link UserDirectories#addTrustedKey}. */
  public Verifier(UserDirectories home) {
    this(new SignerTrustPolicy(home, null, false), (entry, payload) -> {}, List.of(), List.of());
  }

  private Verifier(
      SignerTrustPolicy trustPolicy,
      EntryListener entryListener,
      List<Checkpoint> requiredCheckpoints,
      List<PublicKey> signerHistory) {
    this.trustPolicy = trustPolicy;
    this.entryListener = entryListener;
    this.requiredCheckpoints = requiredCheckpoints;
    this.signerHistory = signerHistory;
  }

  /** Trusts only {@code keys} and their successors by rotation. */
  public Verifier withTrustedKeys(List<PublicKey> keys) {
    keys.forEach(PublicKey::requireLargeOrder);
    return new Verifier(
        new SignerTrustPolicy(trustPolicy.home(), List.copyOf(keys), false),
        entryListener,
        requiredCheckpoints,
        signerHistory);
  }

  /** Accepts any signer, so the ledger's origin is not authenticated. */
  public Verifier withAnySigner() {
    return new Verifier(
        new SignerTrustPolicy(trustPolicy.home(), null, true),
        entryListener,
        requiredCheckpoints,
        signerHistory);
  }

  /** Requires the ledger to extend each of {@code checkpoints}. */
  public Verifier withRequiredCheckpoints(List<Checkpoint> checkpoints) {
    return new Verifier(trustPolicy, entryListener, List.copyOf(checkpoints), signerHistory);
  }

  /** Reports the number of entries verified so far, after each one. */
  public Verifier withProgressListener(LongConsumer listener) {
    return withEntryListener((entry, payload) -> listener.accept(entry.n() + 1));
  }

  public Verifier withEntryListener(EntryListener other) {
    return new Verifier(trustPolicy, other, requiredCheckpoints, signerHistory);
  }

  /**
   * Whether a checkpoint of {@code size} entries is trusted if the last of {@code signers}, which
   * are in rotation order, signed it.
   */
  public boolean isTrusted(List<PublicKey> signers, long size) {
    return trustPolicy.describeTrustedSigner(signers, size) != null;
  }

  /**
   * Adds a valid seal to {@code verification}, with an unknown-signer finding unless {@link
   * #isTrusted} is true.
   */
  public Verification addSealResult(Verification verification, List<PublicKey> signers, long size) {
    return trustPolicy.addSignerResult(verification, "the seal", signers, size);
  }

  /**
   * Adds a valid signature to {@code verification}, with an unknown-signer finding unless {@code
   * signer} is trusted.
   */
  public Verification addSignatureResult(
      Verification verification, String subject, PublicKey signer) {
    int signerIndex = signerHistory.indexOf(signer);
    return trustPolicy.addSignerResult(
        verification,
        subject,
        signerIndex < 0 ? List.of(signer) : signerHistory.subList(0, signerIndex + 1),
        null);
  }

  /** Lets {@link #addSignatureResult} follow the rotations of an intact ledger. */
  public Verifier withRotationsOf(VerifiedEvidence ledger) {
    return ledger instanceof VerifiedLedger verified && verified.verification().seal() != null
        ? new Verifier(
            trustPolicy, entryListener, requiredCheckpoints, verified.chain().listSigners())
        : this;
  }

  /** Verifies a ledger's directory or a {@code .deed} file. */
  public Verification verify(Path path) throws IOException {
    ConnectionStrings.requirePlainPath(path);
    try (VerifiedEvidence verified =
        Files.isDirectory(path)
            ? open(new DirectoryStore(path, new DurableFiles()))
            : openDeed(path)) {
      return verified.verification();
    }
  }

  public VerifiedEvidence open(Store store) throws IOException {
    VerifiedLedger first = openOnce(store);
    if (first.verification().fault() == null
        || first.chain().getContentFaults().getFirstEntry() == 0) {
      return first;
    }
    // Only an erasure modifies bytes during a read, and it advances the checkpoint.
    try (ReadSession session = store.lockForReading()) {
      if (Arrays.equals(session.readCheckpoint(), first.stored().readCheckpoint())) {
        return first;
      }
    }
    first.close();
    return openOnce(store);
  }

  private VerifiedLedger openOnce(Store store) throws IOException {
    var stateStore = new CheckpointStateStore(trustPolicy.home());
    StorageView frozen;
    CheckpointStateStore.State state;
    MoveMarker moveMarker;
    try (ReadSession session = store.lockForReading()) {
      moveMarker = MoveMarker.read(session);
      if (!session.exists()) {
        MoveMarker.requireAbsent(session, store);
        Recovery.requireNotLost(store, stateStore);
        throw Recovery.createMissingError(store);
      }
      frozen = session.createSnapshot();
      state = stateStore.readByLocation(store.getLocation());
    }
    byte[] bytes = frozen.readCheckpoint();
    Checkpoint storedCheckpoint = bytes == null ? null : Checkpoint.parse(bytes);
    if (moveMarker != null) {
      VerifiedLedger old = open(frozen, null);
      return old.withVerification(old.verification().withCaveat(moveMarker.formatMessage(store)));
    }
    CheckpointStateStore.State otherLocationState =
        state != null || storedCheckpoint == null
            ? null
            : stateStore.readByOrigin(storedCheckpoint.origin());
    CheckpointStateStore.State observed = state != null ? state : otherLocationState;
    if (storedCheckpoint != null
        && observed != null
        && RollbackDetector.isSnapshotOutdated(observed, storedCheckpoint, store)) {
      return open(frozen, null);
    }
    if (storedCheckpoint == null
        || otherLocationState == null
        || otherLocationState.checkpoint().size() <= storedCheckpoint.size()) {
      state = otherLocationState != null ? otherLocationState : state;
      VerifiedLedger withSavedState = open(frozen, state == null ? null : state.checkpoint());
      return state != null && store.isShared()
          ? reverifyAfterAcceptedLoss(withSavedState, state.checkpoint(), stateStore)
          : withSavedState;
    }
    VerifiedLedger copy = open(frozen, null);
    String staleCopyMessage =
        "the ledger is an older copy: "
            + otherLocationState.checkpoint().size()
            + " entries were sealed at "
            + otherLocationState.location();
    if (Store.isAddress(otherLocationState.location())) {
      return copy.withVerification(
          copy.verification().withFinding(VerificationStatus.UNVOUCHED, staleCopyMessage));
    }
    return copy.withVerification(
        Recovery.containsLedger(
                store.resolveStore(otherLocationState.location()), storedCheckpoint.origin())
            ? copy.verification().withCaveat(staleCopyMessage)
            : copy.verification()
                .withFinding(
                    VerificationStatus.UNVOUCHED,
                    staleCopyMessage + ", which no longer contains it"));
  }

  /**
   * Verifies again without the saved checkpoint if the ledger records a loss that another node
   * accepted after this node's last read.
   */
  private VerifiedLedger reverifyAfterAcceptedLoss(
      VerifiedLedger withSavedState, Checkpoint observed, CheckpointStateStore stateStore)
      throws IOException {
    long loss = withSavedState.chain().getCounter(ChainState.Counter.LOSS);
    if (withSavedState.verification().fault() == null || loss == 0) {
      return withSavedState;
    }
    var lossTime = new AtomicReference<@Nullable Instant>();
    VerifiedLedger withoutSavedState =
        withEntryListener(
                (entry, payload) -> lossTime.set(entry.n() == loss ? entry.at() : lossTime.get()))
            .open(withSavedState.stored(), null);
    return RollbackDetector.hasNewerAcceptedLoss(
            withoutSavedState.chain(), lossTime.get(), observed, stateStore)
        ? withoutSavedState
        : withSavedState;
  }

  public VerifiedEvidence openDeed(Path file) throws IOException {
    try {
      DeedFile deed = DeedFile.open(file);
      try {
        return open(deed, null);
      } catch (IOException | RuntimeException e) {
        deed.close();
        throw e;
      }
    } catch (ZipException | EOFException e) {
      return new VerifiedLedger(
          Verification.createInvalid(
              LedgerIntegrityCheck.SUBJECT, Fault.of("the file is damaged: " + e.getMessage())),
          DirectoryStore.openEntriesFile(file),
          new ChainState(new TableSet(), false),
          List.of());
    }
  }

  /**
   * Verifies a standalone {@code ledger.jsonl}, with the checkpoint in its directory if there is
   * one.
   */
  public VerifiedEvidence openEntries(Path file) throws IOException {
    return open(DirectoryStore.openEntriesFile(file), null);
  }

  private VerifiedLedger open(StorageView stored, @Nullable Checkpoint savedCheckpoint)
      throws IOException {
    return new LedgerIntegrityCheck(stored, trustPolicy)
        .run(entryListener, savedCheckpoint, requiredCheckpoints);
  }
}
