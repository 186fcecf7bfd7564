package dev.deedbook.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.deedbook.fuzz.FuzzFixture;
import java.io.IOException;

class AddressFuzzTest extends FuzzFixture {
  /** Parses the address only, and opens no connection. */
  @FuzzTest
  void databaseAddress(byte[] input) throws IOException {
    runAllowing(
        IllegalArgumentException.class,
        () -> {
          var address = new DatabaseAddress(decodeUtf8(input), null);
          assertThat(address.toString()).doesNotContain("@", "?");
          assertThat(new DatabaseAddress(address.toString(), null).getTargets().getFirst().host())
              .isEqualTo(address.getTargets().getFirst().host());
          assertThat(address.getDriverSettings(address.getTargets().getFirst()))
              .doesNotContainKey("ledger");
        });
  }
}
