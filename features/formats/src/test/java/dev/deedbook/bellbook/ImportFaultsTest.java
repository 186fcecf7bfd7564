package dev.deedbook.bellbook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.kernel.History;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.ledger.Actors;
import dev.deedbook.ledger.FaultSimulation;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.payload.Request;
import dev.deedbook.receipt.ReceiptMetadata;
import dev.deedbook.transcript.TranscriptImport;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An import of several commits can crash at any point. A retry records each item exactly once. */
class ImportFaultsTest {
  private static final int TRIALS = 2;
  private static final int ITEMS = 150;

  /** Padding that makes the import take three commits. */
  private static final String PADDING = " and so on,".repeat(5500);

  @TempDir Path directory;

  private void simulate(FaultSimulation.TrialAction importing) throws IOException {
    FaultSimulation.TrialAction importAndCheck =
        trial -> {
          importing.run(trial);
          try (Ledger ledger = trial.openLedger()) {
            assertThat(ledger.<Integer>read(snapshot -> snapshot.history().size()))
                .isEqualTo(ITEMS);
            trial.oracle.expectCurrentEntries(ledger);
          }
        };
    new FaultSimulation(directory, trial -> {}, importAndCheck)
        .withFollowUp(importAndCheck)
        .run(TRIALS);
  }

  @Test
  void transcriptImportSurvivesFaults() throws IOException {
    byte[] transcript =
        IntStream.range(0, ITEMS)
            .mapToObj(i ->
                """
                {"type":"user","sessionId":"s","uuid":"u%d","message":{"content":"%d%s"}}
                """
                    .formatted(i, i, PADDING))
            .collect(Collectors.joining())
            .getBytes(UTF_8);
    simulate(trial -> {
      try (Ledger ledger = trial.openLedger()) {
        new TranscriptImport(ledger).read(new ByteArrayInputStream(transcript), lines -> {});
      }
    });
  }

  @Test
  void bellbookImportSurvivesFaults() throws IOException {
    Path receipt = directory.resolve("receipt.json");
    UserDirectories home = UserDirectories.fromRoot(directory.resolve("home"));
    try (Ledger ledger =
        Ledger.open(directory.resolve("source"), Options.defaults().withHome(home))) {
      ledger.write(transaction -> {
        for (int i = 0; i < ITEMS; i++) {
          transaction.commit(Proposal.of(Actors.USER, Request.of(i + PADDING))).acceptedId();
        }
        return true;
      });
      try (VerifiedEvidence source = new Verifier(home).open(ledger.getStore());
          OutputStream out = Files.newOutputStream(receipt)) {
        History history = source.getReplayResult().history();
        Receipts.write(
            source,
            new ReceiptMetadata(history.getSpecVersion(), history.getRules(), List.of()),
            out);
      }
    }
    try (BellbookHistory source = Receipts.open(receipt, ReceiptLimits.DEFAULT, _ -> {})) {
      simulate(trial -> HistoryImport.run(source, trial.createStore(), trial.createOptions()));
    }
  }
}
