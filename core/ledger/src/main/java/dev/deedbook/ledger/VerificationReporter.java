package dev.deedbook.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.JsonReader;
import dev.deedbook.ledger.chain.ChainState;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.store.StorageView;
import dev.deedbook.stream.LineBlockReader;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the {@link Verification} of an intact ledger: its findings, and what was not checked. */
record VerificationReporter(StorageView stored, ChainState chain, SignerTrustPolicy trustPolicy) {
  private static final int LISTED_ROTATIONS_MAX = 5;

  Verification createVerification(@Nullable Checkpoint checkpoint) throws IOException {
    List<PublicKey> signers = chain.listSigners();
    Verification.Seal seal =
        checkpoint == null
            ? null
            : new Verification.Seal(
                checkpoint,
                signers.getLast(),
                trustPolicy.describeTrustedSigner(signers, chain.size()) != null);
    Verification result =
        Verification.createIntact(
                LedgerIntegrityCheck.SUBJECT
                    + " of "
                    + chain.size()
                    + (chain.size() == 1 ? " entry" : " entries"),
                chain.getHistory(),
                seal)
            .withChecked(
                "the hash chain, and the ids, signatures and verdicts of "
                    + chain.getHistory().size()
                    + " records");
    result =
        seal == null
            ? result.withFinding(
                VerificationStatus.UNVOUCHED,
                "there is no checkpoint beside the file, so anyone could have written it")
            : trustPolicy.addSignerResult(result, "the seal", signers, chain.size());
    result = describeContent(describeKeys(result, signers));
    if (hasUnsealedTail(LedgerPart.ENTRIES, chain.getEndOffset(LedgerPart.ENTRIES))
        || (!stored.isContentOmitted()
            && hasUnsealedTail(LedgerPart.CONTENT, chain.getEndOffset(LedgerPart.CONTENT)))) {
      result =
          result.withFinding(
              VerificationStatus.UNVOUCHED,
              "bytes follow the last sealed entry; `deedbook recover` quarantines them");
    }
    return describeGaps(result)
        .withUnchecked("completeness: it shows what was recorded, not that everything was")
        .withUnchecked("time: the entries' times are the writer's own claims");
  }

  private Verification describeKeys(Verification verification, List<PublicKey> signers) {
    Verification result = verification;
    int firstListed = Math.max(1, signers.size() - LISTED_ROTATIONS_MAX);
    if (firstListed > 1) {
      result =
          result.withChecked(
              "the rotations up to entry "
                  + chain.getKeyHistory().getRotationEntry(firstListed - 1));
    }
    for (int rotation = firstListed; rotation < signers.size(); rotation++) {
      result =
          result.withChecked(
              "the rotation from key "
                  + signers.get(rotation - 1).bytes().toShortHex()
                  + " in entry "
                  + chain.getKeyHistory().getRotationEntry(rotation));
    }
    List<PublicKey> revoked =
        signers.stream().filter(key -> chain.getKeyHistory().getRevocationEntry(key) != 0).toList();
    return revoked.isEmpty()
        ? result
        : result.withCaveat(
            (revoked.size() == 1
                    ? "its former key " + revoked.getFirst().bytes().toShortHex() + " is"
                    : revoked.size() + " of its former keys are")
                + " revoked, so keep this checkpoint and trust only the present key");
  }

  private Verification describeContent(Verification verification) {
    long itemCount = chain.getCounter(ChainState.Counter.CONTENT_ITEMS);
    Verification result =
        stored.isContentOmitted()
            ? verification.withUnchecked(
                "content: any prompts, arguments and outputs were withheld")
            : itemCount > 0
                ? verification.withChecked(
                    itemCount + (itemCount == 1 ? " item" : " items") + " of content")
                : verification;
    result =
        chain.getErasures().getErasedCount() == 0
            ? result
            : result.withUnchecked(
                "content: "
                    + chain.getErasures().getErasedCount()
                    + " items are recorded as erased");
    return chain.getErasures().getPendingCount() == 0
        ? result
        : result.withCaveat(
            "an erasure is sealed but not yet executed; `deedbook recover` completes it");
  }

  private Verification describeGaps(Verification verification) {
    Verification result = verification;
    if (chain.getCounter(ChainState.Counter.UNKNOWN_EVENT) != 0) {
      result =
          result.withFinding(
              VerificationStatus.UNVOUCHED,
              "entry "
                  + chain.getCounter(ChainState.Counter.UNKNOWN_EVENT)
                  + " is an event that this version does not know");
    }
    for (String loss : listLosses()) {
      result = result.withFinding(VerificationStatus.INCOMPLETE, loss);
    }
    return chain.getCounter(ChainState.Counter.LOST_CONTENT) == 0
        ? result
        : result.withUnchecked(
            "content: "
                + chain.getCounter(ChainState.Counter.LOST_CONTENT)
                + " items are recorded as lost");
  }

  /**
   * Every loss that the ledger records. Any one makes the answer {@link
   * VerificationStatus#INCOMPLETE}.
   */
  private List<String> listLosses() {
    var losses = new ArrayList<String>();
    if (chain.getCounter(ChainState.Counter.LOSS) != 0) {
      losses.add(
          "entry "
              + chain.getCounter(ChainState.Counter.LOSS)
              + " records that earlier evidence was lost");
    }
    if (chain.getCounter(ChainState.Counter.GAP) != 0) {
      losses.add(
          "entry "
              + chain.getCounter(ChainState.Counter.GAP)
              + " records a gap (live events dropped in all: "
              + chain.getCounter(ChainState.Counter.DROPPED_EVENTS)
              + ")");
    }
    if (chain.getCounter(ChainState.Counter.RESEALED) != 0) {
      losses.add(
          "the entries before "
              + chain.getCounter(ChainState.Counter.RESEALED)
              + " had lost their seal, and were sealed again as they were found");
    }
    String follows = chain.getHeader().predecessorCheckpoint();
    Checkpoint lost = follows == null ? null : Checkpoint.parse(follows.getBytes(UTF_8));
    if (lost != null) {
      losses.add("it follows a lost ledger of " + lost.size() + " entries at the same location");
    }
    return losses;
  }

  private boolean hasUnsealedTail(LedgerPart part, long end) throws IOException {
    long remainingBytes = stored.getLength(part) - end;
    if (remainingBytes <= 0) {
      return false;
    }
    try (InputStream in = stored.openSequentially(part, end)) {
      var block = new byte[LineBlockReader.BLOCK_BYTES];
      for (int count = 1; count > 0; remainingBytes -= count) {
        count = in.readNBytes(block, 0, (int) Math.min(remainingBytes, block.length));
        if (new JsonReader(block, 0, count).peek() >= 0) {
          return true;
        }
      }
      return false;
    }
  }
}
