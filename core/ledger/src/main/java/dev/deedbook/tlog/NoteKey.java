package dev.deedbook.tlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.Hex;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key that signs notes, as specified by C2SP signed-note.
 *
 * @param type the signature type, such as {@link #LOG}
 * @param keyBytes the public key, in the encoding of that type
 */
public record NoteKey(String name, byte type, Bytes keyBytes) {
  /** Plain Ed25519. */
  public static final byte LOG = 1;

  /** Timestamped Ed25519 cosignatures. */
  public static final byte WITNESS_ED25519 = 4;

  /** Timestamped ML-DSA-44 cosignatures. */
  public static final byte WITNESS_ML_DSA_44 = 6;

  static final String SIGNATURE_PREFIX = "— ";
  private static final int ID_BYTES = 4;
  private static final int ED25519_KEY_BYTES = 32;
  private static final int ML_DSA_44_KEY_BYTES = 1312;

  public NoteKey(String name, byte type, PublicKey ed25519Key) {
    this(name, type, Bytes.copyOf(ed25519Key.bytes().toBytes()));
  }

  /**
   * Reads a verifier key, or returns null if {@code text} is malformed or its key id or length is
   * wrong.
   */
  public static @Nullable NoteKey parse(String text) {
    String[] parts = text.split("\\+", 3);
    try {
      byte[] typeAndKey = CanonicalBase64.decode(parts[parts.length - 1]);
      if (typeAndKey.length == 0 || typeAndKey.length != 1 + getKeyLength(typeAndKey[0])) {
        return null;
      }
      var key =
          new NoteKey(parts[0], typeAndKey[0], Bytes.copyOf(typeAndKey, 1, typeAndKey.length));
      return key.toString().equals(text) ? key : null;
    } catch (JsonException e) {
      return null;
    }
  }

  private static int getKeyLength(byte type) {
    return type == WITNESS_ML_DSA_44 ? ML_DSA_44_KEY_BYTES : ED25519_KEY_BYTES;
  }

  /** Throws {@link JsonException} if the type is {@link #WITNESS_ML_DSA_44}. */
  public PublicKey toEd25519Key() {
    return PublicKey.fromBytes(keyBytes.toArray());
  }

  public boolean isWitness() {
    return type == WITNESS_ED25519 || type == WITNESS_ML_DSA_44;
  }

  private byte[] encodeTypeAndKey() {
    return ByteBuffer.allocate(1 + keyBytes.length()).put(type).put(keyBytes.toArray()).array();
  }

  private byte[] computeKeyId() {
    return Arrays.copyOf(
        Digest.sha256(
                new JsonWriter()
                    .writeRaw((name + "\n").getBytes(UTF_8))
                    .writeRaw(encodeTypeAndKey()))
            .toBytes(),
        ID_BYTES);
  }

  String formatSignatureLine(byte[] signature) {
    return SIGNATURE_PREFIX
        + name
        + " "
        + CanonicalBase64.encode(
            new JsonWriter().writeRaw(computeKeyId()).writeRaw(signature).toBytes())
        + "\n";
  }

  /**
   * Returns the signatures in {@code note} that carry this key's name and id, without verifying
   * them.
   */
  public List<byte[]> findSignatures(String note) {
    String linePrefix = SIGNATURE_PREFIX + name + " ";
    var signatures = new ArrayList<byte[]>();
    for (String line : note.lines().filter(text -> text.startsWith(linePrefix)).toList()) {
      try {
        byte[] bytes = CanonicalBase64.decode(line.substring(linePrefix.length()));
        if (bytes.length > ID_BYTES
            && Arrays.equals(bytes, 0, ID_BYTES, computeKeyId(), 0, ID_BYTES)) {
          signatures.add(Arrays.copyOfRange(bytes, ID_BYTES, bytes.length));
        }
      } catch (JsonException e) {
        // A malformed line is ignored.
      }
    }
    return signatures;
  }

  /** The verifier key: name, key id and key, joined by plus signs. */
  @Override
  public String toString() {
    return name
        + "+"
        + Hex.encode(computeKeyId())
        + "+"
        + CanonicalBase64.encode(encodeTypeAndKey());
  }
}
