package dev.deedbook.entry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.json.Hex;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.error.IntegrityException;

/**
 * A rotation of a ledger's signing key. The signature covers the origin, entry index and previous
 * hash, so it cannot be replayed.
 *
 * @param n the index of the rotation's entry. The new key signs the checkpoints that cover it.
 * @param signature the signature by the previous key
 */
public record KeyRotation(long n, Digest prev, PublicKey key, Bytes signature) {
  public static KeyRotation sign(
      String origin, long n, Digest prev, PublicKey key, SigningKey previousKey) {
    return new KeyRotation(
        n, prev, key, Bytes.copyOf(previousKey.sign(encodeSignedMessage(origin, n, prev, key))));
  }

  /** Reads the members `key` and `signature` of an event or a proof. */
  public static KeyRotation read(long n, Digest prev, Json json) {
    byte[] signature = Hex.decode(json.get("signature").asText());
    if (signature == null) {
      throw new JsonException("the signature of a rotation must be hex");
    }
    return new KeyRotation(
        n, prev, PublicKey.fromHex(json.get("key").asText()), Bytes.copyOf(signature));
  }

  /** Reads what {@link #toJson} writes. */
  public static KeyRotation fromJson(Json json) {
    return read(json.get("n").asLong(), Digest.fromHex(json.get("prev").asText()), json);
  }

  /** Returns the standalone form, for use outside the entry. */
  public JsonObject toJson() {
    return addKeyAndSignature(Json.newObject().put("n", n).put("prev", prev.hex())).build();
  }

  private static byte[] encodeSignedMessage(String origin, long n, Digest prev, PublicKey key) {
    return String.join(
            "\n", "deedbook key rotation", "", origin, Long.toString(n), prev.hex(), key.hex(), "")
        .getBytes(UTF_8);
  }

  /** Throws {@link IntegrityException} unless the previous key signed this rotation. */
  public void requireSignedBy(String origin, PublicKey previousKey) {
    if (!previousKey.isValidSignature(
        encodeSignedMessage(origin, n, prev, key), signature.toArray())) {
      throw new IntegrityException(
          "the rotation to "
              + key.bytes().toShortHex()
              + " is not signed by the key that it replaces");
    }
  }

  public JsonObject.Builder addKeyAndSignature(JsonObject.Builder json) {
    return json.put("key", key.hex()).put("signature", Hex.encode(signature.toArray()));
  }
}
