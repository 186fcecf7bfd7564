package dev.deedbook.cli;

import static dev.deedbook.testing.HookEvents.createEvent;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.AccessToken;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.home.UserDirectories;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What {@code recover --accept-loss} reports of the erasures and revocations that it reapplies. */
class RecoverCommandTest extends ServiceFixture {
  private static final String PROMPT = "The merger is off";

  private List<String> listValidTokenActors() throws IOException {
    try (Ledger ledger =
        Ledger.open(
            getWorkingDirectory().resolve("fleet"),
            Options.defaults()
                .withHome(UserDirectories.fromRoot(temporaryDirectory.resolve("home"))))) {
      return ledger.read(Snapshot::listTokens).stream()
          .filter(token -> !token.revoked())
          .map(AccessToken::actor)
          .toList();
    }
  }

  private void restoreOlderBackup() throws IOException {
    token("kept", "--write");
    String leaked = token("leaked", "--write");
    runCliWithInput(
            createEvent("UserPromptSubmit", "'prompt':'" + PROMPT + "'"),
            "hook",
            "claude",
            "--log",
            "fleet")
        .assertExitCode(0);
    replaceDirectory(getWorkingDirectory().resolve("fleet"), temporaryDirectory.resolve("backup"));
    runCli("token", "revoke", Digest.sha256(leaked).toShortHex(), "--log", "fleet")
        .assertExitCode(0);
    runCli("erase", "--match", "merger", "--yes", "--log", "fleet").assertExitCode(0);
    runCli(
            "key",
            "revoke",
            runCli("key", "public", "--log", "fleet").stdout().strip(),
            "--log",
            "fleet")
        .assertExitCode(0);
    replaceDirectory(temporaryDirectory.resolve("backup"), getWorkingDirectory().resolve("fleet"));
  }

  @Test
  void acceptingALossReappliesErasuresAndRevocations() throws IOException {
    restoreOlderBackup();
    assertThat(runCli("recover", "--accept-loss", "--log", "fleet").assertExitCode(0).stdout())
        .contains(
            "Erased the content of 1 item again",
            "Revoked a token of leaked",
            "Revoked the key",
            "Rotated");
    assertThat(listValidTokenActors()).containsExactly("kept");
    assertThat(readTree(getWorkingDirectory().resolve("fleet")).values())
        .noneMatch(text -> text.contains("merger"));
    assertThat(runCli("recover", "--accept-loss", "--log", "fleet").stdout())
        .contains("Nothing to recover");
    runCli("append", "ci", "deploy", "app", "--log", "fleet").assertExitCode(0);
  }
}
