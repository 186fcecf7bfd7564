package dev.deedbook.api.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SignatureEngine;
import dev.deedbook.crypto.SigningKey;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NativeSignatureEngineTest {
  @Test
  void checksAMessageOfAnyLength() {
    var engine = new NativeSignatureEngine(0);
    SigningKey key = SigningKey.generate();
    for (int length : new int[] {(1 << 20) - 1, 1 << 20, 3 << 20}) {
      var message = new byte[length];
      byte[] signature = key.sign(message);
      assertThat(engine.verifySignature(key.getPublicKey(), message, signature)).isTrue();
      message[length - 1] = 1;
      assertThat(engine.verifySignature(key.getPublicKey(), message, signature)).isFalse();
    }
  }

  @Test
  void givesThePortableEnginesAnswers() {
    boolean linux =
        System.getProperty("os.name").equals("Linux")
            && System.getProperty("os.arch").equals("amd64");
    assertThat(NativeSignatureEngine.isAvailable()).isEqualTo(linux);
    var engine = new NativeSignatureEngine(0);
    var random = new Random(1);
    for (int i = 0; i < 600; i++) {
      SigningKey key = SigningKey.fromSeed(Digest.sha256("key " + i % 300).toBytes());
      byte[] message = "m".repeat(i).getBytes(UTF_8);
      byte[] signature = key.sign(message);
      assertThat(engine.verifySignature(key.getPublicKey(), message, signature)).isTrue();
      byte[] keyBytes = key.getPublicKey().bytes().toBytes();
      byte[] damaged = i % 2 == 0 ? signature : keyBytes;
      damaged[i % 3 == 0 ? damaged.length - 1 : random.nextInt(damaged.length)] ^=
          (byte) (1 << random.nextInt(8));
      assertThat(engine.verifySignature(PublicKey.fromBytes(keyBytes), message, signature))
          .isFalse()
          .isEqualTo(
              SignatureEngine.PORTABLE.verifySignature(
                  PublicKey.fromBytes(keyBytes), message, signature));
    }
  }
}
