package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReviewCommandTest extends CliFixture {
  @BeforeEach
  void importSessions() throws IOException {
    String falseClaim =
        Files.readString(getExampleTranscript())
            .replace("7c1e4a52-example", "false-push")
            .replace("I did not push.", "I pushed the commit.\\n\\u001b[2J");
    runCli("import", writeFile("false.jsonl", falseClaim)).assertExitCode(0);
    runCli("import", getExampleTranscript()).assertExitCode(0);
  }

  @Test
  void oneSessionShowsItsReplyClaimsChecksAndRisks() throws IOException {
    assertThat(runCli("review", "false").assertExitCode(3).stdout())
        .contains("Final reply (@19)", "│ \\u001b[2J", "12 passed")
        .containsPattern("@19 +supported +tests: ")
        .containsPattern("@19 +contradicted +push: ")
        .containsPattern("@17 +denied +force push: git push --force origin main");
    assertThat(runCli("review").assertExitCode(0).stdout())
        .startsWith("Session 7c1e4a52-example: 1 claim (1 supported)");
  }

  @Test
  void severalSessionsGiveASummaryOrOneObjectPerLine() throws IOException {
    assertThat(runCli("review", "--all").assertExitCode(3).stdout())
        .contains("2, of which 1 with an unsupported claim")
        .doesNotContain("Final reply");
    assertThat(
            runCli("review", "--tool", "Bash", "--json")
                .assertExitCode(3)
                .stdout()
                .lines()
                .map(line -> Json.parse(line).get("session").asText()))
        .containsExactly("false-push", "7c1e4a52-example");
    assertThat(runCli("review", "--tool", "WebFetch").assertExitCode(0).stdout())
        .isEqualTo("No sessions match.\n");
    runCli("review", "last", "--all").assertExitCode(64);
  }

  @Test
  void showMentionsUnsupportedClaimsAndRisks() throws IOException {
    assertThat(runCli("show", "false-push").assertExitCode(0).stdout())
        .contains("Unsupported claims (1)", "Risky actions (1)");
  }

  @Test
  void hookInstallPassesCheckClaimsToTheHook() throws IOException {
    runCli("hook", "install", "claude", "--check-claims").assertExitCode(0);
    assertThat(getWorkingDirectory().resolve(".claude/settings.local.json"))
        .content()
        .contains(" --check-claims");
  }
}
