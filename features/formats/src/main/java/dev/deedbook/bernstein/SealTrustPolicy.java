package dev.deedbook.bernstein;

import org.jspecify.annotations.Nullable;

/** Which seals are trusted: those made with {@code key}, or all if {@code any} is true. */
public record SealTrustPolicy(@Nullable AuditKey key, boolean acceptsAnySigner) {
  /** No key is available, so no seal is vouched for. */
  public static final SealTrustPolicy UNKNOWN = new SealTrustPolicy(null, false);

  /** Every seal is trusted without checking its HMAC. */
  public static final SealTrustPolicy ANY = new SealTrustPolicy(null, true);

  public static SealTrustPolicy forKey(AuditKey key) {
    return new SealTrustPolicy(key, false);
  }
}
