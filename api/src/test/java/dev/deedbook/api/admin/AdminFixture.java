package dev.deedbook.api.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.Deedbook;
import dev.deedbook.api.LedgerAccess;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationListener;
import dev.deedbook.api.SettingsBuilder;
import dev.deedbook.api.TextInput;
import dev.deedbook.audit.AnchorTrustStore;
import dev.deedbook.audit.AnchorVerifier;
import dev.deedbook.audit.ProofWriter;
import dev.deedbook.audit.VerifiedProof;
import dev.deedbook.capture.Statement;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.ledger.Commit;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.tlog.Checkpoint;
import dev.deedbook.transcript.TranscriptImport;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.AbstractStringAssert;

/** Executes operations in a temporary directory, with a settings directory for each user. */
abstract class AdminFixture extends ApiFixture {
  final TestUser owner = new TestUser("owner", ".deedbook", null);
  final TestUser auditor = new TestUser("auditor", ".deedbook", null);

  /** A user of one ledger, who may have its key in a file. */
  final class TestUser {
    private final String name;
    private final String log;
    private final String keyFile;

    TestUser(String name, String log, String keyFile) {
      this.name = name;
      this.log = log;
      this.keyFile = keyFile;
    }

    <R> R execute(Operation<R> operation) throws IOException {
      SettingsBuilder settings =
          createSettings(name)
              .workingDirectory(temporaryDirectory)
              .log(log)
              .keyFile(keyFile == null ? List.of() : List.of(TextInput.fromFile(Path.of(keyFile))));
      try (Deedbook deedbook = Deedbook.open(settings.build(), OperationListener.NONE)) {
        return deedbook.execute(operation);
      }
    }

    <R> R useLedger(LedgerAccess.LedgerFunction<R> action) throws IOException {
      return execute(context -> context.getLedger().withLedger(action));
    }

    Commit appendStatement(String target, String idempotencyKey) throws IOException {
      return useLedger(
          new Statement("ci", "deploy", target, null, false, idempotencyKey, null)::commitTo);
    }

    /** Returns the number of added events. */
    long importTranscript(String transcript) throws IOException {
      return useLedger(ledger -> {
        var importer = new TranscriptImport(ledger);
        importer.read(new ByteArrayInputStream(transcript.getBytes(UTF_8)), _ -> {});
        return importer.getAddedEntryCount();
      });
    }

    PublicKey getLedgerKey() throws IOException {
      return execute(new KeyPublicRequest(null, null)).key();
    }

    Checkpoint getCheckpoint() throws IOException {
      return useLedger(ledger -> ledger.read(Snapshot::getCheckpoint));
    }

    void exportDeed(String file) throws IOException {
      useLedger(ledger -> ledger.export(temporaryDirectory.resolve(file), false));
    }

    void writeProof(long entryNumber) throws IOException {
      String proof =
          useLedger(ledger ->
              ledger.read(snapshot -> ProofWriter.createProof(snapshot, entryNumber, false)));
      Files.writeString(temporaryDirectory.resolve("proof"), proof);
    }

    /** Trusts only {@code keys}, or the user's trust store if there are none. */
    Verifier createVerifier(PublicKey... keys) {
      var verifier = new Verifier(UserDirectories.fromRoot(temporaryDirectory.resolve(name)));
      return keys.length == 0 ? verifier : verifier.withTrustedKeys(List.of(keys));
    }
  }

  /**
   * Asserts the answer for the file "proof", a .deed file or a ledger, and returns an assertion on
   * all messages.
   */
  AbstractStringAssert<?> assertAnswer(
      Verifier verifier, String evidence, VerificationStatus expected) throws IOException {
    Path path = temporaryDirectory.resolve(evidence);
    Verification verification =
        evidence.equals("proof")
            ? VerifiedProof.read(path)
                .evaluateTrust(verifier, AnchorVerifier.of(AnchorTrustStore.EMPTY, List.of()))
            : verifier.verify(path);
    assertThat(verification.answer()).as("%s: %s", evidence, verification).isEqualTo(expected);
    return assertThat(verification.toString());
  }
}
