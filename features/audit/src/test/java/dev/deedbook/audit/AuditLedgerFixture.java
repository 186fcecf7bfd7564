package dev.deedbook.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.ledger.Commit;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.payload.Request;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.testing.DirectoryTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractStringAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A ledger in a temporary directory, with a settings directory for each user. */
abstract class AuditLedgerFixture {
  @TempDir Path directory;
  Ledger ledger;

  @BeforeEach
  void openOwnerLedger() throws IOException {
    ledger = openLedger("owner", "ledger");
  }

  @AfterEach
  void closeOwnerLedger() throws IOException {
    ledger.close();
  }

  UserDirectories getHome(String user) {
    return UserDirectories.fromRoot(directory.resolve(user));
  }

  Ledger openLedger(String user, String name) throws IOException {
    return Ledger.open(directory.resolve(name), Options.defaults().withHome(getHome(user)));
  }

  /**
   * Opens a copy of the ledger, "fork", as a user who has its key but none of its later
   * checkpoints.
   */
  Ledger forkLedger() throws IOException {
    DirectoryTrees.copyTree(directory.resolve("ledger"), directory.resolve("fork"));
    DirectoryTrees.copyTree(directory.resolve("owner/keys"), directory.resolve("attacker/keys"));
    return openLedger("attacker", "fork");
  }

  static long appendRecord(Ledger target, String objective) throws IOException {
    return appendRecord(target, objective, null);
  }

  /** Returns the number of the new entry. */
  static long appendRecord(Ledger target, String objective, Content content) throws IOException {
    var request = new Request(objective, Digest.sha256("scope"), List.of(), null);
    Commit commit =
        target.write(transaction ->
            transaction.commit(
                Proposal.of("user", request),
                new RecordProvenance("test", null, null, null, null),
                content));
    commit.acceptedId();
    return commit.entry().n();
  }

  String createProof(long entryNumber, boolean withContent) throws IOException {
    return ledger.read(snapshot -> ProofWriter.createProof(snapshot, entryNumber, withContent));
  }

  VerifiedProof readProof(String text) throws IOException {
    return VerifiedProof.read(Files.writeString(directory.resolve("proof"), text));
  }

  /** The verifier of an auditor who trusts only the ledger's key. */
  Verifier createVerifier() throws IOException {
    return new Verifier(getHome("auditor"))
        .withTrustedKeys(List.of(ledger.read(Snapshot::getSigner)));
  }

  /** Verifies the file "proof", a .deed file or a ledger, and requires an anchor by each party. */
  Verification verifyEvidence(String name, AnchorTrustStore... parties) throws IOException {
    Path path = directory.resolve(name);
    AnchorVerifier anchorCheck =
        AnchorVerifier.of(AnchorTrustStore.loadStored(getHome("auditor")), List.of(parties));
    if (name.equals("proof")) {
      return VerifiedProof.read(path).evaluateTrust(createVerifier(), anchorCheck);
    }
    try (VerifiedEvidence evidence =
        name.endsWith(".deed")
            ? createVerifier().openDeed(path)
            : createVerifier().open(new DirectoryStore(path, new DurableFiles()))) {
      Verification verification = evidence.verification();
      return verification.fault() != null
          ? verification
          : anchorCheck.verifyAnchors(evidence.anchors(), verification);
    }
  }

  /** Asserts the answer, and returns an assertion on all of the messages, one per line. */
  static AbstractStringAssert<?> assertAnswer(
      Verification verification, VerificationStatus expected) {
    assertThat(verification.answer()).as("%s", verification).isEqualTo(expected);
    return assertThat(
        Stream.of(
                verification.findings().stream().map(Verification.Finding::text).toList(),
                verification.checked(),
                verification.unchecked())
            .flatMap(List::stream)
            .collect(Collectors.joining("\n")));
  }
}
