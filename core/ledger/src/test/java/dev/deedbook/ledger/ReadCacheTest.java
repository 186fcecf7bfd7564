package dev.deedbook.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.entry.Entry;
import dev.deedbook.ledger.commit.PendingBatch;
import dev.deedbook.ledger.commit.Savepoint;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.recovery.Recovery;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.store.StorageView;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Read caches reduce I/O, and never change a result. */
class ReadCacheTest extends LedgerFixture {
  private static final int ENTRY_COUNT = 3000;

  @Test
  void sequentialAccessNeedsFewReads() throws IOException {
    try (Ledger ledger = openLedger()) {
      ledger.write(transaction -> {
        for (int i = 0; i < ENTRY_COUNT; i++) {
          transaction.commit(createRequest("number " + i));
        }
        return true;
      });
      var openCount = new AtomicInteger();
      ledger.read(snapshot -> {
        var counted = new Snapshot(snapshot.index, wrapWithOpenCounter(snapshot.stored, openCount));
        for (int n = 0; n <= ENTRY_COUNT; n++) {
          assertThat(counted.readEntry(n).n()).isEqualTo(n);
        }
        return true;
      });
      assertThat(openCount.get()).isBetween(1, ENTRY_COUNT / 100);
    }
  }

  private static StorageView wrapWithOpenCounter(StorageView stored, AtomicInteger openCount) {
    return new StorageView() {
      @Override
      public byte[] readCheckpoint() throws IOException {
        return stored.readCheckpoint();
      }

      @Override
      public long getLength(LedgerPart part) throws IOException {
        return stored.getLength(part);
      }

      @Override
      public InputStream open(LedgerPart part, long offset) throws IOException {
        openCount.incrementAndGet();
        return stored.open(part, offset);
      }
    };
  }

  @Test
  void neverReturnsATornTailOrARolledBackEntry() throws IOException {
    commitRequests("one");
    Files.writeString(getEntriesFile(), "never sealed\n", StandardOpenOption.APPEND);
    try (Ledger ledger = openLedger()) {
      ledger.dryRun(transaction -> {
        transaction.readEntry(1);
        Entry added = transaction.commit(createRequest("two")).entry();
        assertThat(transaction.readEntry(2).hash()).isEqualTo(added.hash());
        return true;
      });
      ledger.read(snapshot -> {
        var pending = new PendingBatch(snapshot.stored, snapshot.index.getChain());
        var context =
            new LedgerContext(
                createStore(),
                createOptions(),
                ledger.getRedactor(),
                snapshot.index,
                new Recovery(
                    createStore(), snapshot.index, new RecoverySettingsAdapter(createOptions())),
                new AtomicReference<>());
        var transaction = new Transaction(context, pending);
        for (String objective : List.of("two", "six")) {
          var savepoint = new Savepoint(snapshot.index, pending);
          Entry added = transaction.commit(createRequest(objective)).entry();
          assertThat(transaction.readEntry(2).hash()).isEqualTo(added.hash());
          savepoint.rollBack();
        }
        return true;
      });
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"entry", "end", "content"})
  void aChangeAfterVerificationFailsTheNextRead(String changed) throws IOException {
    try (Ledger ledger = openLedger()) {
      commitWithContent(ledger, "words");
      commitWithContent(ledger, "last");
    }
    try (VerifiedEvidence verified = new Verifier(createOptions().home()).open(createStore())) {
      List<Entry.Body> bodies = readEntryBodies();
      Path content = getLedgerDirectory().resolve("content/000000.jsonl");
      switch (changed) {
        case "entry" -> rewriteEntries(bodies);
        case "end" ->
            Files.write(getEntriesFile(), Files.readAllLines(getEntriesFile()).subList(0, 2));
        default -> Files.writeString(content, Files.readString(content).replace("words", "wards"));
      }
      assertThatThrownBy(() -> verified.forEachEntry((entry, item) -> {}))
          .isInstanceOf(LedgerException.class)
          .hasMessageContaining("changed while");
    }
  }

  @Test
  void aWriterNeedsNoCacheThatCanBeWritten() throws IOException {
    Files.createFile(Files.createDirectory(temporaryDirectory.resolve("home")).resolve("cache"));
    try (Ledger ledger = openLedger()) {
      long secret = commitWithContent(ledger, "the secret").entry().n();
      commitWithContent(ledger, "kept");
      ledger.erase(List.of(secret), null);
    }
    assertThat(getLedgerDirectory().resolve("content/000000.jsonl"))
        .content()
        .contains("kept")
        .doesNotContain("secret");
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.CLEAN);
  }
}
