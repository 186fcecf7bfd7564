package dev.deedbook.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.cli.shell.Command;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.json.Json;
import dev.deedbook.testing.ProcessResult;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CommandsTest extends CliFixture {
  private static final List<String> READ_COMMANDS =
      List.of(
          "log", "stats", "show last", "show @3", "verify", "export", "key public", "rules show");

  private List<Long> readLog(Object... filter) throws IOException {
    return runCli(Stream.concat(Stream.of("log", "--json"), Arrays.stream(filter)).toArray())
        .assertExitCode(0)
        .stdout()
        .lines()
        .map(line -> Json.parse(line).get("n").asLong())
        .toList();
  }

  @Test
  void everyCommandHasHelpWithAnExampleAndTakesJson() throws IOException {
    for (Command command : CommandRegistry.listAll()) {
      assertThat(
              runCli((Object[]) (command.getName() + " --help").split(" ", -1))
                  .assertExitCode(0)
                  .stdout())
          .contains(
              "Usage: deedbook " + command.getName(),
              "\n  --json",
              "Example:\n  deedbook " + command.getName());
    }
    assertThat(runCli("stats", "--nope").assertExitCode(64).stderr())
        .contains("no option \"--nope\"");
    assertThat(runCli("rules").assertExitCode(64).stderr()).contains("rules init");
  }

  @Test
  void logFiltersEntriesAndShowResolvesThem() throws IOException {
    runCli("import", getExampleTranscript()).assertExitCode(0);
    Json appended = runCliForJson("append", "ci", "deploy", "staging", "--failed");
    long entryNumber = appended.get("n").asLong();
    assertThat(readLog("--actor", "ci")).containsExactly(entryNumber, entryNumber + 1);
    assertThat(readLog("--action", "deploy", "--target", "staging", "--outcome", "failed"))
        .containsExactly(entryNumber + 1);
    assertThat(readLog("--tool", "Bash", "--kind", "action", "--session", "7c1e")).hasSize(3);
    assertThat(readLog("--target", "git push --force origin main", "--outcome", "denied"))
        .hasSize(1);
    assertThat(
            readLog(
                "--session",
                "last",
                "--since",
                "2027-01-04T10:31:24+01:00",
                "--until",
                "2027-01-04"))
        .hasSize(1);
    assertThat(readLog("--until", "2001-01-01")).isEmpty();
    assertThat(readLog("--limit", "1")).containsExactly(entryNumber + 1);
    for (String reference :
        List.of(
            "@" + entryNumber,
            appended.get("id").asText(),
            appended.get("id").asText().substring(0, 8))) {
      assertThat(runCliForJson("show", reference).get("id")).isEqualTo(appended.get("id"));
    }
    assertThat(runCliForJson("stats").get("tools").get("Bash").toString())
        .isEqualTo("{\"entries\":6,\"calls\":3,\"failed\":2}");
    runCli("log", "--since", "01/02/2027").assertExitCode(64);
  }

  @Test
  void logFollowsLaterCommits() throws Exception {
    runCli("append", "ci", "build", "one").assertExitCode(0);
    var builder =
        new ProcessBuilder(
                ProcessResult.createJavaCommand(Main.class, "log", "--follow", "--kind", "action"))
            .directory(getWorkingDirectory().toFile());
    builder.environment().putAll(createEnvironment("home"));
    Process follower = builder.start();
    try (BufferedReader lines = follower.inputReader(UTF_8)) {
      assertThat(lines.readLine()).endsWith("build one");
      runCli("append", "ci", "build", "two").assertExitCode(0);
      assertThat(lines.readLine()).endsWith("build two");
    } finally {
      // Each poll creates lock files, so the process must exit before its directory is deleted.
      follower.destroy();
      follower.waitFor();
    }
  }

  @Test
  void aStatementWithAKeyIsRecordedOnce() throws IOException {
    Json first = runCliForJson("append", "ci", "deploy", "prod", "--key", "run-7");
    assertThat(runCliForJson("append", "ci", "deploy", "prod", "--key", "run-7").get("id"))
        .isEqualTo(first.get("id"));
    assertThat(
            runCli("append", "ci", "deploy", "other", "--key", "run-7").assertExitCode(65).stderr())
        .contains("another statement");
    assertThat(readLog("--kind", "action")).hasSize(1);
  }

  @Test
  void readingADamagedLedgerFailsAndChangesNoByte() throws IOException {
    runCli("append", "ci", "deploy", "staging").assertExitCode(0);
    byte[] original = Files.readAllBytes(getEntriesFile());
    for (int i = 0; i < original.length - 1; i += 97) {
      byte[] flipped = original.clone();
      flipped[i] ^= 1;
      Files.write(getEntriesFile(), flipped);
      Map<Path, String> before = readTree(getWorkingDirectory());
      for (String command : READ_COMMANDS) {
        runCli((Object[]) command.split(" ", -1)).assertExitCode(1);
      }
      assertThat(readTree(getWorkingDirectory())).isEqualTo(before);
    }
  }

  @Test
  void verifyNamesTheEditedEntryInTextAndInJson() throws IOException {
    runCli("import", getExampleTranscript()).assertExitCode(0);
    Files.writeString(
        getEntriesFile(), Files.readString(getEntriesFile()).replaceFirst("Failure", "Success"));
    assertThat(runCli("verify").assertExitCode(1).stdout())
        .startsWith("Invalid: entry 8 (line 9): ");
    assertThat(
            Json.parse(runCli("verify", "--json").assertExitCode(1).stdout())
                .get("fault")
                .get("entry"))
        .isEqualTo(Json.of(8));
  }

  @Test
  void missingOrEmptyInputIsNeverClean() throws IOException {
    Path empty = Files.createFile(temporaryDirectory.resolve("empty"));
    Path unreadable =
        Files.createSymbolicLink(
            temporaryDirectory.resolve("loop"), temporaryDirectory.resolve("loop"));
    for (Object path : List.of(empty, "absent", unreadable, getWorkingDirectory())) {
      assertThat(runCli("verify", path).assertExitCode(66).stdout()).startsWith("Cannot verify: ");
      assertThat(
              Json.parse(runCli("verify", path, "--json").assertExitCode(66).stdout())
                  .get("answer")
                  .asText())
          .isEqualTo("Cannot verify");
    }
    runCli("verify").assertExitCode(66);
    runCli("verify", Files.writeString(temporaryDirectory.resolve("junk.deed"), "junk"))
        .assertExitCode(1);
    runCli("verify", writeFile("other.jsonl", "{\"a\":1}\n")).assertExitCode(1);
  }

  @Test
  void anotherUserCanTrustTheKeyInEachFormat() throws IOException {
    runCli("import", getExampleTranscript()).assertExitCode(0);
    runCli("export", "--out", "e.deed").assertExitCode(0);
    assertThat(runCliAs("stranger", "verify", "e.deed").assertExitCode(4).stdout())
        .startsWith("Not vouched for: unknown signer")
        .contains("is intact");
    runCliAs("stranger", "verify", "e.deed", "--any-signer").assertExitCode(0);
    String hex = runCli("key", "public").stdout().strip();
    String jwk =
        "{\"kty\":\"OKP\",\"crv\":\"Ed25519\",\"x\":\""
            + Base64.getUrlEncoder().withoutPadding().encodeToString(HexFormat.of().parseHex(hex))
            + "\"}";
    for (String key :
        List.of(
            hex,
            jwk,
            runCli("key", "public", "--format", "pem").stdout(),
            runCli("key", "public", "--format", "c2sp").stdout())) {
      runCliAs(
              "stranger",
              "verify",
              "e.deed",
              "--trust",
              Files.writeString(
                  temporaryDirectory.resolve("key"), "\ufeff" + key.replace("\n", "\r\n")))
          .assertExitCode(0);
    }
    runCliAs("stranger", "trust", "add", hex).assertExitCode(0);
    runCliAs("stranger", "verify", "e.deed").assertExitCode(0);
    runCliAs("stranger", "verify", getEntriesFile()).assertExitCode(0);
    runCliAs("stranger", "verify", "e.deed", "--trust", SigningKey.generate().getPublicKey())
        .assertExitCode(4);
  }

  @Test
  void requiredRulesAndProfilesGiveExitThree() throws IOException {
    runCli("import", getExampleTranscript()).assertExitCode(0);
    runCli("rules", "init", "--author", "someone:user", "--out", "other.json").assertExitCode(0);
    runCli("verify", "--require-profile", "bellbook-core-v1").assertExitCode(0);
    runCli("verify", "--require-profile", "bellbook-core-signed-v1").assertExitCode(3);
    runCli("verify", "--rules", "other.json").assertExitCode(3);
    assertThat(runCli("rules", "amend", "other.json").assertExitCode(65).stderr())
        .contains("change an earlier verdict");
    Files.writeString(getWorkingDirectory().resolve("own.json"), runCli("rules", "show").stdout());
    runCli("actor", "add", "reviewer", "--role", "user", "--admin").assertExitCode(0);
    runCli("verify", "--rules", "own.json").assertExitCode(0);
  }

  @Test
  void aReceiptHasNoSignerToTrust() throws IOException {
    runCli("import", getExampleTranscript()).assertExitCode(0);
    assertThat(runCli("export", "--out", "r.json").assertExitCode(0).stderr()).contains("no seal");
    assertThat(
            runCli("verify", "r.json").assertExitCode(0).stdout().lines().findFirst().orElseThrow())
        .contains("no signer");
    runCli("verify", "r.json", "--trust", runCli("key", "public").stdout().strip())
        .assertExitCode(4);
    runCli("export", "--out", ".deedbook/ledger.jsonl").assertExitCode(65);
    runCli("append", "a", "b", "c", "--log", "other").assertExitCode(0);
    runCli("rules", "init", "--author", "a:user", "--out", "other/ledger.jsonl").assertExitCode(66);
    runCli("verify", "other").assertExitCode(0);
  }
}
