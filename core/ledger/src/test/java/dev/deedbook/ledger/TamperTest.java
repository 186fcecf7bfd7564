package dev.deedbook.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.entry.LedgerHeader;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.json.Json;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.error.Fault;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.payload.Retraction;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Verdict;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TamperTest extends LedgerFixture {
  private Digest writeRetracted() throws IOException {
    try (Ledger ledger = openLedger()) {
      Digest wrong = ledger.commit(createRequest("wrong")).id();
      commitWithContent(ledger, "words");
      ledger.commit(Proposal.of(Actors.USER, new Retraction(wrong, "wrong")));
      return wrong;
    }
  }

  @Test
  void everyFlippedByteIsFoundAndNamesItsEntry() throws IOException {
    writeRetracted();
    for (Path file :
        List.of(
            getEntriesFile(),
            getLedgerDirectory().resolve("checkpoint"),
            getLedgerDirectory().resolve("content/000000.jsonl"))) {
      byte[] original = Files.readAllBytes(file);
      long line = 0;
      for (int i = 0; i < original.length; line += original[i++] == '\n' ? 1 : 0) {
        byte[] flipped = original.clone();
        flipped[i] ^= (byte) (1 << (i % 8));
        Files.write(file, flipped);
        Fault fault = verifyAsThirdParty(getLedgerDirectory()).fault();
        boolean onlyWhiteSpace = i == original.length - 1 && Character.isWhitespace(flipped[i]);
        assertThat(fault != null || onlyWhiteSpace).as(file.getFileName() + " byte " + i).isTrue();
        if (file.equals(getEntriesFile())) {
          assertThat(fault.entry()).isEqualTo(line);
        }
      }
      Files.write(file, original);
    }
  }

  @Test
  void everyTruncationIsFound() throws IOException {
    writeRetracted();
    byte[] original = Files.readAllBytes(getEntriesFile());
    for (int length = 0; length < original.length - 1; length++) {
      Files.write(getEntriesFile(), Arrays.copyOf(original, length));
      assertThat(verifyAsThirdParty(getLedgerDirectory()).answer())
          .as("length " + length)
          .isEqualTo(VerificationStatus.INVALID);
    }
  }

  @Test
  void droppingTheRetractionIsInvalidEvenWithEveryHashRecomputed() throws IOException {
    writeRetracted();
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.TAINTED);
    Checkpoint sealed = verifyLedger().seal().checkpoint();
    Digest root = rewriteEntries(readEntryBodies().subList(0, 3));
    assertThat(verifyAsThirdParty(getLedgerDirectory()).fault().cause()).contains("missing");
    Files.write(
        getLedgerDirectory().resolve("checkpoint"),
        Checkpoint.sign(sealed.origin(), 3, root, SigningKey.generate()).toBytes());
    assertThat(verifyAsThirdParty(getLedgerDirectory()).fault().cause()).contains("not signed");
  }

  @Test
  void swappingAnEntryForARejectedRecordIsInvalid() throws IOException {
    commitRequests("one", "inconvenient", "three");
    List<Entry.Body> bodies = readEntryBodies();
    KernelRecord original = ((RecordBody) bodies.get(2)).record();
    KernelRecord replacement =
        new KernelRecord(
                original.id(),
                original.space(),
                original.thread(),
                original.time(),
                original.author(),
                original.kind(),
                original.schema(),
                Bytes.copyOf(new byte[1]),
                List.of(),
                original.evidence())
            .withComputedId();
    bodies.set(
        2,
        RecordBody.of(
            replacement, Verdict.reject(ReasonCode.INVALID_PAYLOAD), Verdict.AUTHOR, null, null));
    rewriteEntries(bodies);
    assertThat(verifyAsThirdParty(getLedgerDirectory()).fault().cause())
        .contains("not those that the checkpoint seals");
  }

  @Test
  void addingAnAdministratorOrAKeyToTheStoredRulesIsInvalid() throws IOException {
    commitRequests("one");
    List<Entry.Body> bodies = readEntryBodies();
    LedgerHeader header = LedgerHeader.fromEvent((LedgerEvent) bodies.getFirst());
    for (Rules.Builder rules :
        List.of(
            header.rules().toBuilder().admin(Actors.AGENT),
            header.rules().toBuilder().pin(Actors.AGENT, header.key()))) {
      bodies.set(
          0,
          new LedgerHeader(header.spec(), header.origin(), header.key(), rules.build(), null)
              .toEvent());
      rewriteEntries(bodies);
      assertThat(verifyAsThirdParty(getLedgerDirectory()).answer())
          .isEqualTo(VerificationStatus.INVALID);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{\"n\":1,", "\"record\":{", "\"author\":{", "\"data\":{", "\"verdict\":{"})
  void anExtraMemberIsInvalid(String opening) throws IOException {
    commitRequests("one");
    Files.writeString(
        getEntriesFile(),
        Files.readString(getEntriesFile()).replace(opening, opening + "\"approved_by\":\"boss\","));
    assertThat(verifyLedger().fault())
        .extracting(Fault::entry, Fault::line)
        .containsExactly(1L, 2L);
  }

  private void sealWithOwnKey(List<Entry.Body> bodies) throws IOException {
    LedgerHeader header = LedgerHeader.fromEvent((LedgerEvent) bodies.getFirst());
    Files.write(
        getLedgerDirectory().resolve("checkpoint"),
        Checkpoint.sign(
                header.origin(),
                bodies.size(),
                rewriteEntries(bodies),
                createOptions().home().loadKey(header.key()))
            .toBytes());
    deleteRecursively(temporaryDirectory.resolve("home/notes"));
  }

  @Test
  void evenTheKeyCannotSealAWrongVerdictOrRulesThatChangeOne() throws IOException {
    commitRequests("one");
    List<Entry.Body> bodies = readEntryBodies();
    sealWithOwnKey(
        List.of(
            bodies.get(0),
            RecordBody.of(
                ((RecordBody) bodies.get(1)).record(),
                Verdict.reject(ReasonCode.REFUSED),
                Verdict.AUTHOR,
                null,
                null)));
    assertThat(verifyLedger().fault().cause()).contains("the rules accept the record");
    sealWithOwnKey(
        List.of(
            bodies.get(0),
            bodies.get(1),
            new LedgerEvent(
                LedgerEvent.createBuilder(LedgerEvent.Type.RULES)
                    .put("rules", Rules.baselineBuilder().build().toJson())
                    .build())));
    assertThat(verifyLedger().fault().cause()).contains("change an earlier verdict");
  }

  @Test
  void anUnknownEventIsUntrustedAndBlocksWriting() throws IOException {
    commitRequests("one");
    List<Entry.Body> bodies = readEntryBodies();
    bodies.add(new LedgerEvent(Json.newObject().put("type", "from-the-future").build()));
    sealWithOwnKey(bodies);
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.UNVOUCHED);
    assertThatThrownBy(() -> commitRequests("two")).hasMessageContaining("does not know");
  }

  @Test
  void aLedgerSealedWithAnUnknownKeyIsIntactButUntrusted() throws IOException {
    commitRequests("forged");
    var auditor = new Verifier(UserDirectories.fromRoot(temporaryDirectory.resolve("auditor")));
    Verification verification = auditor.verify(getLedgerDirectory());
    assertThat(verification.fault()).isNull();
    assertThat(verification.answer().getExitCode()).isEqualTo(4);
    assertThat(
            auditor
                .withTrustedKeys(List.of(verification.seal().signer()))
                .verify(getLedgerDirectory())
                .answer())
        .isEqualTo(VerificationStatus.CLEAN);
    assertThat(
            new Verifier(createOptions().home())
                .withTrustedKeys(List.of(SigningKey.generate().getPublicKey()))
                .verify(getLedgerDirectory())
                .answer())
        .isEqualTo(VerificationStatus.UNVOUCHED);
  }

  @Test
  void aRecordedLossCoversOnlyListedContentWhichIsNeverExported() throws IOException {
    Path content = getLedgerDirectory().resolve("content/000000.jsonl");
    try (Ledger ledger = openLedger()) {
      commitWithContent(ledger, "first");
      commitWithContent(ledger, "second");
      Files.writeString(content, Files.readString(content).replace("first", "FORGD"));
      assertThat(ledger.recover(true)).isNotNull();
      ledger.export(temporaryDirectory.resolve("all.deed"), true);
    }
    try (var zip = new ZipFile(temporaryDirectory.resolve("all.deed").toFile())) {
      assertThat(zip.getInputStream(zip.getEntry("content.jsonl")))
          .asString(UTF_8)
          .contains("second")
          .doesNotContain("FORGD");
    }
    assertThat(verifyAsThirdParty(temporaryDirectory.resolve("all.deed")).unchecked())
        .contains("content: 1 items are recorded as lost");
    Files.writeString(content, Files.readString(content).replace("second", "forged"));
    assertThat(verifyLedger().fault().entry()).isEqualTo(2);
  }

  @Test
  void missingContentIsDamageUntilItsLossIsRecorded() throws IOException {
    writeRetracted();
    deleteRecursively(getLedgerDirectory().resolve("content"));
    assertThat(verifyLedger().fault().entry()).isEqualTo(2);
    assertThatThrownBy(() -> commitRequests("more")).hasMessageContaining("--accept-loss");
    try (Ledger ledger = openLedger()) {
      ledger.recover(true);
      commitWithContent(ledger, "new words");
    }
    assertThat(verifyLedger().findings())
        .extracting(Verification.Finding::answer)
        .containsExactly(VerificationStatus.TAINTED, VerificationStatus.INCOMPLETE);
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.INCOMPLETE);
  }
}
