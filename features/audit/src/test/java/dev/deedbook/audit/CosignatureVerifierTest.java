package dev.deedbook.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.json.JsonException;
import dev.deedbook.tlog.Anchor;
import dev.deedbook.tlog.CanonicalBase64;
import dev.deedbook.tlog.Checkpoint;
import dev.deedbook.tlog.NoteKey;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** ML-DSA-44 cosignatures over a message that is written out from the specification. */
class CosignatureVerifierTest {
  private static final HexFormat HEX = HexFormat.of();
  private static final SigningKey LOG_KEY = SigningKey.fromSeed(new byte[32]);
  private static final Digest ROOT = Digest.sha256("root");
  private static final Checkpoint CHECKPOINT = Checkpoint.sign("log", 258, ROOT, LOG_KEY);
  private static final long TIMESTAMP = 1_800_000_000;

  private static KeyPair keyPair;
  private static NoteKey witness;

  @BeforeAll
  static void generateKey() throws GeneralSecurityException {
    keyPair = KeyPairGenerator.getInstance("ML-DSA-44").generateKeyPair();
    byte[] keyInfo = keyPair.getPublic().getEncoded();
    witness =
        new NoteKey("w", (byte) 6, Bytes.copyOf(keyInfo, keyInfo.length - 1312, keyInfo.length));
  }

  private static byte[] createCosignature(long timestamp) throws GeneralSecurityException {
    Signature signer = Signature.getInstance("ML-DSA-44");
    signer.initSign(keyPair.getPrivate());
    signer.update("subtree/v1\n\0\1w".getBytes(UTF_8));
    signer.update(HEX.parseHex(HEX.toHexDigits(timestamp)));
    signer.update("\3log".getBytes(UTF_8));
    signer.update(HEX.parseHex("0000000000000000" + "0000000000000102" + ROOT.hex()));
    return HEX.parseHex(HEX.toHexDigits(timestamp) + HEX.formatHex(signer.sign()));
  }

  private static String createSignatureLine(String name, byte[] cosignature) {
    String keyId = witness.toString().split("\\+", 3)[1];
    String encoded = CanonicalBase64.encode(HEX.parseHex(keyId + HEX.formatHex(cosignature)));
    return "— " + name + " " + encoded + "\n";
  }

  private static List<AnchorAttestation> checkAnchor(String signatureLines) {
    Checkpoint cosigned = Checkpoint.parse((CHECKPOINT.text() + signatureLines).getBytes(UTF_8));
    Anchor anchor = Anchor.read(new Anchor(cosigned, null, "0".repeat(12)).toBytes());
    return AnchorTrustStore.parse(witness.toString()).verifyAnchor(anchor);
  }

  @Test
  void findsTheTrustedCosignatureAmongSixteen() throws GeneralSecurityException {
    byte[] cosignature = createCosignature(TIMESTAMP);
    var lines = new StringBuilder(createSignatureLine("w", cosignature));
    for (int i = 10; i < 25; i++) {
      lines.append(createSignatureLine(i + "x".repeat(253), cosignature));
    }
    assertThat(checkAnchor(lines.toString()))
        .hasSize(16)
        .filteredOn(AnchorAttestation::isTrusted)
        .containsExactly(
            new AnchorAttestation(
                258,
                "the witness w",
                Instant.ofEpochSecond(TIMESTAMP),
                AnchorAttestation.TrustBasis.KEY));
  }

  @Test
  void timestampZeroStatesNoTime() throws GeneralSecurityException {
    assertThat(checkAnchor(createSignatureLine("w", createCosignature(0))))
        .containsExactly(
            new AnchorAttestation(258, "the witness w", null, AnchorAttestation.TrustBasis.KEY));
  }

  @Test
  void rejectsACorruptCosignature() throws GeneralSecurityException {
    byte[] valid = createCosignature(TIMESTAMP);
    for (int index : List.of(0, 7, 8, 1000, valid.length - 1)) {
      byte[] corrupt = valid.clone();
      corrupt[index] ^= (byte) 0x80;
      assertRejected(witness, CHECKPOINT, corrupt);
    }
    for (int length : List.of(1, 8, 72, valid.length - 1, valid.length + 1)) {
      assertRejected(witness, CHECKPOINT, Arrays.copyOf(valid, length));
    }
  }

  @Test
  void rejectsAnotherNameOriginSizeOrRoot() throws GeneralSecurityException {
    byte[] cosignature = createCosignature(TIMESTAMP);
    assertRejected(new NoteKey("v", witness.type(), witness.keyBytes()), CHECKPOINT, cosignature);
    assertRejected(witness, Checkpoint.sign("other", 258, ROOT, LOG_KEY), cosignature);
    assertRejected(witness, Checkpoint.sign("x".repeat(256), 258, ROOT, LOG_KEY), cosignature);
    assertRejected(witness, Checkpoint.sign("log", 259, ROOT, LOG_KEY), cosignature);
    assertRejected(witness, Checkpoint.sign("log", 258, Digest.ZERO, LOG_KEY), cosignature);
  }

  @Test
  void rejectsAKeyWhoseLengthDoesNotMatchItsType() {
    assertThat(NoteKey.parse(new NoteKey("w", (byte) 4, witness.keyBytes()).toString())).isNull();
    assertThat(NoteKey.parse(new NoteKey("w", (byte) 6, LOG_KEY.getPublicKey()).toString()))
        .isNull();
  }

  private static void assertRejected(NoteKey key, Checkpoint checkpoint, byte[] cosignature) {
    assertThatThrownBy(() -> CosignatureVerifier.verify(key, checkpoint, cosignature))
        .isInstanceOf(JsonException.class)
        .hasMessageContaining("cosignature of " + key.name());
  }
}
