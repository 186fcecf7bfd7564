package dev.deedbook.cli;

import static dev.deedbook.testing.HookEvents.createEvent;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.testing.TimeStampServer;
import dev.deedbook.testing.WitnessServer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The output and the exit codes of {@code anchor}, {@code trust} and {@code prove}. */
class AnchorCommandsTest extends AuditFixture {
  @Test
  void trustedTimeStampAppearsInTheFirstLineOfVerify() throws IOException {
    TimeStampServer authority = closeAfterTest(new TimeStampServer(getWorkingDirectory(), "tsa"));
    appendStatement("one");
    runCli("verify", "--trust", "tsa-root.pem").assertExitCode(4);
    runCli("anchor").assertExitCode(64);
    runCli("anchor", "--tsa", authority.getUrl()).assertExitCode(0);
    runCli("anchor", "--tsa", authority.getUrl() + "/replayed").assertExitCode(65);
    runCli("export", "--out", "ledger.deed").assertExitCode(0);
    runCli("prove", "@3", "--out", "proof").assertExitCode(0);

    for (String evidence : List.of(".deedbook", "ledger.deed", "proof")) {
      assertThat(
              runCliAs(
                      "auditor",
                      "verify",
                      evidence,
                      "--trust",
                      getPublicKey(),
                      "--trust",
                      "tsa-root.pem")
                  .assertExitCode(0)
                  .stdout()
                  .lines())
          .first()
          .asString()
          .contains("vouched for", "by the time-stamp authority CN=Clock");
    }
    runCli("trust", "add", "tsa-root.pem").assertExitCode(0);
    assertThat(runCli("verify").assertExitCode(0).stdout()).startsWith("Clean: vouched for");
    runCli("trust", "remove", "tsa-root.pem").assertExitCode(0);
    assertThat(runCli("verify").assertExitCode(0).stdout().lines())
        .first()
        .asString()
        .doesNotContain("vouched");
    writeFile("truncated.crl", "-----BEGIN X509 CRL-----\nMIIB");
    assertThat(runCli("verify", "--trust", "truncated.crl").stderr()).contains("cannot be read");
  }

  @Test
  void anchorExitsWith1IfTheWitnessSawALongerHistory() throws IOException {
    WitnessServer witness = closeAfterTest(new WitnessServer(getWorkingDirectory()));
    appendStatement("one");
    copyLedgerAndKeyToThief();
    appendStatement("two");
    String logKey = getPublicKey("--format", "c2sp");
    assertThat(runCli("anchor", "--witness", witness.getUrl()).assertExitCode(65).stderr())
        .contains(logKey);
    witness.registerLog(logKey);
    runCli("trust", "add", Files.readString(getWorkingDirectory().resolve("witness.key")))
        .assertExitCode(0);
    runCli("anchor", "--witness", witness.getUrl()).assertExitCode(0);

    runCliAs("thief", "anchor", "--witness", witness.getUrl(), "--log", "stolen").assertExitCode(1);
  }

  @Test
  void verifyPrintsTheContentOfAProofAndExitsWith1IfItIsModified() throws IOException {
    runCliWithInput(createEvent("UserPromptSubmit", "'prompt':'private words'"), "hook", "claude")
        .assertExitCode(0);
    String prompt = "@" + (Files.readAllLines(getEntriesFile()).size() - 1);
    runCli("prove", prompt, "--with-content", "--out", "proof").assertExitCode(0);

    assertThat(
            runCliAs("auditor", "verify", "proof", "--trust", getPublicKey("--format", "c2sp"))
                .assertExitCode(0)
                .stdout())
        .contains("private words", "observed:user");
    writeFile(
        "modified",
        editProofExtraData("proof", extra -> extra.replace("private words", "public words")));
    runCli("verify", "modified").assertExitCode(1);
    writeFile(
        "windows",
        "\ufeff" + Files.readString(getWorkingDirectory().resolve("proof")).replace("\n", " \r\n"));
    runCli("verify", "windows").assertExitCode(0);
  }

  @Test
  void checkpointOptionAcceptsAProofOrAPaddedCheckpoint() throws IOException {
    appendStatement("one");
    copyLedgerAndKeyToThief();
    appendStatement("two");
    runCli("prove", "@1", "--out", "proof").assertExitCode(0);
    writeFile(
        "padded",
        Files.readString(getWorkingDirectory().resolve(".deedbook/checkpoint"))
            .replace("\n", "  \n"));
    runCli("export", "--out", "receipt.json").assertExitCode(0);

    runCli("verify", "--checkpoint", "padded").assertExitCode(0);
    runCliAs("auditor", "verify", "stolen", "--trust", getPublicKey(), "--checkpoint", "proof")
        .assertExitCode(1);
    runCli("verify", "receipt.json", "--checkpoint", "padded").assertExitCode(3);
  }
}
