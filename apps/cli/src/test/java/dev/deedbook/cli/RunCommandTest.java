package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.testing.ProcessResult;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The prompt, progress and summary that {@code run} prints. */
class RunCommandTest extends CliFixture {
  private static final String PLAN =
      """
      parallel: 1
      tasks:
        a: {run: echo a >> order}
        b: {run: 'echo b >> order; test $DEEDBOOK_ATTEMPT = 2', retries: 1, needs: a}
        c: {run: [sh, -c, echo c >> order], needs: [a, b]}
      """;

  private ProcessResult runPlan(String plan, Object... options) throws IOException {
    writeFile("plan.yaml", plan);
    return runCli(
        Stream.concat(Stream.of("run", "plan.yaml", "--yes"), Stream.of(options)).toArray());
  }

  @Test
  void withoutBashNoTaskIsRecordedAsStarted() throws IOException {
    writeFile("plan.yaml", PLAN);
    assertThat(writeFile("bin/bash", "#!/no/such/program\n").toFile().setExecutable(true)).isTrue();
    Map<String, String> environment = createEnvironment("home");
    environment.put("PATH", getWorkingDirectory().resolve("bin").toString());
    assertThat(
            runCliWithEnvironment(environment, "", "run", "plan.yaml", "--yes")
                .assertExitCode(65)
                .stderr())
        .contains("needs bash")
        .doesNotContain("a: started");
  }

  @Test
  void taskThatReadsTheTerminalIsTerminatedWithAReason() throws IOException {
    assertThat(runPlan("tasks: {a: {run: kill -TTIN $$}}").assertExitCode(1).stderr())
        .contains("tried to use the terminal");
  }

  @Test
  void eachFailureKindIsRecordedAndSkipsDependentTasks() throws IOException {
    ProcessResult failed =
        runPlan(
                """
                tasks:
                  slow: {run: sleep 60, timeout: 1s}
                  wrong: {run: true, check: false}
                  empty: {run: true, produces: nothing.txt}
                  absent: {run: [no-such-program]}
                  after: {run: touch ran, needs: wrong}
                  apart: {run: echo password=hunter2hunter2}
                """,
                "--verbose")
            .assertExitCode(1);
    assertThat(failed.stderr())
        .contains(
            "slow: timed out",
            "wrong: check failed",
            "empty: artifact missing",
            "absent: failed, exit 127",
            "after: skipped")
        .doesNotContain("hunter2");
    assertThat(failed.stdout()).contains("1 succeeded, 4 failed, 1 skipped");
    assertThat(readTree(getWorkingDirectory().resolve(".deedbook")).values())
        .noneMatch(text -> text.contains("hunter2"));
    runCli("replay", "--re-derive").assertExitCode(0);
  }

  @Test
  void approvalMethodIsRecorded() throws IOException {
    writeFile("plan.yaml", PLAN);
    assertThat(runCli("run", "plan.yaml").assertExitCode(65).stderr()).contains("--yes");
    runCliWithInput("n\n", "run", "plan.yaml").assertExitCode(65);
    assertThat(runCli("replay").assertExitCode(0).stdout()).contains("not approved");
    runCli("replay", "--re-derive").assertExitCode(4);
    assertThat(getWorkingDirectory().resolve("order")).doesNotExist();
    assertThat(runCliWithInput("y\n", "run", "plan.yaml").assertExitCode(0).stderr())
        .contains("echo a >> order");
    assertThat(runCli("replay").stdout()).contains("approved by prompt");
    runPlan(PLAN).assertExitCode(0);
    assertThat(runCli("replay").stdout()).contains("approved by flag");
    assertThat(runPlan(PLAN, "--resume").assertExitCode(65).stderr()).contains("has finished");
    assertThat(runPlan(PLAN + "  d: {run: x}", "--resume").assertExitCode(65).stderr())
        .contains("no run of this plan");
  }
}
