package dev.deedbook.audit;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * A statement by a time-stamp authority or a witness that the first entries of a ledger existed at
 * some time.
 *
 * @param treeSize the number of entries that it covers
 * @param time unless the party is {@link #isTrusted}, this and {@code party} are unverified claims
 */
public record AnchorAttestation(
    long treeSize, String party, @Nullable Instant time, TrustBasis trustBasis) {
  /** Why the reader trusts the attestation, or does not. */
  public enum TrustBasis {
    /** A witness's key that the reader trusts. */
    KEY,
    /** A certificate under a trusted root. No revocation list of its issuer was given. */
    CERTIFICATE,
    /** A certificate under a trusted root, which is not in its issuer's given revocation list. */
    UNLISTED_CERTIFICATE,
    /** A certificate under a trusted root, with a revoked certificate in its path. */
    REVOKED_CERTIFICATE,
    UNKNOWN_PARTY
  }

  public boolean isTrusted() {
    return trustBasis != TrustBasis.REVOKED_CERTIFICATE && trustBasis != TrustBasis.UNKNOWN_PARTY;
  }

  /** Formats the party and the time, as in "by PARTY at TIME". */
  String formatAttribution() {
    return "by " + party + (time == null ? "" : " at " + time.truncatedTo(ChronoUnit.SECONDS));
  }

  @Override
  public String toString() {
    return "up to entry " + (treeSize - 1) + " " + formatAttribution();
  }
}
