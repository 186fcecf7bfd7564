package dev.deedbook.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.entry.CaptureGap;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.FaultSimulation;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.spool.EventSpool;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each acknowledged live event is recorded once and in order, whichever file operation fails. */
class SpoolFaultsTest {
  private static final EventSpool.Limits LIMITS = new EventSpool.Limits(3, 1 << 20);
  private static final AgentEvent.Origin ORIGIN =
      new AgentEvent.Origin("agent", AgentEvent.Identity.of("s"), null, null);

  @TempDir Path temporaryDirectory;
  private final List<String> acknowledged = new ArrayList<>();

  /** Every other call has no id, and so is recognized only by its input and time. */
  private static ToolCall createCall(int index) {
    var input = JsonSpan.of(Json.newObject().put("command", "step " + index).build());
    return new ToolCall(
        ORIGIN.withTime(Instant.ofEpochSecond(1_800_000_000L + index)),
        index % 2 == 0 ? "id" + index : null,
        "Bash",
        input,
        null,
        Set.of());
  }

  private void fillSpool(FaultSimulation.Trial simulationRun, int count) throws IOException {
    acknowledged.clear();
    try (Ledger ledger = simulationRun.openLedger()) {
      ledger.create();
      var encoder = new LiveEventEncoder("hook", ledger.getRedactor(), true);
      for (int index = 0; index < count; index++) {
        if (new LedgerSpool(ledger, LIMITS)
            .add(encoder.encodeCall("begin", createCall(index)), false)) {
          acknowledged.add("step " + index);
        }
      }
    }
  }

  private void captureCalls(FaultSimulation.Trial simulationRun) throws IOException {
    try (Ledger ledger = simulationRun.openLedger()) {
      var capture =
          new SpoolingCapture(
              ledger, "hook", null, Duration.ZERO, (_, _) -> {}, new LedgerSpool(ledger));
      for (int index = 10; index < 13; index++) {
        try {
          capture.beginCall(createCall(index));
        } catch (IOException e) {
          assertThat(e).hasMessageContaining("the spool cannot be written");
          return;
        }
        acknowledged.add("step " + index);
      }
    }
  }

  private void assertDelivered(FaultSimulation.Trial simulationRun, long expectedDropCount)
      throws IOException {
    try (Ledger ledger = simulationRun.openLedger()) {
      new LedgerSpool(ledger).deliverEvents();
      var targets = new ArrayList<String>();
      long dropCount =
          ledger.read(snapshot -> {
            long count = 0;
            for (long n = 0; n < snapshot.getHead().size(); n++) {
              Entry entry = snapshot.readEntry(n);
              CaptureGap gap =
                  entry.body() instanceof LedgerEvent event ? CaptureGap.fromEvent(event) : null;
              count += gap == null ? 0 : gap.eventCount();
              Optional.ofNullable(snapshot.readContent(entry))
                  .map(Content::findTarget)
                  .ifPresent(targets::add);
            }
            return count;
          });
      assertThat(targets).doesNotHaveDuplicates().startsWith(acknowledged.toArray(String[]::new));
      assertThat(dropCount).isEqualTo(expectedDropCount);
      assertThat(new LedgerSpool(ledger).countPending()).isZero();
      simulationRun.oracle.expectCurrentEntries(ledger);
    }
  }

  @Test
  void aFullSpoolIsDeliveredWithItsGap() throws IOException {
    new FaultSimulation(
            temporaryDirectory, simulationRun -> fillSpool(simulationRun, 5), this::captureCalls)
        .withFollowUp(simulationRun -> assertDelivered(simulationRun, 2))
        .run(12);
  }
}
