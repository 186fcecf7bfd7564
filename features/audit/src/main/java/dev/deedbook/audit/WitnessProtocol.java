package dev.deedbook.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.tlog.Checkpoint;
import dev.deedbook.tlog.NoteKey;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** C2SP tlog-witness: a witness cosigns a checkpoint only if that extends the last one it saw. */
final class WitnessProtocol {
  private static final int ATTEMPTS_MAX = 4;

  private WitnessProtocol() {}

  /**
   * Requests a cosignature on the newest checkpoint. Throws {@link LedgerException.Problem#INVALID}
   * if the witness has seen a conflicting history.
   */
  static Checkpoint requestCosignature(URI prefix, Ledger ledger) throws IOException {
    var url =
        URI.create(prefix.toString().replaceFirst("(/add-checkpoint)?/*$", "") + "/add-checkpoint");
    long witnessedSize = 0;
    for (int attempt = 1; ; attempt++) {
      long oldSize = witnessedSize;
      Submission submission = ledger.read(snapshot -> Submission.of(snapshot, oldSize, prefix));
      HttpPostResponse response =
          HttpPostResponse.sendPost(
              url, "text/plain; charset=utf-8", submission.body.getBytes(UTF_8));
      String reportedSize = response.decodeBody().strip();
      if (response.status() == 200) {
        return appendCosignatures(submission.checkpoint, response, url);
      }
      if (response.status() == 403 || response.status() == 404) {
        throw new IOException(
            url
                + " responded with status "
                + response.status()
                + ". If that is a witness, it does not know this ledger's key, and its operator must add "
                + submission.key);
      }
      boolean isSizeConflict =
          response.status() == 409
              && reportedSize.matches("[0-9]{1,18}")
              && Long.parseLong(reportedSize) != oldSize;
      // Every history extends the empty tree, so a rejection at size 0 is no evidence of a fork.
      if (oldSize > 0
          && !isSizeConflict
          && (response.status() == 409 || response.status() == 422)) {
        throw new LedgerException(
            LedgerException.Problem.INVALID,
            "the ledger has forked: its first "
                + oldSize
                + " entries are not those that "
                + prefix
                + " witnessed");
      }
      if (!isSizeConflict || attempt == ATTEMPTS_MAX) {
        throw response.createUnexpectedResponseError(url);
      }
      witnessedSize = Long.parseLong(reportedSize);
    }
  }

  private record Submission(Checkpoint checkpoint, NoteKey key, String body) {
    static Submission of(Snapshot ledger, long oldSize, URI witness) throws LedgerException {
      Checkpoint checkpoint = ledger.getCheckpoint();
      if (oldSize > checkpoint.size()) {
        throw new LedgerException(
            LedgerException.Problem.INVALID,
            "the ledger was rolled back: it has "
                + checkpoint.size()
                + " entries, but "
                + witness
                + " witnessed "
                + oldSize);
      }
      List<Digest> proof =
          oldSize == 0 ? List.of() : ledger.proveConsistency(oldSize, checkpoint.size());
      return new Submission(
          checkpoint,
          new NoteKey(checkpoint.origin(), NoteKey.LOG, ledger.getSigner()),
          "old " + oldSize + "\n" + ProofWriter.encodeHashLines(proof) + "\n" + checkpoint.text());
    }
  }

  private static Checkpoint appendCosignatures(
      Checkpoint checkpoint, HttpPostResponse response, URI url) throws IOException {
    Checkpoint cosigned =
        Checkpoint.parse((checkpoint.text() + response.decodeBody()).getBytes(UTF_8));
    if (cosigned == null || listCosignerNames(cosigned).isEmpty()) {
      throw response.createUnexpectedResponseError(url);
    }
    return cosigned;
  }

  private static List<String> listCosignerNames(Checkpoint checkpoint) {
    return Stream.of(checkpoint.text().split("\n"))
        .skip(4)
        .map(line -> line.split(" ", 3)[1])
        .filter(name -> !name.equals(checkpoint.origin()))
        .distinct()
        .toList();
  }

  /**
   * Returns an attestation for each witness that {@code checkpoint} names.
   *
   * @throws JsonException if a trusted witness's cosignature is invalid
   */
  static List<AnchorAttestation> verifyCosignatures(
      Checkpoint checkpoint, List<NoteKey> trustedWitnesses) {
    var attestations = new ArrayList<AnchorAttestation>();
    var unknownNames = new ArrayList<>(listCosignerNames(checkpoint));
    for (NoteKey witness : trustedWitnesses) {
      for (byte[] cosignature : witness.findSignatures(checkpoint.text())) {
        Instant time = CosignatureVerifier.verify(witness, checkpoint, cosignature);
        attestations.add(
            new AnchorAttestation(
                checkpoint.size(),
                "the witness " + witness.name(),
                time,
                AnchorAttestation.TrustBasis.KEY));
        unknownNames.remove(witness.name());
      }
    }
    unknownNames.forEach(name ->
        attestations.add(
            new AnchorAttestation(
                checkpoint.size(),
                "the witness " + JsonException.quoteExcerpt(name),
                null,
                AnchorAttestation.TrustBasis.UNKNOWN_PARTY)));
    // A witness may cosign with one key of each algorithm.
    return attestations.stream().distinct().toList();
  }
}
