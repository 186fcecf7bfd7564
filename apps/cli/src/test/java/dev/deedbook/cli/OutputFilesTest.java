package dev.deedbook.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.testing.ProcessResult;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which files a command may overwrite, and that a failed command creates none. */
class OutputFilesTest extends CliFixture {
  private static final List<String> WRITING_COMMANDS =
      List.of(
          "export --format deed",
          "export --format receipt",
          "export --format bundle",
          "export --format prov",
          "export --format otlp",
          "export --format in-toto",
          "export --format attestation",
          "export --format scitt",
          "prove @1",
          "report",
          "rules init --author a:user");

  private ProcessResult runCommandLine(String line) throws IOException {
    return runCli((Object[]) line.split(" ", -1));
  }

  private void createRepository() throws IOException {
    writeFile("source.txt", "source");
    ProcessResult.runCommand(
            getWorkingDirectory(), createEnvironment("home"), List.of("git", "init", "-q"))
        .assertExitCode(0);
  }

  private void recordCandidate() throws IOException {
    createRepository();
    runCli("import", getExampleTranscript()).assertExitCode(0);
    runCommandLine("request add --objective x").assertExitCode(0);
    runCommandLine("candidate add").assertExitCode(0);
  }

  @Test
  void aFileIsReplacedOnlyByTheSameKindOfOutputOrByForce() throws IOException {
    recordCandidate();
    Path key = DurableFiles.listDirectory(temporaryDirectory.resolve("home/keys")).getFirst();
    var contents = new ArrayList<byte[]>();
    for (String command : WRITING_COMMANDS) {
      Path file = writeFile("out", "");
      runCommandLine(command + " --out out").assertExitCode(0);
      runCommandLine(command + " --out out").assertExitCode(0);
      contents.add(Files.readAllBytes(file));
    }
    contents.add(Files.readAllBytes(key));
    contents.add(Files.readAllBytes(getExampleTranscript()));
    for (String foreign :
        List.of(
            "<!doctype html><title>Home</title>",
            "{\"records\":[{\"id\":1}]}",
            "{\"resourceLogs\":[]}",
            "PK\3\4 a zip")) {
      contents.add(foreign.getBytes(UTF_8));
    }
    for (int commandIndex = 0; commandIndex < WRITING_COMMANDS.size(); commandIndex++) {
      String line = WRITING_COMMANDS.get(commandIndex) + " --out out";
      for (int index = 0; index < contents.size(); index++) {
        if (index != commandIndex) {
          Path file = Files.write(getWorkingDirectory().resolve("out"), contents.get(index));
          assertThat(runCommandLine(line).stderr())
              .as("%s over %d", line, index)
              .contains("--force replaces it");
          assertThat(file).hasBinaryContent(contents.get(index));
        }
      }
      runCommandLine(line + " --force").assertExitCode(0);
      assertThat(Files.readAllBytes(getWorkingDirectory().resolve("out")))
          .isNotEqualTo(contents.getLast());
    }
  }

  @Test
  void neitherASymlinkNorForceOverwritesProtectedFiles() throws IOException {
    recordCandidate();
    Path key = DurableFiles.listDirectory(temporaryDirectory.resolve("home/keys")).getFirst();
    Files.createSymbolicLink(getWorkingDirectory().resolve("link"), key);
    Map<Path, String> ledgerBefore = readTree(getWorkingDirectory().resolve(".deedbook"));
    String secret = Files.readString(key);
    runCommandLine("export --out link").assertExitCode(65);
    runCommandLine("key new --out link").assertExitCode(65);
    assertThat(runCommandLine("deliver --out link").assertExitCode(65).stderr())
        .contains("is not a .deed file");
    runCommandLine("export --out .deedbook/ledger.jsonl --force").assertExitCode(65);
    try (Ledger ledger =
        Ledger.open(
            getWorkingDirectory().resolve(".deedbook"),
            Options.defaults()
                .withHome(UserDirectories.fromEnvironment(createEnvironment("home"))))) {
      assertThatThrownBy(() -> ledger.export(key, false))
          .hasMessageContaining("is not a .deed file");
      ledger.export(getWorkingDirectory().resolve("source.txt"), false, true);
    }
    assertThat(key).hasContent(secret);
    assertThat(readTree(getWorkingDirectory().resolve(".deedbook"))).isEqualTo(ledgerBefore);
    runCommandLine("verify source.txt").assertExitCode(0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "retract abcd1234 --reason x",
        "eval add --criterion c --passed",
        "select --by speed",
        "check --criterion c -- true",
        "requirement add --key k --description d",
        "request add --objective x --name last",
        "candidate add --continues abcd1234",
        "import source.txt",
        "token revoke abcd1234",
        "key rotate",
        "key revoke abcd",
        "deliver --out d.deed",
        "erase --match x --yes",
        "recover",
        "approve abcd1234",
        "run source.txt",
        "rules amend source.txt",
        "request add --objective x --name last --log new/nested/ledger",
        "move nothing elsewhere"
      })
  void failedFirstCommandCreatesNoFiles(String line) throws IOException {
    createRepository();
    Path exclude = getWorkingDirectory().resolve(".git/info/exclude");
    String excluded = Files.readString(exclude);
    assertThat(runCommandLine(line).exitCode()).isNotZero();
    assertThat(DurableFiles.listDirectory(getWorkingDirectory()))
        .containsExactly(
            getWorkingDirectory().resolve(".git"), getWorkingDirectory().resolve("source.txt"));
    assertThat(exclude).hasContent(excluded);
    assertThat(DurableFiles.listDirectory(temporaryDirectory.resolve("home/keys"))).isEmpty();
    runCommandLine("append a b c").assertExitCode(0);
    assertThat(runCommandLine("verify").assertExitCode(0).stdout()).doesNotContain("lost");
  }

  @Test
  void aServiceWhosePortIsInUseLeavesNoLedger() throws IOException {
    var occupyingSocket = closeAfterTest(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
    runCommandLine("serve --port " + occupyingSocket.getLocalPort()).assertExitCode(65);
    assertThat(getWorkingDirectory()).isEmptyDirectory();
  }
}
