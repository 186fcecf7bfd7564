package dev.deedbook.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.testing.ProcessResult;
import dev.deedbook.testing.TestResources;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/**
 * Kills writer processes at random times. The property {@code deedbook.kills} sets the number of
 * kills.
 */
class KillTest extends LedgerFixture {
  private static final int WRITERS_MAX = 3;
  private static final int SIGKILL_EXIT_CODE = 128 + 9;

  private DurabilityOracle oracle = new DurabilityOracle();
  private final AtomicInteger acknowledged = new AtomicInteger();

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void killedWritersLoseNothingThatWasAcknowledged() throws Exception {
    long seed = Long.getLong("deedbook.seed", new Random().nextLong());
    System.out.println("KillTest: -Ddeedbook.seed=" + seed);
    var random = new Random(seed);
    int targetKillCount = Integer.getInteger("deedbook.kills", 8);
    int recoveries = 0;
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (int killCount = 0; killCount < targetKillCount; ) {
        var writers = new ArrayList<Callable<Boolean>>();
        for (int count = 1 + random.nextInt(WRITERS_MAX);
            count > 0 && killCount < targetKillCount;
            count--, killCount++) {
          long writerSeed = random.nextLong();
          writers.add(() -> runAndKill(writerSeed));
        }
        for (Future<Boolean> writer : threads.invokeAll(writers)) {
          assertThat(writer.get()).isTrue();
        }
        try (Ledger ledger = openLedger()) {
          oracle.assertBeforeRecovery(ledger);
          // Otherwise the next writers perform the recovery, and may be killed during it.
          if (killCount == targetKillCount || random.nextBoolean()) {
            oracle.commitText(ledger, "after " + killCount + " kills");
            oracle.assertAfterRecovery(ledger, temporaryDirectory);
            if (killCount == targetKillCount || random.nextInt(5) == 0) {
              recoveries +=
                  (int)
                      readEvents(LedgerEvent.Type.RECOVERY).stream()
                          .filter(event -> !event.get("set_aside").isNull())
                          .count();
              System.out.printf(
                  "%d kills, %d acknowledgements, %d unsealed tails%n",
                  killCount, acknowledged.get(), recoveries);
              oracle = new DurabilityOracle();
              deleteRecursively(getLedgerDirectory());
              deleteRecursively(temporaryDirectory.resolve("home"));
            }
          }
        }
      }
    }
  }

  /** Returns whether the writer ended by the kill, and not by a failure of its own. */
  private boolean runAndKill(long seed) throws IOException, InterruptedException {
    var random = new Random(seed);
    List<String> command =
        new ArrayList<>(
            ProcessResult.createJavaCommand(
                KilledWriter.class,
                getLedgerDirectory().toString(),
                temporaryDirectory.resolve("home").toString(),
                Long.toString(seed)));
    command.addAll(
        1,
        List.of(
            "@" + TestResources.getRepositoryRoot().resolve("apps/cli/jvm.options"),
            "-XX:TieredStopAtLevel=1"));
    Process writer = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (BufferedReader lines = writer.inputReader(UTF_8)) {
      int remainingLines = 1 + random.nextInt(8);
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        processOutputLine(line);
        if (--remainingLines == 0) {
          LockSupport.parkNanos(random.nextLong(line.equals("started") ? 400_000_000 : 30_000_000));
          // Unlike Process.destroyForcibly, this keeps stdout open for the remaining lines.
          writer.toHandle().destroyForcibly();
        }
      }
      return writer.waitFor() == SIGKILL_EXIT_CODE;
    } finally {
      writer.destroyForcibly();
    }
  }

  private void processOutputLine(String line) {
    String[] fields = line.split(" ", 3);
    switch (fields[0]) {
      case "stored" -> oracle.expectStored(Long.parseLong(fields[1]), fields[2]);
      case "erased" -> oracle.expectErased(Long.parseLong(fields[1]));
      case "rotated" -> oracle.expectRotation(PublicKey.fromHex(fields[1]));
      default -> assertThat(line).as("writer output").isEqualTo("started");
    }
    acknowledged.addAndGet(fields.length > 1 ? 1 : 0);
  }
}
