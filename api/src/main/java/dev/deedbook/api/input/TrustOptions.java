package dev.deedbook.api.input;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.audit.AnchorTrustStore;
import dev.deedbook.audit.AnchorVerifier;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import java.io.IOException;
import java.util.List;
import java.util.Objects;

/**
 * The signers, witnesses and time-stamp authorities that a verification trusts.
 *
 * @param trust keys, certificates or revocation lists, or files that contain one. The default is
 *     the user's trust store.
 * @param anySigner whether to accept any signer
 */
public record TrustOptions(List<String> trust, boolean anySigner) {
  /** Uses the user's trust store. */
  public static final TrustOptions DEFAULT = new TrustOptions(List.of(), false);

  public Verifier createVerifier(OperationContext context) {
    Verifier verifier =
        new Verifier(context.getHome())
            .withProgressListener(context.listener().trackProgress("entries"));
    List<String> signers =
        trust.stream()
            .filter(key -> PublicKeyReader.readAnchorParties(context, key) == null)
            .toList();
    RequestChecks.requireAtMostOne("trust any-signer", signers, anySigner);
    if (!signers.isEmpty()) {
      return verifier.withTrustedKeys(
          signers.stream().map(key -> PublicKeyReader.readPublicKey(context, key)).toList());
    }
    return anySigner ? verifier.withAnySigner() : verifier;
  }

  /** Checks anchors against the parties in {@code trust}, or else those in the trust store. */
  public AnchorVerifier createAnchorCheck(OperationContext context) throws IOException {
    List<AnchorTrustStore> requiredParties =
        trust.stream()
            .map(key -> PublicKeyReader.readAnchorParties(context, key))
            .filter(Objects::nonNull)
            .toList();
    return AnchorVerifier.of(AnchorTrustStore.loadStored(context.getHome()), requiredParties);
  }

  /** Returns the verification of {@code evidence}, with the findings about its anchors. */
  public Verification verifyAnchors(OperationContext context, VerifiedEvidence evidence)
      throws IOException {
    Verification verification = evidence.verification();
    return verification.fault() != null || (evidence.anchors().isEmpty() && trust.isEmpty())
        ? verification
        : createAnchorCheck(context).verifyAnchors(evidence.anchors(), verification);
  }
}
