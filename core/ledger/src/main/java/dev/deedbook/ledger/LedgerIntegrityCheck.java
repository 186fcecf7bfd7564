package dev.deedbook.ledger;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.chain.ChainState;
import dev.deedbook.ledger.chain.EntryScanner;
import dev.deedbook.ledger.error.Fault;
import dev.deedbook.ledger.recovery.Recovery;
import dev.deedbook.store.StorageView;
import dev.deedbook.table.TableSet;
import dev.deedbook.tlog.Anchor;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One verification of a ledger's bytes: its entries, its seal, and each checkpoint that it must
 * extend.
 */
final class LedgerIntegrityCheck {
  static final String SUBJECT = "ledger";

  private final StorageView stored;
  private final SignerTrustPolicy trustPolicy;
  private final ChainState chain = new ChainState(new TableSet(), false);
  private final List<Anchor> anchors = new ArrayList<>();

  /**
   * The Merkle root at the size of each checkpoint to compare. Verification retains only the tree's
   * frontier, so these roots cannot be computed afterwards.
   */
  private final Map<Long, Digest> rootsBySize = new HashMap<>();

  LedgerIntegrityCheck(StorageView stored, SignerTrustPolicy trustPolicy) {
    this.stored = stored;
    this.trustPolicy = trustPolicy;
  }

  /**
   * Runs the verification.
   *
   * @param savedCheckpoint the last checkpoint that this user sealed at the ledger's location
   * @param requiredCheckpoints externally stored checkpoints that the ledger must extend
   */
  VerifiedLedger run(
      Verifier.EntryListener listener,
      @Nullable Checkpoint savedCheckpoint,
      List<Checkpoint> requiredCheckpoints)
      throws IOException {
    byte[] bytes = stored.readCheckpoint();
    Checkpoint checkpoint = bytes == null ? null : Checkpoint.parse(bytes);
    Fault fault =
        checkpoint == null && (bytes != null || !stored.isCheckpointOptional())
            ? Fault.of(bytes == null ? "the checkpoint is missing" : "the checkpoint is damaged")
            : readAnchors();
    Stream.of(
            Stream.ofNullable(savedCheckpoint),
            requiredCheckpoints.stream(),
            anchors.stream().map(Anchor::checkpoint))
        .flatMap(checkpoints -> checkpoints)
        .forEach(required -> rootsBySize.put(required.size(), Digest.ZERO));
    fault = fault != null ? fault : scanEntries(checkpoint, listener);
    fault =
        fault != null
            ? fault
            : findConsistencyFault(
                checkpoint == null ? null : savedCheckpoint, requiredCheckpoints);
    if (fault != null) {
      return new VerifiedLedger(
          Verification.createInvalid(SUBJECT, fault), stored, chain, List.of());
    }
    Verification result =
        new VerificationReporter(stored, chain, trustPolicy).createVerification(checkpoint);
    for (Checkpoint other : requiredCheckpoints) {
      result =
          result.withChecked(
              "that it extends the given checkpoint of " + other.size() + " entries");
    }
    if (checkpoint != null
        && savedCheckpoint != null
        && !savedCheckpoint.origin().equals(checkpoint.origin())) {
      result =
          result.withFinding(
              VerificationStatus.UNVOUCHED,
              "this is not the ledger that you last wrote at this location, which had "
                  + savedCheckpoint.size()
                  + " entries");
    }
    return new VerifiedLedger(result, stored, chain, List.copyOf(anchors));
  }

  private @Nullable Fault readAnchors() throws IOException {
    for (Map.Entry<String, byte[]> file : stored.readAnchors().entrySet()) {
      try {
        anchors.add(Anchor.read(file.getValue()));
      } catch (JsonException e) {
        return Fault.of("anchor " + file.getKey() + " is damaged: " + e.getMessage());
      }
    }
    return null;
  }

  private @Nullable Fault scanEntries(
      @Nullable Checkpoint checkpoint, Verifier.EntryListener listener) throws IOException {
    long[] sizes =
        LongStream.concat(
                rootsBySize.keySet().stream().mapToLong(size -> size),
                LongStream.of(Long.MAX_VALUE))
            .sorted()
            .toArray();
    var nextSizeIndex = new AtomicInteger();
    var scan =
        new EntryScanner(
            stored,
            chain,
            (entry, payload, offset, content) -> {
              listener.onVerified(entry, payload);
              if (chain.size() == sizes[nextSizeIndex.get()]) {
                rootsBySize.put(
                    sizes[nextSizeIndex.getAndIncrement()], chain.getTree().computeRoot());
              }
            });
    Fault fault = checkpoint == null ? scan.scanTo(Long.MAX_VALUE) : scan.scanTo(checkpoint);
    if (fault == null && chain.size() == 0) {
      return Fault.of("the ledger has no entries");
    }
    return fault == null && chain.getContentFaults().getFirstEntry() != 0
        ? EntryScanner.createContentFault(chain.getContentFaults().getFirstEntry())
        : fault;
  }

  private @Nullable Fault findConsistencyFault(
      @Nullable Checkpoint savedCheckpoint, List<Checkpoint> requiredCheckpoints)
      throws IOException {
    if (savedCheckpoint != null && savedCheckpoint.origin().equals(chain.getHeader().origin())) {
      if (savedCheckpoint.size() > chain.size() && !verifiesUpTo(savedCheckpoint)) {
        return Fault.of(Recovery.describeRollback(chain.size(), savedCheckpoint));
      }
      if (savedCheckpoint.size() <= chain.size()
          && !savedCheckpoint.root().equals(rootsBySize.get(savedCheckpoint.size()))) {
        return Fault.of(Recovery.describeFork(savedCheckpoint));
      }
    }
    for (Checkpoint other : requiredCheckpoints) {
      String problem = findInconsistency(other, "the given checkpoint");
      if (problem != null) {
        return Fault.of(problem);
      }
    }
    for (Anchor anchor : anchors) {
      Checkpoint anchored = anchor.checkpoint();
      String problem = findInconsistency(anchored, "anchor " + anchor.getFileName());
      // An anchor from before a recorded loss may be inconsistent, and is then ignored.
      if (problem != null && chain.getCounter(ChainState.Counter.LOSS) == 0) {
        return Fault.of(problem);
      }
    }
    anchors.removeIf(anchor -> findInconsistency(anchor.checkpoint(), "") != null);
    return null;
  }

  private @Nullable String findInconsistency(Checkpoint other, String description) {
    if (!other.origin().equals(chain.getHeader().origin())) {
      return description
          + " belongs to another ledger, "
          + JsonException.quoteExcerpt(other.origin());
    }
    if (other.size() > chain.size()) {
      return "the ledger was rolled back: it has "
          + chain.size()
          + " entries, but "
          + description
          + " seals "
          + other.size();
    }
    return other.root().equals(rootsBySize.get(other.size()))
        ? null
        : "the ledger has forked: its first "
            + other.size()
            + " entries are not those that "
            + description
            + " seals";
  }

  private boolean verifiesUpTo(Checkpoint savedCheckpoint) throws IOException {
    return new EntryScanner(
                stored,
                new ChainState(new TableSet(), false),
                (entry, payload, offset, content) -> {})
            .scanTo(savedCheckpoint)
        == null;
  }
}
