package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.json.Json;
import dev.deedbook.testing.ProcessResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the decision commands print, and that the commands that they suggest work. */
class DecisionCommandsTest extends CliFixture {
  @BeforeEach
  void initializeRepository() throws IOException {
    runShell("git init -q && echo 'exit 0' > test.sh && git add . && git commit -qm start");
    runCli("request", "add", "Make it work").assertExitCode(0);
    runCli("requirement", "add", "tests", "The tests pass").assertExitCode(0);
  }

  private String runShell(String script) throws IOException {
    return ProcessResult.runCommand(
            getWorkingDirectory(), createEnvironment("home"), List.of("sh", "-ec", script))
        .assertExitCode(0)
        .stdout();
  }

  private ProcessResult runCommandLine(String command) throws IOException {
    return runCli((Object[]) command.split(" ", -1));
  }

  private void addCandidate(String name, String options) throws IOException {
    Files.writeString(getWorkingDirectory().resolve("name.txt"), name);
    runCommandLine(("candidate add --name " + name + " " + options).strip()).assertExitCode(0);
  }

  private String runCheck(String script, Object... options) throws IOException {
    ProcessResult run =
        runCli(
            Stream.of(
                    List.of("check", "--json", "--criterion", "c"),
                    List.of(options),
                    List.of("--", "sh", "-c", script))
                .flatMap(List::stream)
                .toArray());
    String outcome =
        Json.parse(run.stdout()).get("results").asList().getFirst().get("outcome").asText();
    run.assertExitCode(outcome.equals("passed") ? 0 : 3);
    return outcome;
  }

  @Test
  void thePrintedCommandRestoresEveryDepth() throws IOException {
    addCandidate("g0", "");
    runCommandLine("eval add --criterion review --passed").assertExitCode(0);
    runCommandLine("eval add --criterion bench --score 2").assertExitCode(0);
    runCommandLine("select --by bench").assertExitCode(0);
    for (int depth = 1; depth <= 30; depth++) {
      runCommandLine(
              "candidate add --git-tree "
                  + "a".repeat(40)
                  + " --name g"
                  + depth
                  + " --parent g"
                  + (depth - 1))
          .assertExitCode(0);
      runCommandLine("eval add --criterion review --passed").assertExitCode(0);
      runCommandLine("select --by review").assertExitCode(0);
    }
    Map<Path, String> before = readTree(getWorkingDirectory().resolve(".deedbook"));
    assertThat(
            runCliForJson("retract", "--criterion", "bench", "--dry-run")
                .get("compromised")
                .asList())
        .hasSize(30);
    assertThat(readTree(getWorkingDirectory().resolve(".deedbook"))).isEqualTo(before);
    String command =
        runCliForJson("retract", "--criterion", "bench", "--reason", "broken")
            .get("reaffirm")
            .asList()
            .getFirst()
            .get("command")
            .asText();
    assertThat(runCommandLine("lineage g30").stdout())
        .contains(
            "g30  COMPROMISED",
            "it descends from g1, which continues from selection",
            "\"broken\"");
    runCommandLine(command.substring("deedbook ".length())).assertExitCode(0);
    assertThat(runCommandLine("lineage").stdout()).doesNotContain("COMPROMISED", "unsound");
  }

  @Test
  void checkIsIsolatedFromTheWorkingTreeAndAWorktreeSharesTheLedger() throws IOException {
    runShell("git worktree add -q ../other && echo other > ../other/name.txt");
    Map<String, String> environment = createEnvironment("home");
    Path other = temporaryDirectory.resolve("other").toRealPath();
    environment.put("SOURCES", "/absent:" + other);
    ProcessResult.runCommand(
            other,
            environment,
            ProcessResult.createJavaCommand(Main.class, "candidate", "add", "--name", "there"))
        .assertExitCode(0);
    Files.writeString(other.resolve("name.txt"), "changed");
    ProcessResult.runCommand(
            other,
            environment,
            ProcessResult.createJavaCommand(
                Main.class,
                "check",
                "--criterion",
                "c",
                "--",
                "sh",
                "-c",
                "grep other \"${SOURCES#*:}/name.txt\""))
        .assertExitCode(0);
    assertThat(runCommandLine("lineage").stdout()).contains("there  sound  (c passed)");
    assertThat(runCheck("echo '<testcase status=\"notrun\"/>' > r.xml", "--junit", "r.xml"))
        .isEqualTo("insufficient");
  }

