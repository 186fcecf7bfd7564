package dev.deedbook.audit;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.tlog.Anchor;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Requests a time stamp or a cosignature for a ledger's newest checkpoint, and stores it with the
 * ledger as an anchor.
 */
public record AnchorClient(Ledger ledger, AnchorTrustStore trustStore) {
  public List<AnchorAttestation> requestTimeStamp(URI authority) throws IOException {
    Checkpoint checkpoint = ledger.read(Snapshot::getCheckpoint);
    return verifyAndStoreAnchor(
        checkpoint, TimeStampProtocol.requestToken(authority, checkpoint), authority);
  }

  public List<AnchorAttestation> requestCosignature(URI witness) throws IOException {
    return verifyAndStoreAnchor(WitnessProtocol.requestCosignature(witness, ledger), null, witness);
  }

  private List<AnchorAttestation> verifyAndStoreAnchor(
      Checkpoint checkpoint, @Nullable Bytes timeStamp, URI party) throws IOException {
    var anchor = new Anchor(checkpoint, timeStamp, Digest.sha256(party.toString()).toShortHex());
    try {
      List<AnchorAttestation> attestations = trustStore.verifyAnchor(anchor);
      if (attestations.stream()
          .anyMatch(attestation ->
              attestation.trustBasis() == AnchorAttestation.TrustBasis.REVOKED_CERTIFICATE)) {
        throw new JsonException("the authority's certificate is revoked");
      }
      ledger.addAnchor(anchor);
      return attestations;
    } catch (JsonException e) {
      throw new IOException("the response of " + party + " was not stored: " + e.getMessage(), e);
    }
  }
}
