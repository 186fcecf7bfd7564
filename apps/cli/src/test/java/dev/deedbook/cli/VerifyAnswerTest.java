package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.json.Json;
import dev.deedbook.testing.ProcessResult;
import dev.deedbook.tlog.NoteKey;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The first line of {@code verify}, and the keys that nothing may trust. */
class VerifyAnswerTest extends CliFixture {
  private static final String SMALL_ORDER_KEY = "01" + "00".repeat(31);
  private static final Map<String, Integer> EXIT_CODES =
      Map.of(
          "Clean",
          0,
          "Invalid",
          1,
          "Tainted",
          2,
          "Incomplete",
          2,
          "Not met",
          3,
          "Not vouched for",
          4,
          "Cannot verify",
          66);

  private ProcessResult runCommand(String command) throws IOException {
    return runCli((Object[]) command.split(" ", -1));
  }

  private void runShell(String script) throws IOException {
    ProcessResult.runCommand(
            getWorkingDirectory(), createEnvironment("home"), List.of("sh", "-ec", script))
        .assertExitCode(0);
  }

  @Test
  void theFirstLineGivesOneAnswerForEveryFormatAndCombinationOfOptions() throws IOException {
    runShell("git init -q && echo '*' > .git/info/exclude && mkdir other && touch other/file");
    writeFile("plan.yaml", "tasks: {a: {run: 'false'}}");
    runCommand("run plan.yaml --yes");
    for (String command :
        List.of(
            "request add Work",
            "requirement add tests Pass",
            "candidate add",
            "check --requirement tests -- true",
            "deliver --out d.deed",
            "deliver --out d.json",
            "export --format trace --out records",
            "export --format bundle --out bundle.json",
            "prove @3 --out entry.tlog-proof",
            "--path trail.jsonl append a b c")) {
      runCommand(command).assertExitCode(0);
    }
    writeFile("stranger.key", SigningKey.generate().getPublicKey().hex());
    List<String> options =
        List.of(
            "--delivery",
            "--tree other",
            "--trust stranger.key",
            "--require-profile bellbook-core-signed-v1");
    var answers = new HashSet<String>();
    for (String file :
        List.of(
            ".deedbook",
            "d.deed",
            "d.json",
            "records",
            "bundle.json",
            "entry.tlog-proof",
            "trail.jsonl",
            "absent")) {
      for (int subset = 0; subset < 1 << options.size(); subset++) {
        var command = new StringBuilder("verify " + file);
        for (int i = 0; i < options.size(); i++) {
          command.append((subset >> i & 1) == 0 ? "" : " " + options.get(i));
        }
        ProcessResult run = runCommand(command.toString());
        String line = run.stdout().lines().findFirst().orElseThrow();
        String answer = line.substring(0, line.indexOf(':'));
        answers.add(answer);
        assertThat(run.exitCode()).as("%s: %s", command, line).isEqualTo(EXIT_CODES.get(answer));
        if (run.exitCode() == 0) {
          assertThat(line).as("%s", command).doesNotContain(" not ");
        } else {
          assertThat(line).as("%s", command).doesNotContain("delivery holds", "is intact");
        }
      }
    }
    assertThat(answers)
        .containsExactlyInAnyOrder("Clean", "Not met", "Not vouched for", "Cannot verify");
    Json unknownSigner =
        Json.parse(
            runCommand("verify d.deed --delivery --trust stranger.key --json")
                .assertExitCode(4)
                .stdout());
    assertThat(unknownSigner.get("delivery").get("accepted").asBoolean()).isFalse();
  }

  @Test
  void ledgerWithARecordedLossAndItsExportsAreIncomplete() throws IOException {
    runCli("import", getExampleTranscript()).assertExitCode(0);
    runShell("cp -r .deedbook backup");
    runCommand("append a b c").assertExitCode(0);
    runShell("rm -r .deedbook && mv backup .deedbook");
    runCommand("recover --accept-loss").assertExitCode(0);
    for (String export :
        List.of(
            "--out e.deed",
            "--format bundle --out raw.json",
            "--format bundle --public --out public.json",
            "--format trace --out records")) {
      runCommand("export " + export).assertExitCode(0);
    }
    for (String input :
        List.of(".deedbook", "e.deed", "raw.json", "public.json", "records --against e.deed")) {
      assertThat(runCommand("verify " + input).assertExitCode(2).stdout())
          .as(input)
          .startsWith("Incomplete: ");
    }
    runCommand("verify records").assertExitCode(2);
  }

  @Test
  void aLedgerThatFollowsALostOneIsIncomplete() throws IOException {
    runCommand("append a b c").assertExitCode(0);
    runShell("rm -r .deedbook");
    runCommand("append a b c").assertExitCode(0);
    assertThat(runCommand("verify").assertExitCode(2).stdout())
        .startsWith("Incomplete: it follows a lost ledger");
  }

  @Test
  void aBundleWithARetractedRecordIsTainted() throws IOException {
    runCli("import", getExampleTranscript()).assertExitCode(0);
    String result =
        Json.parse(runCommand("log --kind result --limit 1 --json").assertExitCode(0).stdout())
            .get("id")
            .asText();
    runCommand("retract " + result + " --reason wrong --author user").assertExitCode(0);
    runCommand("export --format bundle --out bundle.json").assertExitCode(0);
    assertThat(runCommand("verify bundle.json").assertExitCode(2).stdout()).startsWith("Tainted: ");
  }

  @Test
  void aKeyOfSmallOrderIsNeverPinnedOrTrusted() throws IOException {
    runCommand("init").assertExitCode(0);
    String ordinary = SigningKey.generate().getPublicKey().hex();
    writeFile(
        "rules.json",
        runCommand("rules init --author a:user --author-key a:" + ordinary)
            .assertExitCode(0)
            .stdout()
            .replace(
                Digest.fromHex(ordinary).toJson().toString(),
                Digest.fromHex(SMALL_ORDER_KEY).toJson().toString()));
    writeFile("policy/all.cedar", "permit (principal, action, resource);");
    writeFile("policy/lead.approver", SMALL_ORDER_KEY);
    var witness =
        new NoteKey("witness", NoteKey.WITNESS_ED25519, PublicKey.fromHex(SMALL_ORDER_KEY));
    for (String command :
        List.of(
            "actor add judge --key " + SMALL_ORDER_KEY,
            "trust add " + SMALL_ORDER_KEY,
            "verify --trust " + SMALL_ORDER_KEY,
            "trust add " + witness,
            "verify --trust " + witness,
            "rules init --author a:user --author-key a:" + SMALL_ORDER_KEY,
            "rules amend rules.json",
            "init --rules rules.json --log other",
            "policy check policy")) {
      assertThat(runCommand(command).assertExitCode(65).stderr())
          .as(command)
          .contains("small order");
    }
  }
}
