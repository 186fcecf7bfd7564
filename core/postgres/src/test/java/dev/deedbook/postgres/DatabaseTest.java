package dev.deedbook.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.crypto.SigningKey;
import dev.deedbook.ledger.FailingDisk;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.LedgerMover;
import dev.deedbook.ledger.LostLedgerReplacer;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.StoreContractTest;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.ReadSession;
import dev.deedbook.store.Store;
import dev.deedbook.store.WritableStore;
import dev.deedbook.store.WriteSession;
import dev.deedbook.testing.TestPostgresServer;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseTest extends StoreContractTest {
  private static TestPostgresServer server;

  private final SigningKey key = SigningKey.generate();
  private String url;
  private Database database;

  @BeforeAll
  static void startServer() throws IOException {
    server = new TestPostgresServer();
  }

  @AfterAll
  static void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  @BeforeEach
  void createDatabase() throws IOException {
    url = server.createDatabase();
    database = Database.at(url);
    createOptions().home().addTrustedKey(key.getPublicKey());
  }

  @AfterEach
  void closeDatabase() {
    database.close();
  }

  @Override
  protected WritableStore createStore() {
    return database.store();
  }

  @Override
  protected Options createOptions() {
    return super.createOptions().withKeys(List.of(key));
  }

  @Override
  protected void createBackup() {
    server
        .runClient("pg_dump", "-Fc", "-n", "deedbook", "-f", temporaryDirectory + "/dump", url)
        .assertExitCode(0);
  }

  @Override
  protected void restoreBackup() {
    server
        .runClient(
            "pg_restore", "--clean", "--if-exists", "-1", "-d", url, temporaryDirectory + "/dump")
        .assertExitCode(0);
  }

  private Options createNodeOptions(String name) {
    return createOptions().withHome(UserDirectories.fromRoot(temporaryDirectory.resolve(name)));
  }

  private Ledger openNode(String name) throws IOException {
    return Ledger.open(createStore(), createNodeOptions(name));
  }

  @Test
  void threeNodesNeitherLoseNorDuplicateCommitsWhileTheServerCrashes() throws Exception {
    commitRequests("first");
    Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    Set<Checkpoint> returnedCheckpoints = ConcurrentHashMap.newKeySet();
    var done = new AtomicBoolean();
    try (Ledger a = openNode("a");
        Ledger b = openNode("b");
        Ledger c = openNode("c")) {
      runInParallel(
          31,
          thread ->
              () -> {
                if (thread == 30) {
                  crashTwice(acknowledged, done);
                }
                Ledger ledger = List.of(a, b, c).get(thread % 3);
                for (int i = 0; !done.get(); i++) {
                  try {
                    ledger.commit(createRequest(thread + "/" + i)).acceptedId();
                    acknowledged.add(thread + "/" + i);
                    if (i % 10 == 0) {
                      returnedCheckpoints.add(ledger.read(Snapshot::getCheckpoint));
                    }
                  } catch (IOException e) {
                    assertThat(e)
                        .isNotInstanceOf(LedgerException.class)
                        .hasCauseInstanceOf(java.sql.SQLException.class);
                    Thread.sleep(20);
                  }
                }
                return null;
              });
    }
    List<String> recorded = readObjectives();
    assertThat(recorded).doesNotHaveDuplicates();
    assertThat(new HashSet<>(recorded).containsAll(acknowledged)).isTrue();
    try (VerifiedEvidence verified =
        new Verifier(createOptions().home())
            .withRequiredCheckpoints(List.copyOf(returnedCheckpoints))
            .open(createStore())) {
      assertThat(verified.verification().findings()).isEmpty();
    }
  }

  private static void crashTwice(Set<String> acknowledged, AtomicBoolean done)
      throws InterruptedException {
    try {
      for (Runnable disruption :
          List.<Runnable>of(
              () -> {
                server.kill();
                server.start();
              },
              server::restart,
              () -> {})) {
        int targetCount = acknowledged.size() + 500;
        for (int pollCount = 0; acknowledged.size() < targetCount; pollCount++) {
          assertThat(pollCount).as("writes continue").isLessThan(6000);
          Thread.sleep(10);
        }
        disruption.run();
      }
    } finally {
      done.set(true);
    }
  }

  @Test
  void theFirstUseAfterARestartSucceeds() throws IOException {
    commitRequests("one");
    server.stop();
    server.start();
    commitRequests("two");
    assertThat(readObjectives()).containsExactly("one", "two");
  }

  @Test
  void aWriterKeepsTheRowLockAcrossCommitsAndReadersDoNotWait() throws IOException {
    commitRequests("one");
    try (WriteSession session = createStore().lockForWriting()) {
      session.writeCheckpoint(session.readCheckpoint());
      assertThat(server.executeSql(url, "SELECT name FROM deedbook.ledgers FOR UPDATE SKIP LOCKED"))
          .isEmpty();
      assertThat(readObjectives()).containsExactly("one");
    }
    try (ReadSession reader = createStore().lockForReading()) {
      byte[] before = reader.readCheckpoint();
      commitRequests("two");
      assertThat(reader.readCheckpoint())
          .isEqualTo(before)
          .isNotEqualTo(createStore().peekCheckpoint());
    }
  }

  @Test
  void commitsAreSynchronousRegardlessOfTheDatabaseDefault() throws IOException {
    server.executeSql(
        url,
        "ALTER DATABASE "
            + url.substring(url.lastIndexOf('/') + 1)
            + " SET synchronous_commit = off");
    var connection = new PooledConnection(new DatabaseAddress(url, null));
    assertThat(connection.query("SHOW synchronous_commit", row -> row.getString(1)))
        .containsExactly("on");
    connection.close();
  }

  @Test
  void aReadOnlyNodeRejectsEachRollbackUntilOneNodeAcceptsIt() throws IOException {
    try (Ledger reader = openNode("reader")) {
      for (int round = 0; round < 2; round++) {
        commitRequests("kept " + round);
        createBackup();
        commitRequests("lost", "lost too", "and this");
        reader.getHead();
        restoreBackup();
        assertThatThrownBy(reader::getHead).hasMessageContainingAll("rolled back", "--accept-loss");
        assertThatThrownBy(() -> reader.commit(createRequest("fork")))
            .hasMessageContaining("rolled back");
        assertThat(reader.verify().fault().cause()).contains("rolled back");
        acceptLoss();
        assertThat(reader.verify().fault()).isNull();
        reader.commit(createRequest("on " + round));
      }
    }
    assertThat(readObjectives()).containsExactly("kept 0", "on 0", "kept 1", "on 1");
  }

  @Test
  void aDeletedLedgerIsNotRecreatedImplicitly() throws IOException {
    commitRequests("one");
    try (Ledger other = openNode("other")) {
      other.getHead();
      server.executeSql(url, "DELETE FROM deedbook.ledgers");
      assertThatThrownBy(other::getHead).hasMessageContaining("vanished");
      assertThatThrownBy(other::verify).hasMessageContaining("vanished");
      assertThatThrownBy(() -> commitRequests("two")).hasMessageContaining("vanished");
      assertThat(LostLedgerReplacer.replaceLedger(createStore(), createOptions())).isTrue();
      other.commit(createRequest("anew"));
      assertThat(readObjectives()).containsExactly("anew");

      server.executeSql(url, "DELETE FROM deedbook.ledgers");
      try (Ledger fresh = openNode("fresh")) {
        fresh.create();
      }
      assertThatThrownBy(other::getHead).hasMessageContaining("replaced");
      other.recover(true);
      other.commit(createRequest("accepted"));
    }
  }

  @Test
  void equivalentUrlsIdentifyTheSameLedger() throws IOException {
    commitRequests("one");
    createBackup();
    try (Database aliasDatabase = Database.at(url.replace("127.0.0.1", "localhost"));
        Ledger ledger = Ledger.open(aliasDatabase.store(), createOptions())) {
      ledger.commit(createRequest("two"));
      commitRequests("three");
      assertThat(ledger.verify().findings()).isEmpty();
      restoreBackup();
      assertThatThrownBy(ledger::getHead).hasMessageContaining("rolled back");
    }
  }

  @Test
  void ledgersAreIsolatedAndReadingCreatesNoSchema() throws IOException {
    assertThat(database.hasLedger("default")).isFalse();
    assertThat(server.executeSql(url, "SELECT 1 FROM pg_namespace WHERE nspname = 'deedbook'"))
        .isEmpty();
    commitRequests("one");
    try (Ledger keyless = Ledger.open(database.store("other"), super.createOptions());
        Ledger other = Ledger.open(database.store("other"), createOptions())) {
      assertThatThrownBy(keyless::create).hasMessageContaining("key new");
      assertThat(database.hasLedger("other")).isFalse();
      other.commit(createRequest("elsewhere"));
    }
    assertThat(database.hasLedger("other")).isTrue();
    assertThat(readObjectives()).containsExactly("one");
  }

  @Test
  void aRunningNodeRejectsANewerSchema() throws IOException {
    commitRequests("one");
    server.executeSql(url, "INSERT INTO deedbook.migrations VALUES (99)");
    assertThatThrownBy(() -> commitRequests("two")).hasMessageContaining("version 99");
    assertThatThrownBy(this::readObjectives).hasMessageContaining("version 99");
  }

  @Test
  void aMissingChunkRowIsReportedAsCorruption() throws IOException {
    commitRequests("one", "two", "three");
    server.executeSql(url, "DELETE FROM deedbook.chunks WHERE position('two' in bytes) > 0");
    assertThat(verifyLedger().fault().entry()).isEqualTo(2);
  }

  @Test
  void errorMessagesOmitThePassword() {
    for (String invalidUrl :
        List.of(
            "postgres://u:s3cret@x@localhost/db",
            "postgres://u:s3cret%@localhost/db",
            "postgres://u:s3cret/x@localhost/db",
            "postgres://localhost/db?s3cret")) {
      assertThatThrownBy(() -> Database.at(invalidUrl))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageNotContaining("s3cret");
    }
    try (Database wrongPasswordDatabase =
        Database.at(url.replace(TestPostgresServer.PASSWORD, "s3cret"))) {
      assertThatThrownBy(() -> wrongPasswordDatabase.hasLedger("default"))
          .hasMessageContaining("password authentication")
          .hasMessageNotContaining("s3cret");
    }
    assertThat(createStore().getLocation())
        .doesNotContain(TestPostgresServer.PASSWORD)
        .endsWith("?ledger=default");
  }

  /** Fails each change that a move makes to the directory, in each direction. */
  @ParameterizedTest
  @CsvSource({
    "true,FAILS",
    "false,FAILS",
    "true,SUCCEEDS_BUT_REPORTS_FAILURE",
    "false,SUCCEEDS_BUT_REPORTS_FAILURE"
  })
  void aMoveThatFailsAtAnyStepCreatesNoForkAndCanBeRetried(
      boolean intoDatabase, FailingDisk.FailureMode failureMode) throws IOException {
    var disk = new FailingDisk(failureMode);
    int step = 0;
    do {
      List<Store> stores =
          List.of(
              new DirectoryStore(temporaryDirectory.resolve("folder" + step), disk),
              database.store("step" + step));
      Store from = stores.get(intoDatabase ? 0 : 1);
      Store to = stores.get(intoDatabase ? 1 : 0);
      disk.failed = false;
      try (Ledger source = Ledger.open(from, createOptions())) {
        commitWithContent(source, "words");
      }
      disk.remainingSteps = step++;
      try {
        LedgerMover.moveLedger(from, to, createOptions().home());
      } catch (IOException e) {
        assertThat(e).hasMessage("No space left on device");
      }
      disk.remainingSteps = Integer.MAX_VALUE;
      assertThat(acceptsWrites(from, "a" + step) && acceptsWrites(to, "b" + step)).isFalse();
      LedgerMover.moveLedger(from, to, createOptions().home());
      assertThat(acceptsWrites(from, "c" + step)).isFalse();
      try (Ledger moved = Ledger.open(to, createOptions())) {
        moved.commit(createRequest("there"));
        assertThat(moved.verify().findings()).isEmpty();
        assertThat(moved.verify().checked()).contains("1 item of content");
      }
    } while (disk.failed);
    assertThat(step).isGreaterThan(2);
  }

  private boolean acceptsWrites(Store store, String home) throws IOException {
    try (Ledger ledger = Ledger.open(store, createNodeOptions(home))) {
      return ledger.exists() && ledger.commit(createRequest(home)).isAccepted();
    } catch (LedgerException e) {
      assertThat(e).hasMessageContaining("move");
      return false;
    }
  }
}
