package dev.deedbook.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** A writer never signs a second history. */
class ForkTest extends LedgerFixture {
  private Path getBackupDirectory() {
    return temporaryDirectory.resolve("backup");
  }

  private void acceptLoss() throws IOException {
    try (Ledger ledger = openLedger()) {
      ledger.recover(true);
    }
  }

  @Test
  void replacesAnOldCheckpointWithTheSavedOne() throws IOException {
    commitRequests("one");
    byte[] old = Files.readAllBytes(getLedgerDirectory().resolve("checkpoint"));
    commitRequests("two");
    Files.write(getLedgerDirectory().resolve("checkpoint"), old);
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.UNVOUCHED);
    commitRequests("three");
    assertThat(readObjectives()).containsExactly("one", "two", "three");
    assertThat(readEvents(LedgerEvent.Type.RECOVERY).getFirst().get("restored_checkpoint").asText())
        .contains("\n3\n");
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.CLEAN);
  }

  @Test
  void replacesAMissingCheckpointWithTheSavedOne() throws IOException {
    commitRequests("one");
    Files.delete(getLedgerDirectory().resolve("checkpoint"));
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.INVALID);
    commitRequests("two");
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.CLEAN);
  }

  @Test
  void acceptsLossByTruncationButNotCorruption() throws IOException {
    commitRequests("one", "two", "three");
    String original = Files.readString(getEntriesFile());
    Files.writeString(getEntriesFile(), original.replace("\"two\"", "\"2\""));
    assertThatThrownBy(this::acceptLoss).hasMessageContainingAll("entry 2", "never repaired");
    assertThat(getEntriesFile()).hasContent(original.replace("\"two\"", "\"2\""));
    Files.writeString(getEntriesFile(), original.substring(0, original.length() - 100));
    assertThatThrownBy(() -> commitRequests("four")).hasMessageContaining("--accept-loss");
    acceptLoss();
    assertThat(readObjectives()).containsExactly("one", "two");
    assertThat(verifyLedger().fault()).isNull();
  }

  @Test
  void aNewLedgerReferencesTheLostOneAtItsLocation() throws IOException {
    commitRequests("one", "two");
    Checkpoint lost = verifyLedger().seal().checkpoint();
    deleteRecursively(getLedgerDirectory());
    commitRequests("again");
    assertThat(readEvents(LedgerEvent.Type.HEADER).getFirst().get("follows").asText())
        .isEqualTo(lost.text());
    assertThat(verifyAsThirdParty(getLedgerDirectory()).findings())
        .singleElement()
        .matches(finding -> finding.answer() == VerificationStatus.INCOMPLETE)
        .matches(finding -> finding.text().contains("lost ledger of 3 entries"));
  }

  @Test
  void aCopyIsReadOnlyWhileTheOriginalExists() throws IOException {
    commitRequests("one");
    copyRecursively(getLedgerDirectory(), getBackupDirectory());
    try (Ledger copy = Ledger.open(getBackupDirectory(), createOptions())) {
      assertThat(copy.getHead().size()).isEqualTo(2);
      assertThatThrownBy(() -> copy.commit(createRequest("fork")))
          .hasMessageContaining("a copy of the ledger at");
      commitRequests("two");
      deleteRecursively(getLedgerDirectory());
      assertThatThrownBy(() -> copy.commit(createRequest("fork")))
          .hasMessageContaining("rolled back");
    }
  }

  @Test
  void detectsACopyWithoutItsCheckpoint() throws IOException {
    commitRequests("one");
    copyRecursively(getLedgerDirectory(), getBackupDirectory());
    Files.delete(getBackupDirectory().resolve("checkpoint"));
    try (Ledger copy = Ledger.open(getBackupDirectory(), createOptions())) {
      assertThatThrownBy(() -> copy.recover(true)).hasMessageContaining("a copy of the ledger at");
    }
  }

  @Test
  void anOldCopyOfALostLedgerIsUntrusted() throws IOException {
    commitRequests("one");
    copyRecursively(getLedgerDirectory(), getBackupDirectory());
    commitRequests("two");
    assertThat(new Verifier(createOptions().home()).verify(getBackupDirectory()).answer())
        .isEqualTo(VerificationStatus.CLEAN);
    deleteRecursively(getLedgerDirectory());
    assertThat(new Verifier(createOptions().home()).verify(getBackupDirectory()).answer())
        .isEqualTo(VerificationStatus.UNVOUCHED);
  }

  @Test
  void acceptingALossNeverSealsRewrittenEntries() throws IOException {
    commitRequests("one");
    rewriteEntries(readEntryBodies());
    Files.delete(getLedgerDirectory().resolve("checkpoint"));
    assertThatThrownBy(this::acceptLoss).hasMessageContaining("never repaired");
  }

  @Test
  void aMovedDirectoryRemainsWritable() throws IOException {
    commitRequests("one");
    Files.move(getLedgerDirectory(), getBackupDirectory());
    try (Ledger moved = Ledger.open(getBackupDirectory(), createOptions())) {
      moved.commit(createRequest("two"));
      assertThat(moved.verify().findings()).isEmpty();
    }
    commitRequests("a new one");
    assertThat(verifyLedger().findings()).isEmpty();
  }

  @Test
  void aMissingKeyFailsTheWriteAndIsNotRegenerated() throws IOException {
    commitRequests("one");
    deleteRecursively(temporaryDirectory.resolve("home"));
    assertThatThrownBy(() -> commitRequests("two"))
        .hasMessageContaining("do not have this ledger's key");
    assertThat(temporaryDirectory.resolve("home/keys")).doesNotExist();
    assertThat(readObjectives()).containsExactly("one");
  }
}