  @Test
  void aSignedLedgerMeetsTheSignedProfileForBellbookToo() throws IOException {
    for (String command :
        List.of(
            "init --signed",
            "request add Work",
            "requirement add tests Pass",
            "candidate add HEAD",
            "actor add judge --role executor",
            "eval add --criterion review --passed --author judge",
            "check --criterion tests --requirement tests",
            "select --by review",
            "deliver --out ../d.json")) {
      runCommandLine(command + " --log ../signed" + (command.startsWith("check") ? " -- true" : ""))
          .assertExitCode(0);
    }
    assertThat(runBellbook("validate", "../d.json").assertExitCode(0).stdout())
        .contains("bellbook-core-signed-v1: CONFORMANT", "delivery-receipt-v1: CONFORMANT");
  }

  @Test
  void verifyPrintsEveryCheckCommandAndTheSupersedingReason() throws IOException {
    addCandidate("one", "");
    runCommandLine("check --requirement tests -- false").assertExitCode(3);
    assertThat(runCommandLine("check --requirement tests -- true").assertExitCode(0).stdout())
        .contains("does not supersede the failure", "false (exit 1)");
    runCommandLine("deliver --out ../d.json").assertExitCode(3);
    runCommandLine("check --requirement tests --reason= -- true").assertExitCode(64);
    runCommandLine("check --requirement tests --reason mistyped -- true").assertExitCode(0);
    for (String file : List.of("../d.json", "../d.deed")) {
      runCommandLine("deliver --out " + file).assertExitCode(0);
      assertThat(runCommandLine("verify --delivery " + file).assertExitCode(0).stdout())
          .contains("false (exit 1)", "true (exit 0)", "reason: mistyped");
    }
    runBellbook("validate", "../d.json", "--require-profile", "delivery-receipt-v1")
        .assertExitCode(0);
  }

  @Test
  void changedTestsAreStatedByCheckSelectVerifyAndTheInTotoStatement() throws IOException {
    runShell("echo 'exit 1' > test.sh && git commit -qam test");
    runCommandLine("request add Again").assertExitCode(0);
    runCommandLine("requirement add tests Pass").assertExitCode(0);
    runShell("echo true > test.sh");
    addCandidate("cheat", "");
    assertThat(runCommandLine("check --requirement tests -- sh test.sh").assertExitCode(0).stdout())
        .contains("changed the tests");
    assertThat(runCommandLine("select --by tests").assertExitCode(65).stderr())
        .contains("out     cheat", "changed test.sh", "--choose");
    runCommandLine("select --by tests --choose cheat").assertExitCode(0);
    runCommandLine("deliver --out ../d.deed").assertExitCode(0);
    assertThat(runCommandLine("verify ../d.deed --delivery").stdout())
        .startsWith("Clean: the delivery holds only with tests that the candidate changed;");
    assertThat(listInTotoOutcomes()).containsExactly("tests_changed");
  }

  private List<String> listInTotoOutcomes() throws IOException {
    runCommandLine("export --format in-toto --out ../statements.jsonl").assertExitCode(0);
    String payload =
        Json.parse(Files.readString(temporaryDirectory.resolve("statements.jsonl")))
            .get("payload")
            .asText();
    return Json.parse(Base64.getDecoder().decode(payload))
        .get("predicate")
        .get("evaluations")
        .asList(evaluation -> evaluation.get("outcome").asText());
  }

  @Test
  void checkAndDeliverPrintEachOutcome() throws IOException {
    addCandidate("one", "");
    addCandidate("two", "");
    assertThat(runCommandLine("deliver one --out ../d.json").assertExitCode(3).stdout())
        .contains("requirement tests is not met: not evaluated");
    assertThat(
            runCommandLine("check --all --requirement tests -- grep one name.txt")
                .assertExitCode(0)
                .stdout())
        .contains("one: passed", "two: failed");
    assertThat(runCommandLine("show last").stdout())
        .contains("grep one name.txt", "procedure_hash");
    assertThat(
            runCommandLine("check --criterion c --candidate one -- no-such-program")
                .assertExitCode(3)
                .stdout())
        .contains("not run");
    runCommandLine("deliver one --out ../d.json").assertExitCode(0);
    assertThat(runCommandLine("validate ../d.json").assertExitCode(0).stdout())
        .contains("delivery-receipt-v1: CONFORMANT");
  }
}
