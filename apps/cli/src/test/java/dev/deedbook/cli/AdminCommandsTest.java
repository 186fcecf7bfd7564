package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * The output and the exit codes of {@code erase} and {@code key}, and of other commands after them.
 */
class AdminCommandsTest extends AuditFixture {
  private void importTwoSessions() throws IOException {
    writeFile(
        "s.jsonl",
        """
        {"type":"user","sessionId":"one","uuid":"1","message":{"content":"write to Zoë/Q"}}
        {"type":"user","sessionId":"one","uuid":"2","message":{"content":"keep this"}}
        {"type":"user","sessionId":"two","uuid":"3","message":{"content":"Zoë/Q again"}}
        {"type":"assistant","sessionId":"two","message":{"content":[{"type":"tool_use","id":"t","name":"Read","input":{"file_path":"Zoë/Q"}}]}}
        """);
    runCli("import", "s.jsonl").assertExitCode(0);
  }

  @Test
  void eraseReportsADryRunNoMatchesAndInlineText() throws IOException {
    importTwoSessions();
    assertThat(runCli("erase", "--match", "Zoë/Q").assertExitCode(0).stdout())
        .contains("Would erase the content of 3 entries");
    assertThat(runCli("erase", "--match", "input").stdout()).isEqualTo("No matches.\n");
    runCli("erase", "--yes").assertExitCode(64);

    appendStatement("for Zoë/Q");
    int entryNumber = Files.readAllLines(getEntriesFile()).size() - 2;
    assertThat(runCli("erase", "--match", "Zoë/Q", "--yes").assertExitCode(65).stderr())
        .endsWith("in @" + entryNumber + "\n");
  }

  @Test
  void readCommandsReportErasedContent() throws IOException {
    importTwoSessions();
    Json entryNumber =
        runCliForJson("erase", "--match", "Zoë/Q", "--yes").get("entries").asList().getFirst();

    assertThat(runCli("prove", "@" + entryNumber, "--with-content").assertExitCode(0).stderr())
        .contains("was erased");
    assertThat(runCli("show", "one").assertExitCode(0).stdout()).contains("erased", "keep this");
    assertThat(runCli("log", "--target", "Zoë/Q").assertExitCode(0).stdout()).isEmpty();
    runCli("export", "--with-content", "--out", "all.deed").assertExitCode(0);
    for (String command :
        List.of("verify all.deed", "stats", "log", "show two", "export --format bundle")) {
      runCli((Object[]) command.split(" ", -1)).assertExitCode(0);
    }
  }

  @Test
  void keyRevokeWarnsThatTheOldKeyRemainsInItsFile() throws IOException {
    String oldKey = runCliForJson("key", "new", "--out", "ledger.key").get("key").asText();
    Map<String, String> environment = createEnvironment("home");
    environment.put("DEEDBOOK_KEY_FILE", "ledger.key");
    runCliWithEnvironment(environment, "", "init").assertExitCode(0);

    assertThat(
            runCliWithEnvironment(environment, "", "key", "revoke", oldKey)
                .assertExitCode(0)
                .stdout())
        .contains("Revoked " + oldKey, "still in the file");
  }

  @Test
  void verifyAgainstALedgerFollowsItsRotations() throws IOException {
    runCli("import", getExampleTranscript()).assertExitCode(0);
    String firstKey = getPublicKey();
    for (int rotationCount = 0; rotationCount < 7; rotationCount++) {
      runCli("key", "revoke", getPublicKey()).assertExitCode(0);
    }
    assertThat(runCli("verify").assertExitCode(0).stdout())
        .contains("7 of its former keys", "the rotations up to");
    runCli("export", "--format", "trace", "--out", "records").assertExitCode(0);

    runCliAs("auditor", "verify", "records", "--trust", firstKey).assertExitCode(4);
    runCliAs("auditor", "verify", "records", "--trust", firstKey, "--against", ".deedbook")
        .assertExitCode(0);
    runCliAs("auditor", "verify", "records", "--against", ".deedbook").assertExitCode(4);
  }

  @Test
  void bellbookAcceptsAReceiptAfterAnActorsKeysChange() throws IOException {
    writeFile("old.key", "11".repeat(32));
    String oldKey = getPublicKey("--secret", "old.key");
    runCli("actor", "add", "reviewer", "--role", "user", "--key", oldKey).assertExitCode(0);
    runCli("request", "add", "Before", "--author", "reviewer", "--sign-key", "old.key")
        .assertExitCode(0);
    assertThat(runCliForJson("key", "rotate", "--actor", "reviewer").get("revoked"))
        .isEqualTo(Json.arrayOf(Json.of(oldKey)));
    runCli("request", "add", "After", "--author", "reviewer").assertExitCode(0);
    runCli("key", "revoke", "--actor", "reviewer").assertExitCode(0);
    runCli("export", "--out", "receipt.json").assertExitCode(0);

    runBellbook("validate", "receipt.json").assertExitCode(0);
  }
}
