package dev.deedbook.audit;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.error.Fault;
import dev.deedbook.tlog.Anchor;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * Verifies anchors, and reports which entries they cover, by which party and at what time.
 *
 * @param requiredParties each of these must have an anchor, since whoever holds evidence can strip
 *     its anchors
 */
public record AnchorVerifier(AnchorTrustStore trustStore, List<AnchorTrustStore> requiredParties) {
  private static final int UNTRUSTED_PARTIES_SHOWN_MAX = 10;

  /**
   * Requires an anchor by each explicitly given party, and then trusts no other party. If none is
   * given, trusts the stored ones. Revocation lists from both sources apply.
   *
   * @param stored the user's stored trust store
   */
  public static AnchorVerifier of(AnchorTrustStore stored, List<AnchorTrustStore> explicitParties) {
    AnchorTrustStore explicit =
        explicitParties.stream().reduce(AnchorTrustStore.EMPTY, AnchorTrustStore::mergeWith);
    explicit.requireLargeOrderKeys();
    AnchorTrustStore merged = stored.mergeWith(explicit);
    return new AnchorVerifier(
        explicit.hasParty() ? explicit.withRevocationsOf(merged) : merged, explicitParties);
  }

  /**
   * Extends the verification of an intact ledger, whose anchors are known to be over its own
   * checkpoints.
   */
  public Verification verifyAnchors(List<Anchor> anchors, Verification verification) {
    Verification.Seal seal = verification.seal();
    return verifyAnchors(
        anchors,
        verification,
        Comparator.comparingLong(attestation -> -attestation.treeSize()),
        AnchorAttestation::toString,
        seal == null ? 0 : seal.checkpoint().size());
  }

  /**
   * Verifies anchors that are known to cover one entry. They prove nothing about the other entries
   * in its proof's tree.
   */
  Verification verifyEntryAnchors(List<Anchor> anchors, Verification verification) {
    return verifyAnchors(
        anchors,
        verification,
        Comparator.comparing(attestation -> requireNonNullElse(attestation.time(), Instant.MAX)),
        AnchorAttestation::formatAttribution,
        0);
  }

  /**
   * Reports the best attestation of each party, and the entries that no trusted attestation covers.
   */
  private Verification verifyAnchors(
      List<Anchor> anchors,
      Verification verification,
      Comparator<AnchorAttestation> bestFirst,
      Function<AnchorAttestation, String> formatter,
      long treeSize) {
    var bestByParty = new LinkedHashMap<String, AnchorAttestation>();
    for (Anchor anchor : anchors) {
      try {
        trustStore
            .verifyAnchor(anchor)
            .forEach(attestation ->
                bestByParty.merge(
                    attestation.trustBasis() + attestation.party(),
                    attestation,
                    BinaryOperator.minBy(bestFirst)));
      } catch (JsonException e) {
        return Verification.createInvalid(
            verification.subject(),
            Fault.of("the anchor " + anchor.getFileName() + ": " + e.getMessage()));
      }
    }
    Verification result = verification;
    long coveredSize = 0;
    int untrustedCount = 0;
    for (AnchorAttestation attestation : bestByParty.values()) {
      if (attestation.isTrusted()) {
        result =
            addRevocationStatus(
                result.addConfirmation("vouched for " + formatter.apply(attestation)), attestation);
        coveredSize = Math.max(coveredSize, attestation.treeSize());
      } else if (attestation.trustBasis() == AnchorAttestation.TrustBasis.REVOKED_CERTIFICATE) {
        result = addRevocationStatus(result, attestation);
      } else if (++untrustedCount <= UNTRUSTED_PARTIES_SHOWN_MAX) {
        result =
            result.withUnchecked(
                "anchor: the evidence claims to be vouched for "
                    + formatter.apply(attestation)
                    + ". If you rely on that party, pass its root or key with --trust");
      }
    }
    if (untrustedCount > UNTRUSTED_PARTIES_SHOWN_MAX) {
      result =
          result.withUnchecked(
              "anchor: the evidence names " + untrustedCount + " untrusted parties in total");
    }
    if (coveredSize > 0 && coveredSize < treeSize) {
      result =
          result.withUnchecked(
              "anchor: from entry "
                  + coveredSize
                  + " on, the ledger depends on the signer's key alone");
    }
    for (AnchorTrustStore party : requiredParties) {
      if (party.hasParty() && !hasTrustedAnchor(party.withRevocationsOf(trustStore), anchors)) {
        result =
            result.withFinding(
                VerificationStatus.UNVOUCHED,
                "the evidence has no anchor by " + party.withRevocationsOf(AnchorTrustStore.EMPTY));
      }
    }
    return result;
  }

  private static boolean hasTrustedAnchor(AnchorTrustStore party, List<Anchor> anchors) {
    return anchors.reversed().stream()
        .flatMap(anchor -> party.verifyAnchor(anchor).stream())
        .anyMatch(AnchorAttestation::isTrusted);
  }

  private static Verification addRevocationStatus(
      Verification verification, AnchorAttestation attestation) {
    return switch (attestation.trustBasis()) {
      case KEY, UNKNOWN_PARTY -> verification;
      case CERTIFICATE ->
          verification.withUnchecked(
              "revocation: whether the certificate of "
                  + attestation.party()
                  + " was revoked. Pass its issuer's revocation list with --trust");
      case UNLISTED_CERTIFICATE ->
          verification.withUnchecked(
              "revocation: the given lists name no certificate of "
                  + attestation.party()
                  + ", but nothing shows that they are authentic, complete and current");
      case REVOKED_CERTIFICATE ->
          verification.withCaveat(
              "the time stamp of "
                  + attestation.party()
                  + " does not count, since its certificate is revoked");
    };
  }
}
