package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What {@code export} prints. */
class ExportCommandTest extends CliFixture {
  @BeforeEach
  void importExampleSession() throws IOException {
    runCli("import", getExampleTranscript()).assertExitCode(0);
  }

  @Test
  void errorNamesTheMissingPrerequisiteOfAFormat() throws IOException {
    assertThat(runCli("export", "--format", "in-toto").assertExitCode(65).stderr())
        .contains("no candidate");
    runCli("export", "--out", "receipt.json").assertExitCode(0);
    assertThat(
            runCli("export", "--format", "scitt", "--log", "receipt.json")
                .assertExitCode(65)
                .stderr())
        .contains("checkpoint");
    assertThat(runCli("export", "--format", "prov", "--sign-key", "key").stderr())
        .contains("trace or in-toto or scitt");
    runCli("rules", "init", "--author", "a:user", "--out", "rules.json").assertExitCode(0);
    assertThat(
            runCli("export", "--format", "attestation", "--rules", "rules.json", "--log", "typo")
                .assertExitCode(65)
                .stderr())
        .contains("typo");
  }

  @Test
  void printsTheSigningKey() throws IOException {
    runCli("candidate", "add", "--git-tree", "1".repeat(40)).assertExitCode(0);
    writeFile("key", "07".repeat(32));
    assertThat(
            runCli("export", "--format", "scitt", "--sign-key", "key", "--out", "out")
                .assertExitCode(0)
                .stdout())
        .contains(runCli("key", "public", "--secret", "key").stdout().substring(0, 12));
  }
}
