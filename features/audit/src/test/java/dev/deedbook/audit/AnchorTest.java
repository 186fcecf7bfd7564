package dev.deedbook.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.testing.DirectoryTrees;
import dev.deedbook.testing.FixedStatusServer;
import dev.deedbook.testing.TimeStampServer;
import dev.deedbook.testing.WitnessServer;
import dev.deedbook.tlog.Anchor;
import dev.deedbook.tlog.CanonicalBase64;
import dev.deedbook.tlog.Checkpoint;
import dev.deedbook.tlog.NoteKey;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AnchorTest extends AuditLedgerFixture {
  private List<AnchorAttestation> requestTimeStamp(String url) throws IOException {
    return new AnchorClient(ledger, AnchorTrustStore.loadStored(getHome("auditor")))
        .requestTimeStamp(URI.create(url));
  }

  private static List<AnchorAttestation> requestCosignature(
      Ledger target, String url, AnchorTrustStore trustStore) throws IOException {
    return new AnchorClient(target, trustStore).requestCosignature(URI.create(url));
  }

  private AnchorTrustStore readTrustFile(String name) throws IOException {
    return AnchorTrustStore.read(directory.resolve(name));
  }

  private Path findAnchorFile() throws IOException {
    return DurableFiles.listDirectory(directory.resolve("ledger/anchors")).getFirst();
  }

  private static String getConfirmations(Verification verification) {
    assertAnswer(verification, VerificationStatus.CLEAN);
    return verification.getReasons().stream()
        .map(Verification.Finding::text)
        .collect(Collectors.joining("\n"));
  }

  @Test
  void timeStampIsExportedAndCountsOnlyUnderATrustedRoot() throws IOException {
    new TimeStampServer(directory, "other").close();
    try (var authority = new TimeStampServer(directory, "tsa")) {
      appendRecord(ledger, "one");
      requestTimeStamp(authority.getUrl());
      long size = ledger.getHead().size();
      String attribution = "by the time-stamp authority CN=Clock at 20";
      String confirmation = "vouched for up to entry " + (size - 1) + " " + attribution;
      appendRecord(ledger, "two");
      ledger.export(directory.resolve("ledger.deed"), false);
      readProof(createProof(1, false));
      AnchorTrustStore root = readTrustFile("tsa-root.pem");

      for (String evidence : List.of("ledger", "ledger.deed", "proof")) {
        assertThat(getConfirmations(verifyEvidence(evidence, root)))
            .startsWith(evidence.equals("proof") ? "vouched for " + attribution : confirmation);
        assertThat(getConfirmations(verifyEvidence(evidence))).isEmpty();
        assertAnswer(
            verifyEvidence(evidence, readTrustFile("other-root.pem")),
            VerificationStatus.UNVOUCHED);
      }
      root.saveTo(getHome("auditor"));
      assertAnswer(verifyEvidence("ledger"), VerificationStatus.CLEAN)
          .startsWith(confirmation)
          .contains("from entry " + size + " on, the ledger depends on the signer's key alone");
      assertThat(root.removeFrom(getHome("auditor"))).isTrue();

      Json anchor = Json.parse(Files.readString(findAnchorFile()));
      Files.writeString(directory.resolve("tsa/data"), anchor.get("checkpoint").asText());
      Files.write(
          directory.resolve("tsa/token"),
          CanonicalBase64.decode(anchor.get("time_stamp").asText()));
      authority.runOpenssl("ts -verify -data data -in token -token_in -CAfile ../tsa-root.pem");
    }
  }

  @Test
  void movedReplayedOrStrippedTimeStampIsDetected() throws IOException {
    String url;
    try (var authority = new TimeStampServer(directory, "tsa")) {
      url = authority.getUrl();
      appendRecord(ledger, "one");
      requestTimeStamp(url);
      appendRecord(ledger, "two");
      assertThatThrownBy(() -> requestTimeStamp(url + "/replayed"))
          .hasMessageContaining("returned no time stamp");
    }
    assertThatThrownBy(() -> requestTimeStamp(url)).hasMessageContaining("cannot reach");

    JsonObject anchor = Json.parse(Files.readString(findAnchorFile())).asObject();
    Files.writeString(
        findAnchorFile(),
        anchor.toBuilder()
            .put("checkpoint", ledger.read(Snapshot::getCheckpoint).text())
            .build()
            .toString());
    assertAnswer(verifyEvidence("ledger"), VerificationStatus.INVALID)
        .contains("another checkpoint");

    Files.delete(findAnchorFile());
    assertAnswer(
            verifyEvidence("ledger", readTrustFile("tsa-root.pem")), VerificationStatus.UNVOUCHED)
        .contains("no anchor by");
  }

  @Test
  void rsaAuthorityIsTrustedThroughItsIntermediate() throws IOException {
    try (var authority = new TimeStampServer(directory, "tsa")) {
      authority.useIntermediateCertificate();
      appendRecord(ledger, "one");
      requestTimeStamp(authority.getUrl());
      authority.runOpenssl("x509 -in ../tsa-root.pem -outform der -out root.cer");
    }
    for (String root :
        List.of("tsa-root.pem", "tsa/root.cer", "tsa/intermediate.pem", "tsa/signer.pem")) {
      assertAnswer(verifyEvidence("ledger", readTrustFile(root)), VerificationStatus.CLEAN)
          .startsWith("vouched for")
          .doesNotContain("key alone");
    }
    assertAnswer(verifyEvidence("ledger"), VerificationStatus.CLEAN)
        .contains("claims to be vouched for", "\"CN=Rsa\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"signer.pem", "intermediate.pem"})
  void timeStampWithARevokedCertificateIsNotTrusted(String certificate) throws IOException {
    boolean hasIntermediate = certificate.equals("intermediate.pem");
    try (var authority = new TimeStampServer(directory, "tsa")) {
      if (hasIntermediate) {
        authority.useIntermediateCertificate();
      }
      appendRecord(ledger, "one");
      requestTimeStamp(authority.getUrl());
      readProof(createProof(1, false));
      AnchorTrustStore root = readTrustFile("tsa-root.pem");
      assertAnswer(verifyEvidence("ledger", root), VerificationStatus.CLEAN)
          .contains("revocation: whether the certificate of");
      authority.writeRevocationList();
      assertAnswer(
              verifyEvidence("ledger", root, readTrustFile("tsa.crl")), VerificationStatus.CLEAN)
          .startsWith("vouched for")
          .contains(
              hasIntermediate
                  ? "revocation: whether"
                  : "revocation: the given lists name no certificate");

      authority.writeRevocationList(certificate);
      authority.runOpenssl("crl -in ../tsa.crl -outform der -out list.der");
      String listPem = Files.readString(directory.resolve("tsa.crl"));
      Files.writeString(
          directory.resolve("both.pem"),
          "\ufeff"
              + (Files.readString(directory.resolve("tsa-root.pem")) + listPem)
                  .replace("\n", "\r\n")
                  .strip());
      for (String list : List.of("tsa.crl", "tsa/list.der", "both.pem")) {
        for (String evidence : List.of("ledger", "proof")) {
          assertAnswer(
                  verifyEvidence(evidence, root, readTrustFile(list)), VerificationStatus.UNVOUCHED)
              .contains("its certificate is revoked", "no anchor by");
        }
      }
      assertThatThrownBy(() -> AnchorTrustStore.parse(listPem.substring(0, 100)))
          .hasMessageContaining("cannot be read");

      root.saveTo(getHome("auditor"));
      assertAnswer(verifyEvidence("ledger", readTrustFile("tsa.crl")), VerificationStatus.CLEAN)
          .contains("is revoked");
      readTrustFile("both.pem").saveTo(getHome("auditor"));
      assertAnswer(verifyEvidence("ledger", root), VerificationStatus.UNVOUCHED)
          .contains("is revoked");
      assertAnswer(verifyEvidence("ledger"), VerificationStatus.CLEAN)
          .contains("is revoked")
          .doesNotContain("vouched for");
      assertThatThrownBy(() -> requestTimeStamp(authority.getUrl()))
          .hasMessageContainingAll("was not stored", "revoked");
      assertThat(readTrustFile("tsa.crl").removeFrom(getHome("auditor"))).isTrue();
      assertThat(getConfirmations(verifyEvidence("ledger"))).startsWith("vouched for");
    }
  }

  @Test
  void storedAndExplicitRevocationListsBothApply() throws IOException {
    try (var authority = new TimeStampServer(directory, "tsa")) {
      authority.writeRevocationList("signer.pem");
    }
    AnchorTrustStore root = readTrustFile("tsa-root.pem");
    AnchorTrustStore list = readTrustFile("tsa.crl");

    assertThat(AnchorVerifier.of(root, List.of(list)).trustStore()).isEqualTo(root.mergeWith(list));
    assertThat(AnchorVerifier.of(root.mergeWith(list), List.of(root)).trustStore())
        .isEqualTo(root.mergeWith(list));
  }

  private void writeAnchorFile(String name, String text) throws IOException {
    Files.writeString(
        Files.createDirectories(directory.resolve("ledger/anchors")).resolve(name), text);
  }

  private static void assertInvalid(ThrowingCallable action, String expectedMessage) {
    assertThatThrownBy(action)
        .hasMessageContaining(expectedMessage)
        .isInstanceOfSatisfying(
            LedgerException.class,
            e -> assertThat(e.getProblem()).isEqualTo(LedgerException.Problem.INVALID));
  }

  @Test
  void corruptAnchorFailsProofCreation() throws IOException {
    appendRecord(ledger, "one");
    writeAnchorFile("000000000002-aaaaaaaaaaaa.json", "{");

    assertInvalid(() -> createProof(1, false), "anchors is damaged");
  }

  @Test
  void untrustedCosignaturesProduceABoundedReport() throws IOException {
    appendRecord(ledger, "one");
    String proof = createProof(1, false);
    Checkpoint malformed =
        Checkpoint.parse(
            (ledger.read(Snapshot::getCheckpoint).text() + "— name a\rb\n").getBytes(UTF_8));
    var anchor = new Anchor(malformed, null, "a".repeat(12));
    writeAnchorFile(anchor.getFileName(), anchor.toJson().toString());
    assertAnswer(verifyEvidence("ledger"), VerificationStatus.CLEAN);

    readProof(proof + createSignatureLines(1_000));
    Verification verification = verifyEvidence("proof");
    assertThat(getConfirmations(verification)).isEmpty();
    assertThat(verification.unchecked()).hasSizeLessThan(20);
    assertThatThrownBy(() -> readProof(proof + createSignatureLines(100_000)))
        .isInstanceOf(JsonException.class)
        .message()
        .hasLineCount(1);
  }

  private static String createSignatureLines(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> "— w" + i + " AAAA\n")
        .collect(Collectors.joining());
  }

  @Test
  void rejectionOfTheFirstRequestIsNotReportedAsAFork() throws IOException {
    appendRecord(ledger, "one");
    try (var server = new FixedStatusServer(422)) {
      assertThatThrownBy(() -> requestCosignature(ledger, server.getUrl(), AnchorTrustStore.EMPTY))
          .isExactlyInstanceOf(IOException.class)
          .hasMessageContaining("status 422");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"witness.key", "witness-ed25519.key"})
  void witnessCosignsOnlyOneHistory(String keyFile) throws IOException {
    appendRecord(ledger, "one");
    try (var witness = new WitnessServer(directory);
        Ledger fork = forkLedger()) {
      String url = witness.getUrl();
      String logKey =
          ledger
              .read(snapshot ->
                  new NoteKey(snapshot.getHeader().origin(), NoteKey.LOG, snapshot.getSigner()))
              .toString();
      assertThatThrownBy(() -> requestCosignature(ledger, url, AnchorTrustStore.EMPTY))
          .hasMessageContaining(logKey);
      witness.registerLog(logKey);
      requestCosignature(ledger, url, AnchorTrustStore.EMPTY);
      appendRecord(ledger, "two");
      AnchorTrustStore witnessKey = readTrustFile(keyFile);
      requestCosignature(ledger, url, witnessKey);
      assertThat(requestCosignature(ledger, url, witnessKey))
          .anyMatch(AnchorAttestation::isTrusted);
      long size = ledger.getHead().size();
      appendRecord(ledger, "three");
      String proof = createProof(1, false);
      readProof(proof);

      assertThat(proof).contains("— witness.test ");
      assertThat(getConfirmations(verifyEvidence("proof", witnessKey)))
          .contains("vouched for by the witness witness.test at 20");
      assertThat(getConfirmations(verifyEvidence("ledger", witnessKey)))
          .contains("vouched for up to entry " + (size - 1) + " by the witness witness.test at 20");

      assertInvalid(() -> requestCosignature(fork, url, AnchorTrustStore.EMPTY), "rolled back");
      for (String objective : List.of("other", "more")) {
        appendRecord(fork, objective);
        assertInvalid(() -> requestCosignature(fork, url, AnchorTrustStore.EMPTY), "forked");
      }
      assertAnswer(verifyEvidence("fork", witnessKey), VerificationStatus.UNVOUCHED);
      DirectoryTrees.copyTree(
          directory.resolve("ledger/anchors"), directory.resolve("fork/anchors"));
      assertAnswer(verifyEvidence("fork"), VerificationStatus.INVALID).contains("forked");
    }
  }
}
