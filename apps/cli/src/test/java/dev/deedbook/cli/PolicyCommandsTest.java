package dev.deedbook.cli;

import static dev.deedbook.testing.HookEvents.createEvent;
import static dev.deedbook.testing.HookEvents.createShellCall;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.testing.ProcessResult;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PolicyCommandsTest extends CliFixture {
  private static final String PROFILE = "deedbook-policy-enforced-v1";
  private static final String POLICY =
      """
      @id("shell") permit (principal, action, resource == Tool::"Bash");
      @id("no-rm") forbid (principal, action, resource) when { context.input.command like "rm *" };
      @id("push") @approval permit (principal, action, resource) when { context.input.command like "git push*" };
      """;

  @BeforeEach
  void writePolicy() throws IOException {
    writeFile("policy/a.cedar", POLICY);
  }

  private ProcessResult runHook(String id, String command, String timeout) throws IOException {
    return runCliWithInput(
        createEvent("PreToolUse", createShellCall(id, command)),
        "hook",
        "claude",
        "--policy",
        "policy",
        "--wait",
        timeout);
  }

  private ProcessResult verifyProfile(Object... arguments) throws IOException {
    return runCli(
        Stream.concat(Stream.of("verify", "--require-profile", PROFILE), Stream.of(arguments))
            .toArray());
  }

  private CompletableFuture<ProcessResult> startHeldCall(String id) throws Exception {
    var run = new CompletableFuture<ProcessResult>();
    Thread.ofPlatform()
        .start(() -> {
          try {
            run.complete(runHook(id, "git push", "60"));
          } catch (IOException e) {
            run.completeExceptionally(e);
          }
        });
    while (!run.isDone() && !runCli("approve").stdout().contains("git push")) {
      Thread.sleep(20);
    }
    return run;
  }

  private String getHeldCallId() throws IOException {
    return runCliForJson("approve").asList().getFirst().get("id").asText();
  }

  private void addApprover() throws IOException {
    writeFile("passphrase", "correct horse battery\r\n");
    runCli("approver", "add", "lead", "--policy", "policy", "--passphrase-file", "passphrase")
        .assertExitCode(0);
  }

  @Test
  void decisionsAreEnforcedRecordedAndAcceptedByTheReference() throws Exception {
    addApprover();
    assertThat(runHook("a", "ls", "0")).isEqualTo(new ProcessResult(0, "", ""));
    runCliWithInput(createEvent("PostToolUse", createShellCall("a", "ls")), "hook", "claude")
        .assertExitCode(0);
    assertThat(runHook("b", "rm x", "0").assertExitCode(2).stderr()).contains("no-rm");
    assertThat(runHook("a", "rm x", "0").assertExitCode(2).stderr()).contains("no-rm");
    assertThat(runHook("c", "git push", "0").assertExitCode(2).stderr())
        .contains("Nobody approved");
    CompletableFuture<ProcessResult> first = startHeldCall("d");
    writeFile("wrong", "incorrect horse battery");
    assertThat(
            runCli("approve", getHeldCallId(), "--passphrase-file", "wrong")
                .assertExitCode(65)
                .stderr())
        .contains("passphrase is wrong");
    String approved = getHeldCallId();
    runCli("approve", approved, "--passphrase-file", "passphrase").assertExitCode(0);
    assertThat(first.get()).isEqualTo(new ProcessResult(0, "", ""));
    runCli("approve", approved, "--passphrase-file", "passphrase").assertExitCode(65);
    CompletableFuture<ProcessResult> second = startHeldCall("d");
    runCli("refuse", getHeldCallId(), "--reason", "Not today").assertExitCode(0);
    assertThat(second.get().assertExitCode(2).stderr()).contains("Not today");
    assertThat(verifyProfile().assertExitCode(0).stdout()).contains("6 of 6 decisions");
    assertThat(runCliForJson("show", "last").get("basis").asText()).isEqualTo("under policy");
    runCli("export", "--out", "shared.deed").assertExitCode(0);
    assertThat(verifyProfile("shared.deed").assertExitCode(0).stdout())
        .contains("6 calls whose arguments were withheld");
    runCli("export", "--out", "receipt.json").assertExitCode(0);
    runBellbook("validate", "receipt.json", "--require-profile", "bellbook-core-v1")
        .assertExitCode(0);
  }

  @Test
  void checkEvaluatesAPolicyOnRecordedCalls() throws IOException {
    for (String command : List.of("ls", "rm x", "git push")) {
      runCliWithInput(
              createEvent("PreToolUse", createShellCall(command, command)), "hook", "claude")
          .assertExitCode(0);
    }
    assertThat(runCli("policy", "check", "policy", "--session", "last").stdout())
        .contains("allow 1, hold 1 and deny 1");
  }

  @Test
  void invalidPolicyFailsTheCheckAndDeniesTheCall() throws IOException {
    writeFile("policy/a.cedar", "permit (principal, action, resource");

    runCli("policy", "check", "policy").assertExitCode(65);
    runHook("a", "ls", "0").assertExitCode(2);
    assertThat(runCliForJson("show", "last").get("denied").asLong()).isEqualTo(1);
    verifyProfile().assertExitCode(0);
  }

  @Test
  void unmetProfileExitsWith3() throws IOException {
    runCliWithInput(createEvent("PostToolUse", createShellCall("b", "rm x")), "hook", "claude")
        .assertExitCode(0);

    assertThat(verifyProfile().assertExitCode(3).stdout()).contains("clause P3");
  }
}
