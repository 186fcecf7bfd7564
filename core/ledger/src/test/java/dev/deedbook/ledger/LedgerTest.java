package dev.deedbook.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.json.Json;
import dev.deedbook.testing.ProcessResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LedgerTest extends LedgerFixture {
  @Test
  void theFirstWriteCreatesAGitIgnoredLedgerAndAnOwnerOnlyKey() throws IOException {
    commitRequests("é日本😀");
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.CLEAN);
    assertThat(Files.readAllLines(getEntriesFile()).get(1))
        .contains("\"objective\":\"é日本😀\"", "bellbook.request.v1");
    assertThat(
            ProcessResult.runCommand(
                    temporaryDirectory,
                    Map.of(),
                    List.of("sh", "-c", "git init -q && git status --porcelain ledger"))
                .assertExitCode(0)
                .stdout())
        .isEmpty();
    assertThat(
            Files.getPosixFilePermissions(
                createOptions().home().getKeyFile(verifyLedger().seal().signer())))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void refusesADirectoryWithOtherFiles() throws IOException {
    Files.writeString(Files.createDirectory(getLedgerDirectory()).resolve(".gitignore"), "mine");
    assertThatThrownBy(() -> commitRequests("one")).hasMessageContaining("other files");
    assertThat(getLedgerDirectory().resolve(".gitignore")).hasContent("mine");
  }

  @Test
  void storesTheHashedTimestampForAnyClockValue() throws IOException {
    for (String time :
        List.of("2027-01-04T00:00:00.123456789Z", "2027-01-04T00:00:00Z", "2026-01-01T00:00:07Z")) {
      try (Ledger ledger =
          Ledger.open(getLedgerDirectory(), createOptionsAt(Instant.parse(time)))) {
        ledger.commit(createRequest(time));
      }
    }
    assertThat(Files.readAllLines(getEntriesFile()))
        .extracting(line -> Json.parse(line).get("at").asText())
        .endsWith(
            "2027-01-04T00:00:00.123Z", "2027-01-04T00:00:00.000Z", "2026-01-01T00:00:07.000Z");
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.CLEAN);
  }

  @Test
  void openingAndCommittingDoNotReadTheHistory() throws IOException {
    try (Ledger ledger = openLedger()) {
      ledger.write(transaction -> {
        for (int i = 0; i < 2000; i++) {
          transaction.commit(createRequest("number " + i));
        }
        return null;
      });
    }
    // Corrupt a middle entry, keeping the file's size and modification time.
    FileTime modified = Files.getLastModifiedTime(getEntriesFile());
    Files.writeString(
        getEntriesFile(), Files.readString(getEntriesFile()).replace("number 1000", "number XXXX"));
    Files.setLastModifiedTime(getEntriesFile(), modified);
    commitRequests("still fine");
    try (Ledger ledger = openLedger()) {
      assertThat(ledger.read(snapshot -> snapshot.readEntry(1500)).n()).isEqualTo(1500);
      assertThatThrownBy(() -> ledger.read(snapshot -> snapshot.readEntry(1001)))
          .hasMessageContaining("entry 1001");
    }
    assertThat(verifyLedger().fault().entry()).isEqualTo(1001);
  }

  @Test
  void exportsContentOnlyWhenRequested() throws IOException {
    try (Ledger ledger = openLedger()) {
      commitWithContent(ledger, "private words");
      ledger.export(temporaryDirectory.resolve("bare.deed"), false);
      ledger.export(temporaryDirectory.resolve("full.deed"), true);
    }
    assertThat(Files.readString(getEntriesFile()))
        .doesNotContain("private words", Digest.sha256("\"private words\"").hex());
    assertThat(verifyAsThirdParty(temporaryDirectory.resolve("bare.deed")))
        .matches(result ->
            result.answer() == VerificationStatus.CLEAN
                && result.unchecked().toString().contains("withheld"));
    assertThat(verifyAsThirdParty(temporaryDirectory.resolve("full.deed")).checked())
        .contains("1 item of content");
  }

  @Test
  void lineEndsMemberOrderAndAByteOrderMarkDoNotMatter() throws IOException {
    try (Ledger ledger = openLedger()) {
      commitWithContent(ledger, "words");
    }
    String sorted =
        Files.readAllLines(getEntriesFile()).stream()
            .map(line -> new String(Json.parse(line).toCanonicalBytes(), UTF_8))
            .collect(Collectors.joining("\r\n", "\ufeff", ""));
    Files.writeString(getEntriesFile(), sorted.replace("\":", "\": "));
    for (Path file :
        List.of(
            getLedgerDirectory().resolve("checkpoint"),
            getLedgerDirectory().resolve("content/000000.jsonl"))) {
      Files.writeString(file, Files.readString(file).replace("\n", "\r\n"));
    }
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.CLEAN);
    try (Ledger ledger = openLedger()) {
      commitWithContent(ledger, "more words");
    }
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.CLEAN);
    assertThat(readEvents(LedgerEvent.Type.RECOVERY)).isEmpty();
  }

  private Options createOptionsAt(Instant time) {
    Options defaults = createOptions();
    return new Options(
        defaults.home(),
        Clock.fixed(time, ZoneOffset.UTC),
        defaults.writePolicy(),
        defaults.allowsSecrets(),
        defaults.secretPatterns(),
        defaults.spec(),
        defaults.hopCredential(),
        defaults.keys());
  }
}
