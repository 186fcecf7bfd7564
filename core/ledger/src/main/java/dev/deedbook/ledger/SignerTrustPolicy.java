package dev.deedbook.ledger;

import dev.deedbook.crypto.PublicKey;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.ledger.keys.RetiredKeyStore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides which signers are trusted.
 *
 * @param explicitKeys null for the user's own keys and those that the user added
 */
record SignerTrustPolicy(
    UserDirectories home, @Nullable List<PublicKey> explicitKeys, boolean acceptsAnySigner) {
  /** Whether {@code key} is trusted directly. Its successors by rotation are then trusted too. */
  private boolean isTrusted(PublicKey key) {
    return explicitKeys != null
        ? explicitKeys.contains(key)
        : new RetiredKeyStore(home).findRetirement(key) == null
            && (home.hasKey(key) || home.isTrusted(key));
  }

  /**
   * Describes why the last of {@code signers} is trusted, or returns null if it is not.
   *
   * @param signers the signing keys in rotation order
   * @param checkpointSize the size of the checkpoint, or null if something else was signed
   */
  @Nullable String describeTrustedSigner(List<PublicKey> signers, @Nullable Long checkpointSize) {
    PublicKey signer = signers.getLast();
    if (isTrusted(signer)) {
      return home.hasKey(signer) ? "your own key" : "the trusted key";
    }
    RetiredKeyStore.Retirement retired =
        explicitKeys == null ? new RetiredKeyStore(home).findRetirement(signer) : null;
    if (retired != null) {
      // A compromised key can sign a history of any size, so a revoked key is trusted for no size.
      return !retired.revoked() && (checkpointSize == null || checkpointSize <= retired.lastSize())
          ? "your former key"
          : null;
    }
    return signers.stream()
        .filter(this::isTrusted)
        .findFirst()
        .map(root -> "a successor of the trusted key " + root.bytes().toShortHex() + ", the key")
        .orElse(null);
  }

  Verification addSignerResult(
      Verification verification,
      String subject,
      List<PublicKey> signers,
      @Nullable Long checkpointSize) {
    PublicKey signer = signers.getLast();
    String signerDescription = describeTrustedSigner(signers, checkpointSize);
    if (signerDescription != null) {
      return verification.withChecked(
          subject + ", by " + signerDescription + " " + signer.bytes().toShortHex());
    }
    Verification result =
        verification
            .withChecked(subject + ", by key " + signer.hex())
            .withUnchecked(
                "signer: anyone can make a key. If you know whose this is, pass --trust or run `deedbook trust add`");
    boolean retired =
        explicitKeys == null
            && signers.stream()
                .anyMatch(key -> new RetiredKeyStore(home).findRetirement(key) != null);
    return acceptsAnySigner
        ? result
        : result.withFinding(
            VerificationStatus.UNVOUCHED,
            "unknown signer "
                + signer.bytes().toShortHex()
                + (retired ? ": it rests on a key that you have given up" : ""));
  }
}
