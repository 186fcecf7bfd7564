package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Common usage errors and their messages. */
class UsageErrorsTest extends CliFixture {
  @Test
  void unrecognizedFileIsNotReportedAsInvalid() throws IOException {
    runCli("import", getExampleTranscript()).assertExitCode(0);
    runCli("report", "--out", "report.html").assertExitCode(0);
    writeFile("owner.key", runCli("key", "public", "--format", "pem").stdout());
    assertThat(runCli("verify", getExampleTranscript()).assertExitCode(66).stdout())
        .contains("`deedbook import`");
    assertThat(runCli("verify", "report.html").assertExitCode(66).stdout())
        .contains("such as a report");
    assertThat(runCli("verify", "owner.key").assertExitCode(66).stdout()).contains("--trust");
  }

  @Test
  void aNewLedgerIsAnnouncedOnce() throws IOException {
    assertThat(runCli("append", "a", "b", "c", "--log", "typo").assertExitCode(0).stderr())
        .contains("Started a ledger in typo", "Back up its key");
    assertThat(runCli("append", "a", "b", "c", "--log", "typo").assertExitCode(0).stderr())
        .isEmpty();
    assertThat(runCli("import", getExampleTranscript()).assertExitCode(0).stderr())
        .contains("Started a ledger in .deedbook");
  }

  @Test
  void addressWithoutASchemeIsNotTreatedAsADirectory() throws IOException {
    assertThat(
            runCli("append", "a", "b", "c", "--log", "127.0.0.1:8740").assertExitCode(64).stderr())
        .contains("https://");
    assertThat(getWorkingDirectory()).isEmptyDirectory();
  }

  @Test
  void aMessageNamesTheCauseAndTheNextStep() throws IOException {
    assertThat(runCli("import").assertExitCode(64).stderr()).contains("deedbook import PATH...");
    assertThat(runCli("select", "--by", "speed").assertExitCode(64).stderr())
        .contains("candidate add");
    runCli("init").assertExitCode(0);
    assertThat(runCli("export", "--out", "no/e.deed").assertExitCode(65).stderr())
        .contains("the parent directory does not exist");
    writeFile("a.cedar", "");
    assertThat(runCli("policy", "check", "a.cedar").assertExitCode(66).stderr())
        .contains("but found a file");
  }
}
