package dev.deedbook.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.store.FileOperations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/**
 * Windows cannot replace or delete an open file. Checks on Linux that the ledger never tries to.
 */
@EnabledOnOs(OS.LINUX)
class OpenFilesTest extends LedgerFixture {
  private final List<Path> changedWhileOpen = new ArrayList<>();

  private final DurableFiles disk =
      new DurableFiles(
          new FileOperations() {
            @Override
            public void rename(Path from, Path to) throws IOException {
              recordIfOpen(from);
              recordIfOpen(to);
              super.rename(from, to);
            }

            @Override
            public boolean remove(Path path) throws IOException {
              recordIfOpen(path);
              return super.remove(path);
            }
          });

  private void recordIfOpen(Path file) throws IOException {
    for (Path descriptor : DurableFiles.listDirectory(Path.of("/proc/self/fd"))) {
      if (descriptor.toFile().getCanonicalFile().equals(file.toFile().getCanonicalFile())) {
        changedWhileOpen.add(file);
      }
    }
  }

  @Test
  void noFileIsOpenWhenItIsReplacedOrRemoved() throws IOException {
    UserDirectories home =
        new UserDirectories(
            temporaryDirectory.resolve("home"), temporaryDirectory.resolve("home/cache"), disk);
    var store = new DirectoryStore(getLedgerDirectory(), disk);
    try (Ledger ledger = Ledger.open(store, createOptions().withHome(home))) {
      Entry secret = commitWithContent(ledger, "the secret").entry();
      assertThat(ledger.<Content>read(snapshot -> snapshot.readContent(secret))).isNotNull();
      Files.writeString(getEntriesFile(), "torn", StandardOpenOption.APPEND);
      commitWithContent(ledger, "kept");
      ledger.erase(List.of(secret.n()), null);
      ledger.rotateKey(true);
      // Another process may want to rebuild the index while this one is idle.
      for (Path index :
          DurableFiles.listDirectory(temporaryDirectory.resolve("home/cache/indexes"))) {
        for (Path table : DurableFiles.listDirectory(index)) {
          recordIfOpen(table);
        }
      }
    }
    var targetStore = new DirectoryStore(temporaryDirectory.resolve("elsewhere"), disk);
    LedgerMover.moveLedger(store, targetStore, home);
    LedgerMover.moveLedger(targetStore, store, home);
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.CLEAN);
    assertThat(changedWhileOpen).isEmpty();
  }
}
