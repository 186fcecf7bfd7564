package dev.deedbook.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.FailingDisk.FailureMode;
import dev.deedbook.payload.Request;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CrashTest extends LedgerFixture {
  @Test
  void quarantinesAnUnacknowledgedEntryTruncatedAtAnyByte() throws IOException {
    commitRequests("acknowledged");
    byte[] line = (Files.readAllLines(getEntriesFile()).getLast() + "\n").getBytes(UTF_8);
    try (Ledger ledger = openLedger()) {
      for (int length = 1; length <= line.length; length++) {
        byte[] fragment = Arrays.copyOf(line, length);
        Files.write(getEntriesFile(), fragment, StandardOpenOption.APPEND);
        long n = ledger.commit(createRequest("after " + length)).entry().n();
        Json moved =
            ((LedgerEvent) ledger.read(snapshot -> snapshot.readEntry(n - 1)).body())
                .json()
                .get("set_aside")
                .asList()
                .getFirst();
        assertThat(moved.get("sha256").asText()).isEqualTo(Digest.sha256(fragment).hex());
        assertThat(getLedgerDirectory().resolve(moved.get("file").asText()))
            .hasBinaryContent(fragment);
      }
    }
    assertThat(readObjectives()).hasSize(line.length + 1);
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.CLEAN);
  }

  @Test
  void reportsBytesAfterTheCheckpointUntilRecovery() throws IOException {
    commitRequests("one");
    Files.writeString(getEntriesFile(), "{\"n\":2", StandardOpenOption.APPEND);
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.UNVOUCHED);
    try (Ledger ledger = openLedger()) {
      assertThat(ledger.recover(false).n()).isEqualTo(2);
      assertThat(ledger.recover(false)).isNull();
    }
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.CLEAN);
  }

  @ParameterizedTest
  @EnumSource(FailureMode.class)
  void aFailureAtAnyStepIsReportedAndLosesNothingAcknowledged(FailureMode failureMode)
      throws IOException {
    for (boolean startsTorn : new boolean[] {false, true}) {
      int step = 0;
      while (failsAt(step, failureMode, startsTorn)) {
        step++;
      }
      assertThat(step).isGreaterThanOrEqualTo(5);
    }
  }

  @Test
  void underManyThreadsExactlyTheAcknowledgedCommitsSurviveFailures() throws Exception {
    var writes = new AtomicInteger();
    var failingDisk =
        new DurableFiles() {
          @Override
          public void write(Path file, long offset, byte[] bytes, int length) throws IOException {
            boolean fails = writes.incrementAndGet() % 13 == 0;
            super.write(file, offset, bytes, fails ? length / 2 : length);
            if (fails) {
              throw new IOException("Input/output error");
            }
          }
        };
    Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    try (Ledger ledger =
            Ledger.open(new DirectoryStore(getLedgerDirectory(), failingDisk), createOptions());
        ExecutorService threads = Executors.newFixedThreadPool(48)) {
      for (Future<Boolean> future :
          threads.invokeAll(
              IntStream.range(0, 2000)
                  .<Callable<Boolean>>mapToObj(i ->
                      () ->
                          acknowledged.add(
                              ((Request)
                                      ledger
                                          .commit(createRequest("n" + i))
                                          .entry()
                                          .getRecordBody()
                                          .getAcceptedPayload())
                                  .objective()))
                  .toList())) {
        assertThat(
                future.state() == Future.State.SUCCESS
                    || future.exceptionNow().getMessage().equals("Input/output error"))
            .isTrue();
      }
    }
    commitRequests("last");
    assertThat(acknowledged).hasSizeBetween(100, 1999);
    acknowledged.add("last");
    assertThat(readObjectives()).hasSameSizeAs(acknowledged).allMatch(acknowledged::contains);
    assertThat(verifyLedger().findings()).isEmpty();
  }

  private boolean failsAt(int step, FailureMode failureMode, boolean startsTorn)
      throws IOException {
    deleteRecursively(getLedgerDirectory());
    deleteRecursively(temporaryDirectory.resolve("home"));
    var disk = new FailingDisk(failureMode);
    var acknowledged = new ArrayList<Digest>();
    try (Ledger ledger =
        Ledger.open(new DirectoryStore(getLedgerDirectory(), disk), createOptions())) {
      if (startsTorn) {
        acknowledged.add(commitWithContent(ledger, "before").id());
        Files.writeString(getEntriesFile(), "{\"torn", StandardOpenOption.APPEND);
      }
      disk.remainingSteps = step;
      try {
        acknowledged.add(commitWithContent(ledger, "during").id());
        assertThat(disk.failed).isFalse();
      } catch (IOException e) {
        assertThat(e).hasMessage("No space left on device");
      }
      disk.remainingSteps = Integer.MAX_VALUE;
      acknowledged.add(commitWithContent(ledger, "after").id());
      assertThat(ledger.getHead().size()).isEqualTo(verifyLedger().seal().checkpoint().size());
    }
    assertThat(verifyLedger().findings()).as("step " + step).isEmpty();
    assertThat(
            readAllEntries().stream()
                .map(Entry::getRecordBody)
                .filter(Objects::nonNull)
                .map(recorded -> recorded.record().id()))
        .containsExactlyElementsOf(acknowledged);
    assertThat(readEvents(LedgerEvent.Type.RECOVERY).isEmpty() && startsTorn).isFalse();
    return disk.failed;
  }
}
