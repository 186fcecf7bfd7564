package dev.deedbook.api.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.TextInput;
import dev.deedbook.api.VerificationFailedException;
import dev.deedbook.api.decisions.CommitResult;
import dev.deedbook.api.decisions.RecordOptions;
import dev.deedbook.api.decisions.RequestAddRequest;
import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.EntryFormat;
import dev.deedbook.entry.KeyRotation;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.record.Role;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.table.TableSet;
import dev.deedbook.testing.DirectoryTrees;
import dev.deedbook.testing.TestResources;
import dev.deedbook.tlog.Checkpoint;
import dev.deedbook.tlog.MerkleTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeyOperationsTest extends AdminFixture {
  private static final KeyRotateRequest ROTATE_LEDGER_KEY = new KeyRotateRequest(null, null);

  private KeyChangeResult revokeKey(TestUser user, PublicKey key) throws IOException {
    return user.execute(new KeyRevokeRequest(key.hex(), null));
  }

  @Test
  void trustFollowsARotationAndEarlierEvidenceStaysValid() throws IOException {
    String transcript =
        Files.readString(TestResources.getRepositoryRoot().resolve("examples/session.jsonl"));
    owner.importTranscript(transcript);
    owner.appendStatement("once", "k");
    PublicKey firstKey = owner.getLedgerKey();
    owner.exportDeed("before.deed");

    Path retiredKeyFile = owner.execute(ROTATE_LEDGER_KEY).ledgerKeyFiles().retiredKeyFile();
    PublicKey lastKey = owner.execute(ROTATE_LEDGER_KEY).newKey();

    assertThat(DurableFiles.listDirectory(temporaryDirectory.resolve("owner/keys"))).hasSize(1);
    assertThat(retiredKeyFile)
        .isEqualTo(temporaryDirectory.resolve("owner/retired/" + firstKey + ".key"));
    assertThat(owner.execute(new KeyPublicRequest(TextInput.fromFile(retiredKeyFile), null)).key())
        .isEqualTo(firstKey);
    long size = owner.getCheckpoint().size();
    owner.importTranscript(transcript);
    owner.appendStatement("once", "k");
    assertThat(owner.getCheckpoint().size()).isEqualTo(size);
    owner.writeProof(3);
    for (String evidence : List.of(".deedbook", "proof", "before.deed")) {
      assertAnswer(owner.createVerifier(), evidence, VerificationStatus.CLEAN);
      assertAnswer(auditor.createVerifier(firstKey), evidence, VerificationStatus.CLEAN);
      assertAnswer(
          auditor.createVerifier(lastKey),
          evidence,
          evidence.equals("before.deed") ? VerificationStatus.UNVOUCHED : VerificationStatus.CLEAN);
    }
  }

  @Test
  void forgedRotationIsInvalid() throws IOException {
    owner.appendStatement("one", null);
    PublicKey ownerKey = owner.getLedgerKey();
    String origin = owner.getCheckpoint().origin();
    Path entriesFile = temporaryDirectory.resolve(".deedbook/ledger.jsonl");
    MerkleTree tree = MerkleTree.createFull(new TableSet().openArray("tree"));
    Files.readAllLines(entriesFile)
        .forEach(line -> tree.add(Digest.fromHex(Json.parse(line).get("hash").asText())));
    Digest previousHash = tree.getLeafHash(tree.size() - 1);
    SigningKey forgerKey = SigningKey.generate();
    Entry rotation =
        Entry.of(
            tree.size(),
            Instant.EPOCH,
            previousHash,
            new LedgerEvent(
                KeyRotation.sign(
                        origin, tree.size(), previousHash, forgerKey.getPublicKey(), forgerKey)
                    .addKeyAndSignature(LedgerEvent.createBuilder(LedgerEvent.Type.ROTATION))
                    .build()));
    tree.add(rotation.hash());
    Files.write(
        entriesFile,
        EntryFormat.write(rotation, new JsonWriter()).writeAscii('\n').toBytes(),
        StandardOpenOption.APPEND);
    Files.writeString(
        temporaryDirectory.resolve(".deedbook/checkpoint"),
        Checkpoint.sign(origin, tree.size(), tree.computeRoot(), forgerKey).text());

    assertAnswer(auditor.createVerifier(ownerKey), ".deedbook", VerificationStatus.INVALID)
        .contains("not signed by the key that it replaces");
  }

  @Test
  void stolenOldKeyCannotUndoARotation() throws IOException {
    owner.appendStatement("one", null);
    PublicKey oldKey = owner.getLedgerKey();
    DirectoryTrees.copyTree(
        temporaryDirectory.resolve(".deedbook"), temporaryDirectory.resolve("fork"));
    DirectoryTrees.copyTree(
        temporaryDirectory.resolve("owner/keys"), temporaryDirectory.resolve("attacker/keys"));
    revokeKey(owner, oldKey);
    Checkpoint saved = owner.getCheckpoint();
    PublicKey newKey = owner.getLedgerKey();

    assertThat(newKey).isNotEqualTo(oldKey);
    assertAnswer(auditor.createVerifier(oldKey), ".deedbook", VerificationStatus.CLEAN)
        .contains("is revoked");
    var attacker = new TestUser("attacker", "fork", null);
    attacker.appendStatement("other", null);
    for (int rotationCount = 0; rotationCount < 2; rotationCount++) {
      attacker.exportDeed("fork.deed");
      assertAnswer(
          auditor.createVerifier(oldKey).withRequiredCheckpoints(List.of(saved)),
          "fork.deed",
          VerificationStatus.INVALID);
      assertAnswer(auditor.createVerifier(newKey), "fork.deed", VerificationStatus.UNVOUCHED);
      assertAnswer(owner.createVerifier(), "fork.deed", VerificationStatus.UNVOUCHED);
      attacker.execute(ROTATE_LEDGER_KEY);
    }
    DirectoryTrees.copyTree(
        temporaryDirectory.resolve(".deedbook"), temporaryDirectory.resolve("newer"));
    assertThatThrownBy(() -> new TestUser("attacker", "newer", null).appendStatement("more", null))
        .isInstanceOfAny(OperationFailedException.class, VerificationFailedException.class);
  }

  @Test
  void ownerTrustsNothingThatARevokedKeySeals() throws IOException {
    owner.appendStatement("one", null);
    owner.appendStatement("two", null);
    PublicKey oldKey = owner.getLedgerKey();
    Files.copy(
        temporaryDirectory.resolve("owner/keys/" + oldKey + ".key"),
        temporaryDirectory.resolve("stolen.key"));
    owner.exportDeed("before.deed");
    Checkpoint saved = owner.getCheckpoint();
    revokeKey(owner, oldKey);
    new TestUser("attacker", "forged", "stolen.key").appendStatement("other", null);

    for (String evidence : List.of("forged", "before.deed")) {
      assertAnswer(owner.createVerifier(), evidence, VerificationStatus.UNVOUCHED)
          .contains("given up");
    }
    assertAnswer(
        owner.createVerifier().withRequiredCheckpoints(List.of(saved)),
        ".deedbook",
        VerificationStatus.CLEAN);
  }

  @Test
  void revokingAKeyInAKeyFileRemovesItFromTheTrustStore() throws IOException {
    PublicKey oldKey = owner.execute(new KeyNewRequest(Path.of("ledger.key"))).key();
    owner.execute(new TrustAddRequest(oldKey.hex()));
    var ownerWithKeyFile = new TestUser("owner", ".deedbook", "ledger.key");
    ownerWithKeyFile.appendStatement("one", null);

    assertThat(revokeKey(ownerWithKeyFile, oldKey).ledgerKeyFiles().oldKeyInKeyFile()).isTrue();
    new TestUser("attacker", "forged", "ledger.key").appendStatement("other", null);
    assertAnswer(owner.createVerifier(), "forged", VerificationStatus.UNVOUCHED);
    assertAnswer(owner.createVerifier(), ".deedbook", VerificationStatus.CLEAN);
    assertThatThrownBy(() -> owner.execute(new TrustRemoveRequest(oldKey.hex())))
        .isInstanceOf(OperationFailedException.class);
  }

  private CommitResult addRequestAsReviewer(String objective, TextInput secret) throws IOException {
    return owner.execute(
        new RequestAddRequest(objective, new RecordOptions("reviewer", null, secret)));
  }

  @Test
  void recordSignedWithARevokedKeyIsRejected() throws IOException {
    TextInput oldSecret = TextInput.fromText("11".repeat(32));
    PublicKey oldKey = owner.execute(new KeyPublicRequest(oldSecret, null)).key();
    owner.execute(new ActorAddRequest("reviewer", Role.USER, List.of(oldKey.hex()), false));
    assertThat(addRequestAsReviewer("Before", oldSecret).isAccepted()).isTrue();

    assertThat(owner.execute(new KeyRotateRequest("reviewer", null)).revokedKeys())
        .containsExactly(oldKey);
    assertThat(addRequestAsReviewer("After", oldSecret).rejection())
        .asString()
        .contains("was revoked");
    assertThatThrownBy(() -> owner.execute(new KeyRotateRequest("reviewer", oldKey.hex())))
        .hasMessageContaining("was used before");
    assertThat(addRequestAsReviewer("With the new key", null).isAccepted()).isTrue();
    owner.execute(new KeyRevokeRequest(null, "reviewer"));
    assertThat(addRequestAsReviewer("With no key", null).getExitCode()).isEqualTo(ExitCodes.FAILED);
    assertThatThrownBy(() -> owner.execute(new KeyRevokeRequest("22".repeat(32), null)))
        .isInstanceOf(OperationFailedException.class);
    assertAnswer(owner.createVerifier(), ".deedbook", VerificationStatus.CLEAN);
  }
}
