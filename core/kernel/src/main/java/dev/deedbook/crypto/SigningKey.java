package dev.deedbook.crypto;

import com.google.crypto.tink.subtle.Ed25519Sign;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** An Ed25519 secret key. Thread-safe. Its {@code toString} shows only the public key. */
public final class SigningKey {
  public static final int SEED_BYTES = 32;

  private final byte[] seed;
  private final Ed25519Sign signer;
  private final PublicKey publicKey;

  private SigningKey(byte[] seed) {
    this.seed = seed;
    try {
      signer = new Ed25519Sign(seed);
      publicKey = PublicKey.fromBytes(Ed25519Sign.KeyPair.newKeyPairFromSeed(seed).getPublicKey());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Ed25519 is not available", e);
    }
  }

  /** The key with this 32-byte seed, which RFC 8032 calls the private key. */
  public static SigningKey fromSeed(byte[] seed) {
    if (seed.length != SEED_BYTES) {
      throw new IllegalArgumentException(
          "expected an Ed25519 seed of 32 bytes, found " + seed.length);
    }
    return new SigningKey(seed.clone());
  }

  public static SigningKey generate() {
    var seed = new byte[SEED_BYTES];
    new SecureRandom().nextBytes(seed);
    return new SigningKey(seed);
  }

  public PublicKey getPublicKey() {
    return publicKey;
  }

  /** Returns a copy of the secret seed, for storage. */
  public byte[] revealSeed() {
    return seed.clone();
  }

  public byte[] sign(byte[] message) {
    try {
      return signer.sign(message);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Ed25519 failed to sign", e);
    }
  }

  /** Computes the HMAC-SHA256 of {@code hash}, with the seed as the key. */
  public Digest computeHmac(Digest hash) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(seed, mac.getAlgorithm()));
      return Digest.fromBytes(mac.doFinal(hash.toBytes()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("HMAC-SHA256 is not available", e);
    }
  }

  @Override
  public String toString() {
    return "the secret key of " + publicKey;
  }
}
