package dev.deedbook.cli;

import static dev.deedbook.testing.HookEvents.createEvent;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.json.Json;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.testing.ProcessResult;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Spooling for a service that is unreachable, and the notices that commands print. */
class SpoolCommandsTest extends ServiceFixture {
  private static final String SECRET = "ghp_" + "aB3dE6gH9".repeat(4);

  private ProcessResult sendCall(Map<String, String> environment, String command, String... options)
      throws IOException {
    return runCliWithEnvironment(
        environment,
        hook("PreToolUse", "id-" + command.hashCode(), command),
        Stream.concat(Stream.of("hook", "claude"), Stream.of(options)).toArray());
  }

  private List<String> listTargets(String ledger) throws IOException {
    return runCli("log", "--log", ledger, "--kind", "action", "--tool", "Bash", "--json")
        .assertExitCode(0)
        .stdout()
        .lines()
        .map(line -> Json.parse(line).get("target").asText())
        .toList();
  }

  @Test
  void spooledEventsAreRedactedAndKeepTheirActor() throws IOException {
    String builder = token("builder", "--write");
    String rotated = token("builder", "--write");
    String other = token("other", "--write");
    serve();
    sendCall(clientEnvironment(builder), "first").assertExitCode(0);
    service.close();
    assertThat(sendCall(clientEnvironment(builder), "second " + SECRET).assertExitCode(0).stderr())
        .contains("spooled");
    sendCall(clientEnvironment(builder), "third").assertExitCode(0);
    assertThat(readTree(temporaryDirectory.resolve("client")).values())
        .noneMatch(text -> text.contains(SECRET));

    serve();
    sendCall(clientEnvironment(other), "other").assertExitCode(0);
    sendCall(clientEnvironment(rotated), "fourth").assertExitCode(0);
    sendCall(clientEnvironment(rotated), "fifth").assertExitCode(0);
    assertThat(listTargets("fleet"))
        .containsExactly("first", "other", "second [REDACTED]", "third", "fourth", "fifth");
  }

  @Test
  void underAPolicyACallIsBlockedButItsOutcomeAndPromptsAreKept() throws IOException {
    writeFile("policy/all.cedar", "permit (principal, action, resource);");
    String token = token("builder", "--write");
    serve("--policy", "policy");
    Map<String, String> environment = clientEnvironment(token);
    sendCall(environment, "first").assertExitCode(0);
    service.close();
    sendCall(environment, "blocked").assertExitCode(2);
    runCliWithEnvironment(
            environment, hook("PostToolUse", "id-" + "first".hashCode(), "first"), "hook", "claude")
        .assertExitCode(0);
    runCliWithEnvironment(
            environment, createEvent("UserPromptSubmit", "'prompt':'Go on'"), "hook", "claude")
        .assertExitCode(0);

    serve("--policy", "policy");
    sendCall(environment, "second").assertExitCode(0);
    Json session = runCliForJson("show", "s", "--log", "fleet");
    assertThat(
            session
                .get("commands")
                .asList(call -> call.get("target").asText() + " " + call.get("outcome").asText()))
        .containsExactly("first succeeded", "second open");
    assertThat(session.get("prompts").asList()).hasSize(1);
    runCli("verify", "--log", "fleet", "--require-profile", "deedbook-policy-enforced-v1")
        .assertExitCode(0);
  }

  @Test
  void aProcessThatHoldsTheLocksBlocksNeitherAHookNorAReader() throws Exception {
    sendCall(createEnvironment("home"), "first").assertExitCode(0);
    Path index =
        DurableFiles.listDirectory(temporaryDirectory.resolve("home/cache/indexes")).getFirst();
    String script =
        "import fcntl, sys\nfiles = [open(name, 'w') for name in sys.argv[1:]]\n"
            + "for file in files: fcntl.lockf(file, fcntl.LOCK_EX)\nprint(flush=True); input()";
    Process lockHolder =
        new ProcessBuilder(
                TestResources.findExecutable("python3"),
                "-c",
                script,
                index + "/lock",
                getWorkingDirectory() + "/.deedbook/lock")
            .start();
    try {
      lockHolder.inputReader().readLine();
      assertThat(sendCall(createEnvironment("home"), "second").assertExitCode(0).stderr())
          .contains("spooled", "lock");
      ProcessResult log = runCli("log").assertExitCode(0);
      assertThat(log.stdout()).contains("first").doesNotContain("second");
      assertThat(log.stderr())
          .containsOnlyOnce("waiting for another process")
          .contains("1 spooled event");
    } finally {
      lockHolder.destroyForcibly().waitFor();
    }
    runCli("append", "ci", "deploy", "staging").assertExitCode(0);
    assertThat(listTargets(".deedbook")).containsExactly("first", "second");
  }
}
