package dev.deedbook.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.KeyRotation;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.error.IntegrityException;
import dev.deedbook.tlog.Checkpoint;
import dev.deedbook.tlog.MerkleProofs;

/**
 * The last checkpoint that a client saw at an address, and the key that signed it. The first is
 * trusted on first use.
 *
 * @param hasPolicy whether the service had a policy
 */
record ServiceCheckpoint(Checkpoint checkpoint, PublicKey signer, boolean hasPolicy) {
  static ServiceCheckpoint fromJson(Json json) {
    Checkpoint checkpoint = Checkpoint.parse(json.get("checkpoint").asText().getBytes(UTF_8));
    PublicKey signer = PublicKey.fromHex(json.get("key").asText());
    if (checkpoint == null || !checkpoint.isSignedBy(signer)) {
      throw new IntegrityException("the checkpoint is not signed by the service's key");
    }
    return new ServiceCheckpoint(checkpoint, signer, !json.get("policy").equals(Json.FALSE));
  }

  Json toJson() {
    return Json.newObject()
        .put("checkpoint", checkpoint.text())
        .put("key", signer.hex())
        .put("policy", hasPolicy)
        .build();
  }

  /**
   * Throws {@link IntegrityException} unless {@code later} extends this checkpoint, according to
   * the consistency proof and the key rotations in the response.
   */
  void requireExtendedBy(ServiceCheckpoint later, Json response) {
    Checkpoint next = later.checkpoint;
    if (!next.origin().equals(checkpoint.origin())) {
      throw new IntegrityException(
          "another ledger is at this address: expected origin "
              + checkpoint.origin()
              + ", found "
              + JsonException.quoteExcerpt(next.origin()));
    }
    if (next.size() < checkpoint.size()) {
      throw new IntegrityException(
          "the ledger was rolled back: it has "
              + next.size()
              + " entries, and had "
              + checkpoint.size());
    }
    if (!MerkleProofs.verifyConsistency(
        checkpoint.size(),
        checkpoint.root(),
        next.size(),
        next.root(),
        response.get("consistency").asList(hash -> Digest.fromHex(hash.asText())))) {
      throw new IntegrityException(
          "the ledger has forked: its first "
              + checkpoint.size()
              + " entries differ from the previous checkpoint");
    }
    PublicKey key = signer;
    for (KeyRotation rotation : response.get("rotations").asList(KeyRotation::fromJson)) {
      if (rotation.n() >= checkpoint.size()) {
        rotation.requireSignedBy(next.origin(), key);
        key = rotation.key();
      }
    }
    if (!key.equals(later.signer)) {
      throw new IntegrityException(
          "the checkpoint is signed by another key, with no rotation to it: expected "
              + key.bytes().toShortHex()
              + ", found "
              + later.signer.bytes().toShortHex());
    }
  }
}
