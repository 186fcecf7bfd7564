package dev.deedbook.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.kernel.Proposal;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.payload.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks the durability of creation, commits, recovery, erasure and rotation in a {@link
 * FaultSimulation}.
 */
class PowerLossTest {
  private static final int TRIALS = 25;
  private static final long SECRET_ENTRY = 1;

  @TempDir Path temporary;

  /** Ends at eight entries, so that the checkpoint soon grows by a digit. */
  private static void populateLedger(FaultSimulation.Trial trial) throws IOException {
    try (Ledger ledger = trial.openLedger()) {
      assertThat(trial.oracle.commitText(ledger, "the secret")).isEqualTo(SECRET_ENTRY);
      for (int i = 0; i < 6; i++) {
        trial.oracle.commitText(ledger, "earlier " + i);
      }
    }
  }

  private static void populateWithTornTail(FaultSimulation.Trial trial) throws IOException {
    populateLedger(trial);
    byte[] torn = "{\"torn\": \"the secret".getBytes(UTF_8);
    for (String name : List.of("ledger.jsonl", "content/000000.jsonl")) {
      Path file = trial.getLedgerDirectory().resolve(name);
      trial.disk.write(file, Files.size(file), torn, torn.length);
    }
  }

  private static void commitEntries(FaultSimulation.Trial trial) throws IOException {
    try (Ledger ledger = trial.openLedger()) {
      for (int i = 0; i < 3; i++) {
        trial.oracle.commitText(ledger, ("longer than a sector " + i).repeat(60));
      }
    }
  }

  private static void eraseSecret(FaultSimulation.Trial trial) throws IOException {
    try (Ledger ledger = trial.openLedger()) {
      ledger.erase(List.of(SECRET_ENTRY), null);
      trial.oracle.expectErased(SECRET_ENTRY);
    }
  }

  private static void rotateKey(FaultSimulation.Trial trial) throws IOException {
    try (Ledger ledger = trial.openLedger()) {
      trial.oracle.expectRotation(ledger.rotateKey(true));
    }
  }

  private FaultSimulation createSimulation(String scenario) {
    return switch (scenario) {
      case "creation" -> new FaultSimulation(temporary, trial -> {}, PowerLossTest::commitEntries);
      case "commit" ->
          new FaultSimulation(
              temporary, PowerLossTest::populateLedger, PowerLossTest::commitEntries);
      case "recovery" ->
          new FaultSimulation(
              temporary, PowerLossTest::populateWithTornTail, PowerLossTest::commitEntries);
      case "erasure" ->
          new FaultSimulation(temporary, PowerLossTest::populateLedger, PowerLossTest::eraseSecret);
      case "torn erasure" ->
          new FaultSimulation(
              temporary, PowerLossTest::populateWithTornTail, PowerLossTest::eraseSecret);
      case "rotation" ->
          new FaultSimulation(temporary, PowerLossTest::populateLedger, PowerLossTest::rotateKey);
      default -> throw new IllegalArgumentException(scenario);
    };
  }

  @ParameterizedTest
  @ValueSource(strings = {"creation", "commit", "recovery", "erasure", "torn erasure", "rotation"})
  void nothingAcknowledgedIsLost(String scenario) throws IOException {
    createSimulation(scenario).run(TRIALS);
  }

  /** A sample would mostly miss these steps, after which a file is visible and not yet durable. */
  @ParameterizedTest
  @CsvSource({
    "creation, sync .*/(work|project|ledger|content|user|config|deedbook)",
    "commit, .* .*/checkpoint",
    "commit, sync .*/ledger",
    "erasure, sync .*/content"
  })
  void theNextWriterBuildsOnNothingThatIsUnsynced(String scenario, String steps)
      throws IOException {
    createSimulation(scenario).withStepFilter(steps).run(2 * TRIALS);
  }

  @ParameterizedTest
  @CsvSource({
    "commit, write and sync .*/ledger.jsonl",
    "commit, write and sync .*/000000.jsonl",
    "creation, sync .*/project",
    "erasure, sync .*/content",
    "erasure, sync .*/\\.000000.jsonl.*",
    "rotation, sync .*/keys",
    "rotation, sync .*\\.key\\..*"
  })
  void detectsAMissingSync(String scenario, String syncs) {
    assertThatThrownBy(() -> createSimulation(scenario).withSkippedSyncs(syncs, 1).run(200))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(" at step ");
  }

  @Test
  void removalAfterAFailedFirstWriteIsCrashSafe() throws IOException {
    new FaultSimulation(
            temporary,
            trial -> {},
            trial -> {
              try (Ledger ledger = trial.openLedger()) {
                ledger.commit(Proposal.of(Actors.USER, Request.of("unnamed")), "last");
              } catch (LedgerException e) {
                assertThat(e).hasMessageContaining("cannot be a name");
              }
            })
        .run(40);
  }
}
