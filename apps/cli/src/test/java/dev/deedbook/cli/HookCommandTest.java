package dev.deedbook.cli;

import static dev.deedbook.testing.HookEvents.createEvent;
import static dev.deedbook.testing.HookEvents.createShellCall;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.json.Json;
import dev.deedbook.testing.ProcessResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The exit codes and output of the hook commands. */
class HookCommandTest extends CliFixture {

  @Test
  void recordingFailureIsReportedAndBlocksOnlyUnderAPolicy() throws IOException {
    writeFile("in-the-way", "");
    writeFile("policy/a.cedar", "permit (principal, action, resource);");
    String call = createEvent("PreToolUse", createShellCall("t", "ls"));
    assertThat(
            runCliWithInput(call, "hook", "claude", "--log", "in-the-way")
                .assertExitCode(1)
                .stderr())
        .contains("not recorded");
    assertThat(
            runCliWithInput(call, "hook", "claude", "--log", "in-the-way", "--policy", "policy")
                .assertExitCode(2)
                .stdout())
        .contains("\"deny\"");
    runCliWithInput("{", "hook", "claude", "--policy", "policy").assertExitCode(2);
    runCliWithInput(createEvent("PostToolUse", "cut"), "hook", "claude", "--policy", "policy")
        .assertExitCode(1);
    runCliWithInput(call, "hook", "claude", "--policy", "policy", "--misspelt").assertExitCode(2);
    runCliWithInput(
            createEvent("Stop", "'last_assistant_message':'x'"),
            "hook",
            "claude",
            "--log",
            "in-the-way",
            "--policy",
            "policy")
        .assertExitCode(1);
  }

  @Test
  void installRecognizesARenamedExecutableAndPreservesCompoundCommands() throws IOException {
    String originalSettings =
        "{'hooks':{'Stop':[{'hooks':[{'command':'lint && deedbook hook claude'},{'command':'deedbook hook claude | tee log'},{'command':'other hook claude'}]}]}}"
            .replace('\'', '"');
    Path file = writeFile(".claude/settings.local.json", originalSettings);
    Map<String, String> environment = createEnvironment("home");
    environment.put("DEEDBOOK_COMMAND", "/opt/my tools/db");
    runCliWithEnvironment(environment, "", "hook", "install", "claude").assertExitCode(0);
    assertThat(runCliWithEnvironment(environment, "", "hook", "install", "claude").stdout())
        .contains("already");
    runCliWithEnvironment(environment, "", "hook", "uninstall", "claude").assertExitCode(0);
    assertThat(Json.parse(Files.readString(file))).isEqualTo(Json.parse(originalSettings));
  }

  @Test
  void printsOnlyTheResponseAndTheDenialReason() throws IOException {
    assertThat(
            runCliWithInput(
                createEvent("PreToolUse", createShellCall("a", "ls")), "hook", "claude"))
        .isEqualTo(new ProcessResult(0, "", ""));
    writeFile("policy/a.cedar", "permit (principal, action, resource);");
    assertThat(
            runCliWithInput(
                    createEvent("preToolUse", createShellCall("b", "ls")),
                    "hook",
                    "cursor",
                    "--policy",
                    "policy")
                .assertExitCode(0)
                .stdout())
        .isEqualToIgnoringNewLines("{\"permission\":\"allow\"}");
    assertThat(
            runCliWithInput(
                    createEvent("PreToolUse", createShellCall("c", "sh")),
                    "hook",
                    "codex",
                    "--policy",
                    "policy")
                .assertExitCode(2)
                .stderr())
        .contains("@interactive");
  }
}
