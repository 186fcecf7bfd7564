package dev.deedbook.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.entry.Content;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.ledger.error.IntegrityException;
import dev.deedbook.testing.ProcessResult;
import dev.deedbook.testing.TestResources;
import dev.deedbook.tlog.CanonicalBase64;
import dev.deedbook.tlog.Checkpoint;
import dev.deedbook.tlog.NoteKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProofTest extends AuditLedgerFixture {
  private long appendPrompt(String text) throws IOException {
    Content content =
        Content.of(
            Json.newObject().put("text", text).build().toCanonicalBytes(), ledger.getRedactor());
    return appendRecord(ledger, content.getPointer(), content);
  }

  private static String encodeBase64(String text) {
    return CanonicalBase64.encode(text.getBytes(UTF_8));
  }

  private static String decodeExtraData(String proof) {
    return new String(
        CanonicalBase64.decode(proof.lines().toList().get(1).substring("extra ".length())), UTF_8);
  }

  private static String replaceInExtraData(String proof, String target, String replacement) {
    String extraData = decodeExtraData(proof);
    return proof.replace(
        encodeBase64(extraData), encodeBase64(extraData.replace(target, replacement)));
  }

  private Verification verifyProofAsStranger(Verifier verifier) throws IOException {
    return VerifiedProof.read(directory.resolve("proof"))
        .evaluateTrust(verifier, AnchorVerifier.of(AnchorTrustStore.EMPTY, List.of()));
  }

  @Test
  void goTlogPackageAcceptsTheProofOfEveryEntry() throws IOException {
    for (int i = 0; i < 9; i++) {
      appendRecord(ledger, "request " + i);
      appendPrompt("prompt " + i);
    }
    String logKey =
        ledger
            .read(snapshot ->
                new NoteKey(snapshot.getHeader().origin(), NoteKey.LOG, snapshot.getSigner()))
            .toString();

    for (String line : Files.readAllLines(directory.resolve("ledger/ledger.jsonl"))) {
      Json entry = Json.parse(line);
      readProof(createProof(entry.get("n").asLong(), false));
      assertAnswer(verifyEvidence("proof"), VerificationStatus.CLEAN)
          .contains("cannot show that its record was retracted");
      ProcessResult.runCommand(
              directory,
              Map.of(),
              List.of(
                  TestResources.findExecutable("sumdb-check"),
                  logKey,
                  "proof",
                  entry.get("hash").asText()))
          .assertExitCode(0);
    }
    assertAnswer(
        verifyProofAsStranger(new Verifier(getHome("auditor"))), VerificationStatus.UNVOUCHED);
  }

  @Test
  void proofDisclosesNoOtherEntryAndContentOnlyOnRequest() throws IOException {
    appendRecord(ledger, "first-target");
    long entryNumber = appendPrompt("private words");
    appendRecord(ledger, "last-target");

    assertThat(decodeExtraData(createProof(entryNumber, false)))
        .doesNotContain("target", "private")
        .contains("user");
    String proof = createProof(entryNumber, true);
    assertThat(readProof(proof).content().parseJson().get("text").asText())
        .isEqualTo("private words");
    assertAnswer(verifyEvidence("proof"), VerificationStatus.CLEAN);
    assertThatThrownBy(() -> readProof(replaceInExtraData(proof, "private words", "public words")))
        .hasMessageContaining("does not match the commitment of entry " + entryNumber);
  }

  @Test
  void everyModifiedByteInvalidatesAProof() throws IOException {
    appendRecord(ledger, "one");
    long entryNumber = appendRecord(ledger, "two");
    appendRecord(ledger, "three");
    byte[] proof = createProof(entryNumber, false).getBytes(UTF_8);

    for (int i = 0; i < proof.length - 1; i++) {
      byte[] modified = proof.clone();
      modified[i] ^= 1;
      Path file = Files.write(directory.resolve("modified"), modified);
      assertThat(catchThrowable(() -> VerifiedProof.read(file)))
          .as("byte %d", i)
          .isInstanceOfAny(JsonException.class, IntegrityException.class);
    }
  }

  @Test
  void proofMayHaveAByteOrderMarkAndPaddedCrlfLines() throws IOException {
    readProof("\ufeff" + createProof(appendRecord(ledger, "one"), false).replace("\n", " \r\n"));

    assertAnswer(verifyEvidence("proof"), VerificationStatus.CLEAN);
  }

  @Test
  void proofWithAForgedRotationIsInvalid() throws IOException {
    String victimKey = SigningKey.generate().getPublicKey().hex();
    long entryNumber = appendRecord(ledger, "one");
    String forgerKey = ledger.read(Snapshot::getSigner).hex();
    ledger.rotateKey(false);
    String proof = createProof(entryNumber, false);
    readProof(proof);

    assertAnswer(
        verifyProofAsStranger(
            new Verifier(getHome("auditor"))
                .withTrustedKeys(List.of(PublicKey.fromHex(victimKey)))),
        VerificationStatus.UNVOUCHED);
    assertThatThrownBy(() -> readProof(replaceInExtraData(proof, forgerKey, victimKey)))
        .hasMessageContaining("not signed by the key that it replaces");
  }

  private Verification verifyExtension(String name, Checkpoint checkpoint) throws IOException {
    return createVerifier()
        .withRequiredCheckpoints(List.of(checkpoint))
        .verify(directory.resolve(name));
  }

  @Test
  void savedCheckpointDetectsARollbackAndAFork() throws IOException {
    appendRecord(ledger, "one");
    try (Ledger fork = forkLedger();
        Ledger unrelated = openLedger("owner", "unrelated")) {
      appendRecord(ledger, "two");
      Checkpoint saved = ledger.read(Snapshot::getCheckpoint);
      Checkpoint fromProof = readProof(createProof(1, false)).checkpoint();
      appendRecord(ledger, "three");

      assertAnswer(verifyExtension("ledger", saved), VerificationStatus.CLEAN);
      assertAnswer(verifyEvidence("fork"), VerificationStatus.CLEAN);
      assertAnswer(verifyExtension("fork", saved), VerificationStatus.INVALID)
          .contains("rolled back");
      appendRecord(fork, "other");
      assertAnswer(verifyExtension("fork", fromProof), VerificationStatus.INVALID)
          .contains("forked");
      appendRecord(unrelated, "one");
      assertAnswer(verifyExtension("unrelated", saved), VerificationStatus.INVALID)
          .contains("another ledger");
    }
  }
}
