package dev.deedbook.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.JsonException;
import dev.deedbook.tlog.Checkpoint;
import dev.deedbook.tlog.NoteKey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.SignatureException;
import java.security.spec.X509EncodedKeySpec;
import java.time.Instant;
import java.util.Arrays;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.jspecify.annotations.Nullable;

/** Verifies the checkpoint cosignatures of C2SP tlog-cosignature 1.1.0. */
final class CosignatureVerifier {
  private static final String ML_DSA_44 = "ML-DSA-44";
  private static final byte[] SUBTREE_LABEL = "subtree/v1\n\0".getBytes(UTF_8);

  /** The signed structure gives a name and an origin a one-byte length. */
  private static final int NAME_BYTES_MAX = 255;

  private CosignatureVerifier() {}

  /**
   * Verifies an eight-byte timestamp and the signature after it, and returns the time. Returns null
   * for timestamp 0: anyone can present a subtree cosignature, which states no time, in that form.
   *
   * @throws JsonException if {@code cosignature} is not that of {@code witness} over {@code
   *     checkpoint}
   */
  static @Nullable Instant verify(NoteKey witness, Checkpoint checkpoint, byte[] cosignature) {
    long timestamp = cosignature.length > Long.BYTES ? ByteBuffer.wrap(cosignature).getLong() : -1;
    if (timestamp >= 0 && timestamp <= Instant.MAX.getEpochSecond()) {
      byte[] signature = Arrays.copyOfRange(cosignature, Long.BYTES, cosignature.length);
      if (witness.type() == NoteKey.WITNESS_ML_DSA_44
          ? verifyMlDsa44(witness, checkpoint, timestamp, signature)
          : verifyEd25519(witness, checkpoint, timestamp, signature)) {
        return timestamp == 0 ? null : Instant.ofEpochSecond(timestamp);
      }
    }
    throw new JsonException("the cosignature of " + witness.name() + " is invalid");
  }

  private static boolean verifyEd25519(
      NoteKey witness, Checkpoint checkpoint, long timestamp, byte[] signature) {
    String message = "cosignature/v1\ntime " + timestamp + "\n" + checkpoint.formatBody();
    return signature.length == PublicKey.SIGNATURE_BYTES
        && witness.toEd25519Key().isValidSignature(message.getBytes(UTF_8), signature);
  }

  private static boolean verifyMlDsa44(
      NoteKey witness, Checkpoint checkpoint, long timestamp, byte[] signature) {
    byte[] name = witness.name().getBytes(UTF_8);
    byte[] origin = checkpoint.origin().getBytes(UTF_8);
    if (name.length > NAME_BYTES_MAX || origin.length > NAME_BYTES_MAX) {
      return false;
    }
    byte[] root = checkpoint.root().toBytes();
    // The CosignedSubtree structure. A checkpoint is the subtree from 0 to its size.
    ByteBuffer message =
        ByteBuffer.allocate(
                SUBTREE_LABEL.length
                    + 2
                    + name.length
                    + origin.length
                    + 3 * Long.BYTES
                    + root.length)
            .put(SUBTREE_LABEL)
            .put((byte) name.length)
            .put(name)
            .putLong(timestamp)
            .put((byte) origin.length)
            .put(origin)
            .putLong(0)
            .putLong(checkpoint.size())
            .put(root);
    try {
      // The JDK imports a public key only as a SubjectPublicKeyInfo.
      var keyInfo =
          new SubjectPublicKeyInfo(
              new AlgorithmIdentifier(NISTObjectIdentifiers.id_ml_dsa_44),
              witness.keyBytes().toArray());
      Signature verifier = Signature.getInstance(ML_DSA_44);
      verifier.initVerify(
          KeyFactory.getInstance(ML_DSA_44)
              .generatePublic(new X509EncodedKeySpec(keyInfo.getEncoded())));
      verifier.update(message.array());
      return verifier.verify(signature);
    } catch (SignatureException e) {
      // The JDK throws this for a signature of the wrong length or encoding.
      return false;
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("the JDK cannot load an " + ML_DSA_44 + " public key", e);
    }
  }
}
