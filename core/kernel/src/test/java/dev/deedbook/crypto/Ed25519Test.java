package dev.deedbook.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.testing.TestResources;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class Ed25519Test {
  private static final HexFormat HEX = HexFormat.of();

  @Test
  void signsAndVerifiesThePublishedVectors() {
    List<String> lines =
        new String(TestResources.readSharedBytes("vectors/rfc8032/sign.input"), UTF_8)
            .lines()
            .toList();
    assertThat(lines).isNotEmpty();
    for (String line : lines) {
      String[] fields = line.split(":", -1);
      SigningKey key = SigningKey.fromSeed(HEX.parseHex(fields[0], 0, 64));
      byte[] message = HEX.parseHex(fields[2]);
      byte[] signature = HEX.parseHex(fields[3], 0, 128);
      assertThat(key.getPublicKey().hex()).isEqualTo(fields[1]);
      assertThat(key.sign(message)).isEqualTo(signature);
      assertThat(key.getPublicKey().isValidSignature(message, signature)).isTrue();
      assertThat(
              key.getPublicKey()
                  .isValidSignature(Arrays.copyOf(message, message.length + 1), signature))
          .isFalse();
    }
  }

  @Test
  void rejectsSmallOrderKey() {
    String identity = "01" + "00".repeat(31);
    assertThat(
            PublicKey.fromHex(identity)
                .isValidSignature(new byte[] {1}, HEX.parseHex(identity + "00".repeat(32))))
        .isFalse();
  }

  @Test
  void rejectsMalformedKeyAndSignature() {
    SigningKey key = SigningKey.generate();
    byte[] signature = key.sign(new byte[0]);
    assertThat(PublicKey.fromHex("02" + "00".repeat(31)).isValidSignature(new byte[0], signature))
        .isFalse();
    assertThat(key.getPublicKey().isValidSignature(new byte[0], Arrays.copyOf(signature, 63)))
        .isFalse();
    signature[63] |= (byte) 0xf0;
    assertThat(key.getPublicKey().isValidSignature(new byte[0], signature)).isFalse();
  }

  @Test
  void omitsSeedFromToString() {
    SigningKey key = SigningKey.generate();
    assertThat(key.toString()).doesNotContain(HEX.formatHex(key.revealSeed()));
  }
}
