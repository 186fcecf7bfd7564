package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.cli.shell.Command;
import dev.deedbook.testing.ProcessResult;
import dev.deedbook.testing.TestPostgresServer;
import dev.deedbook.testing.TestResources;
import dev.deedbook.testing.TimeStampServer;
import dev.deedbook.testing.WitnessServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Runs the example in each command's help, in one project. Only addresses and ids are replaced. */
class HelpExamplesIT extends CliFixture {
  private static final String HELD_CALL =
      """
      {"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Bash","tool_input":{"command":"%s"}}
      """;

  private final Map<String, String> remainingCommands = new HashMap<>();
  private Map<String, String> environment;

  @Test
  void everyExampleRuns() throws IOException {
    for (Command command : CommandRegistry.listAll()) {
      remainingCommands.put(command.getName(), command.getSpec().example().strip());
    }
    environment = createEnvironment("home");
    environment.put(
        "PATH", TestResources.getRepositoryRoot() + File.pathSeparator + environment.get("PATH"));
    environment.put("HOME", temporaryDirectory.toString());
    setUp();
    runCaptureExamples();
    runPolicyExamples();
    runDecisionExamples();
    runEvidenceExamples();
    runAdminExamples();
    assertThat(remainingCommands).isEmpty();
  }

  private String runShell(int exitCode, String line) throws IOException {
    return ProcessResult.runCommand(getWorkingDirectory(), environment, List.of("sh", "-c", line))
        .assertExitCode(exitCode)
        .stdout();
  }

  private String takeExample(String command) {
    return remainingCommands.remove(command);
  }

  private void assertExamplesSucceed(String... commands) throws IOException {
    for (String command : commands) {
      runShell(0, takeExample(command));
    }
  }

  private void setUp() throws IOException {
    Files.createDirectories(temporaryDirectory.resolve(".config/fish/completions"));
    assertExamplesSucceed("completion", "rules init", "key new", "init");
    runCli("init", "--signed").assertExitCode(0);
    assertExamplesSucceed("actor add", "rules show", "rules amend", "key public");
    Files.copy(
        getWorkingDirectory().resolve("ledger.pem"), getWorkingDirectory().resolve("vendor.pem"));
  }

  private void runCaptureExamples() throws IOException {
    writeFile("../.claude/projects/own/session.jsonl", Files.readString(getExampleTranscript()));
    writeFile("../.codex/sessions/rollout.jsonl", "{\"role\":\"user\",\"content\":\"Hello\"}");
    writeFile("policy/all.cedar", "@approval permit (principal, action, resource);");
    writeFile("event.json", HELD_CALL.formatted("ls"));
    writeFile("release.yaml", "tasks:\n  build:\n    run: echo built\n");
    assertExamplesSucceed(
        "import", "append", "hook install", "hook uninstall", "hook", "mcp", "policy check");
    assertExamplesSucceed("policy init", "run", "replay", "log", "show", "review", "stats");
    String server = TestResources.findExecutable("mcp-server-filesystem");
    runShell(
        0, takeExample("proxy").replace("npx @modelcontextprotocol/server-filesystem", server));
    String serve = takeExample("serve").replace("/var/lib/deedbook", "fleet").replace("8740", "0");
    runShell(
        0,
        serve
            + " > address & until grep -q Listening address; do kill -0 $! || exit; sleep 0.1; done; kill $!");
  }

  private void runPolicyExamples() throws IOException {
    writeFile("passphrase", "correct horse battery staple");
    String typed = " --passphrase-file passphrase";
    runShell(0, takeExample("approver add") + typed);
    resolveHeldCall(takeExample("approve") + typed, "git push", 0);
    resolveHeldCall(takeExample("refuse"), "git push --force", 2);
  }

  private void resolveHeldCall(String example, String call, int hookExitCode) throws IOException {
    writeFile("event.json", HELD_CALL.formatted(call));
    runShell(
        hookExitCode,
        """
        deedbook hook claude --policy policy --wait 1m < event.json &
        until id=$(deedbook approve | grep -o '^[0-9a-f]\\{12\\}'); do kill -0 $! || exit 99; done
        %s || exit 99
        wait $!
        """
            .formatted(example.replace("3f9a1c0d22b7", "$id")));
  }

  private void runDecisionExamples() throws IOException {
    TestResources.findExecutable("pytest");
    Files.createDirectories(getWorkingDirectory().resolve("tests"));
    writeFile("tests/test_parser.py", "def test_parser():\n    assert True\n");
    runShell(0, "git init -q && printf '*\\n!*.py\\n!tests\\n' > .gitignore");
    assertExamplesSucceed("request add", "requirement add");
    runShell(0, "deedbook candidate add --name slow && echo '# fast' >> speed.py");
    assertExamplesSucceed("candidate add", "check", "eval add");
    runCli("eval", "add", "--criterion", "speed", "--candidate", "slow", "--score", 1)
        .assertExitCode(0);
    runCli("eval", "add", "--criterion", "speed", "--candidate", "fast", "--score", 2)
        .assertExitCode(0);
    assertExamplesSucceed("select", "deliver", "lineage", "query");
  }

  private void runEvidenceExamples() throws IOException {
    var witness = closeAfterTest(new WitnessServer(getWorkingDirectory()));
    witness.registerLog(runCliForJson("key", "public", "--format", "c2sp").get("key").asText());
    String authority = closeAfterTest(new TimeStampServer(getWorkingDirectory(), "tsa")).getUrl();
    String anchor =
        takeExample("anchor")
            .replace("https://tsa.example.org", authority)
            .replace("https://witness.example.org", witness.getUrl());
    assertThat(anchor).doesNotContain("https:");
    runShell(0, anchor);
    runCli("export", "--out", "receipt.json").assertExitCode(0);
    assertExamplesSucceed("export", "verify", "report", "validate", "prove", "retract");
  }

  private void runAdminExamples() throws IOException {
    assertExamplesSucceed(
        "key rotate", "key revoke", "trust add", "trust remove", "token add", "token list");
    String token = runCliForJson("token", "list").asList().getFirst().get("id").asText();
    runShell(0, takeExample("token revoke").replace("3f9a1c0d22b7", token));
    assertExamplesSucceed("erase", "recover");
    String database = closeAfterTest(new TestPostgresServer()).createDatabase();
    runShell(0, takeExample("move").replace("postgres://deedbook@localhost/deedbook", database));
  }
}
