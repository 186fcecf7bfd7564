package dev.deedbook.crypto;

import dev.deedbook.json.JsonException;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An Ed25519 public key, printed as hex. */
public record PublicKey(Digest bytes) implements Comparable<PublicKey> {
  public static final int SIGNATURE_BYTES = 64;

  /** Every encoding of a point of order 1, 2, 4 or 8, with the sign bit cleared. */
  private static final Set<Digest> SMALL_ORDER_POINTS =
      Set.of(
          Digest.ZERO,
          Digest.fromHex("01" + "00".repeat(31)),
          Digest.fromHex("26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05"),
          Digest.fromHex("c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a"),
          Digest.fromHex("ec" + "ff".repeat(30) + "7f"),
          Digest.fromHex("ed" + "ff".repeat(30) + "7f"),
          Digest.fromHex("ee" + "ff".repeat(30) + "7f"));

  private static volatile SignatureEngine engine = SignatureEngine.PORTABLE;

  public static PublicKey fromBytes(byte[] bytes) {
    return new PublicKey(Digest.fromBytes(bytes));
  }

  public static PublicKey fromHex(String hex) {
    return new PublicKey(Digest.fromHex(hex));
  }

  /**
   * Verifies {@code signature} with the cofactorless equation. Rejects a key or an R of small
   * order, since such a signature can be valid for many messages.
   */
  public boolean isValidSignature(byte[] message, byte[] signature) {
    if (signature.length != SIGNATURE_BYTES || hasSmallOrder() || hasSmallOrder(signature)) {
      return false;
    }
    return engine.verifySignature(this, message, signature);
  }

  /** Sets the engine for all later signature verification in this process. */
  public static void setEngine(SignatureEngine newEngine) {
    engine = newEngine;
  }

  /**
   * Whether this key is a point of small order, for which {@link #isValidSignature} is always
   * false.
   */
  public boolean hasSmallOrder() {
    return hasSmallOrder(bytes.toBytes());
  }

  /**
   * Returns this key, for a caller that is about to pin or trust it.
   *
   * @throws JsonException if this key has small order
   */
  public PublicKey requireLargeOrder() {
    if (hasSmallOrder()) {
      throw new JsonException(
          "the key "
              + bytes.toShortHex()
              + " has small order: it has no secret key, and anyone can forge a signature under it");
    }
    return this;
  }

  private static boolean hasSmallOrder(byte[] encodedPoint) {
    byte[] point = Arrays.copyOf(encodedPoint, Digest.BYTES);
    point[Digest.BYTES - 1] &= 0x7f;
    return SMALL_ORDER_POINTS.contains(Digest.fromBytes(point));
  }

  public String hex() {
    return bytes.hex();
  }

  @Override
  public int compareTo(PublicKey other) {
    return bytes.compareTo(other.bytes);
  }

  // A record's generated equals is linked through invokedynamic, which increases start-up time.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PublicKey that && bytes.equals(that.bytes);
  }

  @Override
  public int hashCode() {
    return bytes.hashCode();
  }

  @Override
  public String toString() {
    return hex();
  }
}
