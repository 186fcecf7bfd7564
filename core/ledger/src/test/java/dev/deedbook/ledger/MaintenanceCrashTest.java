package dev.deedbook.ledger;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.entry.LedgerHeader;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.ledger.FailingDisk.FailureMode;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.payload.Request;
import dev.deedbook.record.Role;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Fails each change to the disk that an erasure or a rotation makes. */
class MaintenanceCrashTest extends LedgerFixture {
  private interface FaultyOperation {
    void run(Ledger ledger, long secretEntry) throws IOException;
  }

  private interface Postcondition {
    void verify(boolean acknowledged) throws IOException;
  }

  private void failEachStep(FailureMode failureMode, FaultyOperation operation, Postcondition check)
      throws IOException {
    var disk = new FailingDisk(failureMode);
    int step = 0;
    do {
      deleteRecursively(getLedgerDirectory());
      deleteRecursively(temporaryDirectory.resolve("home"));
      disk.failed = false;
      UserDirectories home =
          new UserDirectories(
              temporaryDirectory.resolve("home"), temporaryDirectory.resolve("home/cache"), disk);
      boolean acknowledged = false;
      try (Ledger ledger =
          Ledger.open(
              new DirectoryStore(getLedgerDirectory(), disk), createOptions().withHome(home))) {
        long secret = commitWithContent(ledger, "the secret").entry().n();
        commitWithContent(ledger, "kept");
        Files.writeString(
            getLedgerDirectory().resolve("content/000000.jsonl"),
            "torn: the secret",
            StandardOpenOption.APPEND);
        disk.remainingSteps = step++;
        try {
          operation.run(ledger, secret);
          acknowledged = true;
        } catch (IOException e) {
          assertThat(e).hasMessage("No space left on device");
        }
        disk.remainingSteps = Integer.MAX_VALUE;
      }
      assertThat(verifyLedger().fault()).as("step %d", step).isNull();
      commitRequests("afterwards");
      assertThat(verifyLedger().answer()).as("step %d", step).isEqualTo(VerificationStatus.CLEAN);
      assertThat(readObjectives()).hasSize(3);
      check.verify(acknowledged);
    } while (disk.failed);
    assertThat(step).isGreaterThan(6);
  }

  private String readAllFiles() throws IOException {
    var text = new StringBuilder();
    try (Stream<Path> files = Files.walk(temporaryDirectory)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        text.append(Files.readString(file, ISO_8859_1));
      }
    }
    return text.toString();
  }

  @ParameterizedTest
  @EnumSource(FailureMode.class)
  void anErasureThatWasSealedIsFinishedByTheNextWriter(FailureMode failureMode) throws IOException {
    failEachStep(
        failureMode,
        (ledger, secret) -> ledger.erase(List.of(secret), null),
        acknowledged -> {
          boolean sealed = !readEvents(LedgerEvent.Type.ERASURE).isEmpty();
          assertThat(sealed || !acknowledged).isTrue();
          assertThat(readAllFiles().contains("the secret")).isEqualTo(!sealed);
          assertThat(readAllFiles().contains("\"kept\"")).isTrue();
        });
  }

  @ParameterizedTest
  @EnumSource(FailureMode.class)
  void aRotationNeverLeavesALedgerWithoutItsKey(FailureMode failureMode) throws IOException {
    failEachStep(
        failureMode,
        (ledger, secret) -> ledger.rotateKey(true),
        acknowledged -> {
          int rotations = readEvents(LedgerEvent.Type.ROTATION).size();
          assertThat(rotations).isBetween(acknowledged ? 1 : 0, 1);
          PublicKey first =
              LedgerHeader.fromEvent((LedgerEvent) readEntryBodies().getFirst()).key();
          UserDirectories home = createOptions().home();
          assertThat(home.hasKey(first)).isEqualTo(rotations == 0);
          assertThat(Files.exists(home.getRetiredKeyFile(first))).isEqualTo(rotations == 1);
          assertThat(new Verifier(home).isTrusted(List.of(first), 1)).isEqualTo(rotations == 0);
        });
  }

  @Test
  void aKeyThatOneLedgerRevokedStaysRevokedWhenAnotherRotatesIt() throws IOException {
    SigningKey shared = createOptions().home().createKey();
    for (boolean revokes : List.of(true, false)) {
      try (Ledger ledger =
          Ledger.open(
              temporaryDirectory.resolve("revokes-" + revokes),
              createOptions().withKeys(List.of(shared)))) {
        ledger.create();
        ledger.rotateKey(revokes);
      }
    }
    assertThat(new Verifier(createOptions().home()).isTrusted(List.of(shared.getPublicKey()), 1))
        .isFalse();
  }

  @Test
  void evenTheLedgersKeyCannotSealARecordOfARevokedKey() throws IOException {
    SigningKey key = SigningKey.generate();
    try (Ledger ledger = openLedger()) {
      ledger.write(transaction -> {
        transaction
            .getRuleOperations()
            .amendRules(
                transaction.history().getRules().toBuilder()
                    .actor("signer", Role.USER)
                    .pin("signer", key.getPublicKey())
                    .build());
        transaction.commit(Proposal.of("signer", Request.of("work")).signedWith(key));
        transaction.getKeyOperations().revokeKey(key.getPublicKey());
        return true;
      });
    }
    List<Entry.Body> bodies = readEntryBodies();
    Collections.swap(bodies, 2, 3);
    LedgerHeader header = LedgerHeader.fromEvent((LedgerEvent) bodies.getFirst());
    Files.write(
        getLedgerDirectory().resolve("checkpoint"),
        Checkpoint.sign(
                header.origin(),
                4,
                rewriteEntries(bodies),
                createOptions().home().loadKey(header.key()))
            .toBytes());
    assertThat(verifyAsThirdParty(getLedgerDirectory()).fault().cause()).contains("was revoked");
  }
}
