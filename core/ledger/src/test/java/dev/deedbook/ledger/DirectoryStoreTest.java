package dev.deedbook.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.testing.ProcessResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DirectoryStoreTest extends StoreContractTest {
  @Override
  protected void createBackup() throws IOException {
    copyRecursively(getLedgerDirectory(), temporaryDirectory.resolve("backup"));
  }

  @Override
  protected void restoreBackup() throws IOException {
    copyRecursively(temporaryDirectory.resolve("backup"), getLedgerDirectory());
  }

  /** A writer process. Its arguments are the test directory and the writer's name. */
  static final class Appender {
    private Appender() {}

    public static void main(String[] args) throws Exception {
      appendConcurrently(
          new DirectoryStore(Path.of(args[0], "ledger"), new DurableFiles()),
          Options.defaults().withHome(UserDirectories.fromRoot(Path.of(args[0], "home"))),
          args[1]);
    }
  }

  @Test
  void twoProcessesCreateAndFillOneLedger() throws Exception {
    runInParallel(
        2,
        process ->
            () ->
                ProcessResult.runCommand(
                        temporaryDirectory,
                        Map.of(),
                        ProcessResult.createJavaCommand(
                            Appender.class, temporaryDirectory.toString(), "p" + process))
                    .assertExitCode(0));
    assertOneChainOf(2 * THREAD_COUNT * APPENDS_PER_THREAD);
  }

  @Test
  void aFailedFirstWritePreservesTheStateOfALostLedger() throws IOException {
    commitRequests("lost");
    deleteRecursively(getLedgerDirectory());
    try (Ledger ledger = openLedger()) {
      assertThatThrownBy(() -> ledger.commit(createRequest("unnamed"), "last"))
          .isInstanceOf(LedgerException.class);
      assertThat(getLedgerDirectory()).doesNotExist();
      ledger.commit(createRequest("new")).acceptedId();
      assertThat(ledger.read(Snapshot::getHeader).predecessorCheckpoint()).isNotNull();
    }
  }
}
