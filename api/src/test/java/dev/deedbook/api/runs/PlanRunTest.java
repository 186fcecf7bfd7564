package dev.deedbook.api.runs;

import static dev.deedbook.api.TestRequests.createAppendRequest;
import static dev.deedbook.api.TestRequests.createExportRequest;
import static dev.deedbook.api.TestRequests.createVerifyRequest;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.OperationOutcome;
import dev.deedbook.api.evidence.ReplayRequestBuilder;
import dev.deedbook.api.evidence.ReplayResult;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.schedule.SchedulerVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanRunTest extends ApiFixture {
  private static final String PLAN =
      """
      parallel: 1
      tasks:
        a: {run: echo a >> order}
        b: {run: 'echo b >> order; test $DEEDBOOK_ATTEMPT = 2', retries: 1, needs: a}
        c: {run: [sh, -c, echo c >> order], needs: [a, b]}
      """;

  private OperationOutcome<RunResult> runPlan(String plan) throws IOException {
    writeFile("plan.yaml", plan);
    return tryExecute(new RunRequest(Path.of("plan.yaml"), true, false, false));
  }

  @Test
  void noBreakSpaceIsReported() throws IOException {
    assertThat(runPlan("name:\u00a0x\n" + PLAN).assertExitCode(65).getDiagnostics())
        .contains("line 1", "no-break space");
  }

  @Test
  void runsInOrderWithARetryAndTheSameOutcomesGiveTheSameDigest() throws IOException {
    Json first = runPlan(PLAN).assertExitCode(0).result().toJson();
    assertThat(getWorkingDirectory().resolve("order")).hasContent("a\nb\nb\nc");
    Json second =
        runPlan("\ufeff" + PLAN.replace("\n", "\r\n")).assertExitCode(0).result().toJson();
    assertThat(second.get("digest")).isEqualTo(first.get("digest"));
    assertThat(
            execute(
                    ReplayRequestBuilder.builder()
                        .run(first.get("run").asText())
                        .reDerive(true)
                        .build())
                .toJson()
                .get("digest"))
        .isEqualTo(first.get("digest"));
    assertThat(getWorkingDirectory().resolve("order")).content().hasLineCount(8);
    execute(createExportRequest(null, "receipt.json"));
    runBellbook("validate", "receipt.json").assertExitCode(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a: {run: x, needs: b}~b: {run: x, needs: a}    | line 3: the tasks form a cycle: a needs b needs a
          a: {run: x, needs: a}                          | line 3: the tasks form a cycle: a needs a
          a: {run: x}~b: {run: x, needs: [a, z]}         | line 4: the task b needs "z", which is not
          a:~  run: x~  retrys: 1                        | line 5: the task a has no key "retrys"
          a: {run: x}~a: {run: y}                        | line 4: "a" is already defined on line 3
          a: {run: x, timeout: soon}                     | line 3: `timeout` needs a duration
          a: {run: x, data_class: top-secret}            | line 3: `data_class` must be public
          a: {run: x, data_class: public}                | line 3: the data class public is less strict
          a: {run: x, produces: ../x}                    | line 3: `produces` needs a file inside
          a:~  run: ! test -f x                          | line 4: YAML reads the "!"
          a:~  run: &not ! test -f x                     | line 4: YAML reads the "!"
          a:~  run: [x                                   | invalid YAML
          a:~  run: echo note: x                         | put a command in quotes
          a:~  run: [echo one, echo two]                 | line 4: a list in `run` is one program
          a:~  run: x~  check: [ -f out/x ]              | line 5: a list in `check` is one program
          a: {run: x, check: null}                       | line 3: `check` is empty
          a: {run: x, model: acme/}                      | line 3: `model` needs PROVIDER/MODEL
          a: &a {run: x, <<: *a}                         | line 3: the task a merges itself
          a: {run: x, <<: {retrys: 1}}                   | line 3: the task a has no key "retrys"
          a: {run: x\1y}                                 | line 3: YAML does not allow the character U+0001
          a: {check: x}                                  | line 3: the task a needs a command
          a/b: {run: x}                                  | line 3: a task's id
          """)
  void invalidPlanIsRejectedWithItsLineNumberBeforeAnyTaskStarts(String tasks, String message)
      throws IOException {
    assertThat(
            runPlan("tasks:\n  first: {run: touch ran}\n  " + tasks.replace("~", "\n  "))
                .assertExitCode(65)
                .getDiagnostics())
        .contains(message);
    assertThat(getWorkingDirectory().resolve("ran")).doesNotExist();
    assertThat(getEntriesFile()).doesNotExist();
  }

  @Test
  void anchorsMergesAndEmptyListsFollowYamlSemantics() throws IOException {
    var plan =
        new StringBuilder(
            """
            ---
            name:
            x-base: &base {run: echo base >> order, retries: 1}
            x-other: &other {<<: *base, run: echo other >> order}
            parallel: 1
            tasks:
              first: {<<: [*other, *base], needs: ~}
              own:
                <<: *base
                run: echo own $DEEDBOOK_ATTEMPT >> order; test $DEEDBOOK_ATTEMPT = 2
                needs: first
                produces:
            """);
    for (int i = 0; i < 60; i++) {
      plan.append("  t" + i + ": {<<: *base, run: [true]}\n");
    }
    assertThat(runPlan(plan + "---\n").assertExitCode(0).result().tasks()).hasSize(62);
    assertThat(getWorkingDirectory().resolve("order")).hasContent("other\nown 1\nown 2");
    assertThat(runPlan(PLAN + "---\n" + PLAN).assertExitCode(65).getDiagnostics())
        .contains("line 7: a second YAML document");
  }

  @Test
  void aCommandAndAPlanWithItsAliasesHaveALimit() throws IOException {
    assertThat(
            runPlan("tasks: {a: {run: echo " + "é".repeat(70_000) + "}}")
                .assertExitCode(65)
                .getDiagnostics())
        .contains("line 1: `run` exceeds 127 KiB");
    var plan = new StringBuilder("tasks:\n  a: {run: &long " + "x".repeat(100_000) + "}\n");
    for (int i = 0; i < 100; i++) {
      plan.append("  t" + i + ": {run: *long}\n");
    }
    assertThat(runPlan(plan.toString()).assertExitCode(65).getDiagnostics())
        .contains("with its aliases expanded");
  }

  @Test
  void credentialExpiresWithItsAttempt() throws IOException {
    runPlan("tasks:\n  a:\n    run: echo $DEEDBOOK_HOP > hop").assertExitCode(0);
    Map<String, String> expiredEnvironment = createEnvironment("home");
    expiredEnvironment.put(
        "DEEDBOOK_HOP", Files.readString(getWorkingDirectory().resolve("hop")).strip());
    assertThat(
            tryExecute(
                    createSettings().environment(expiredEnvironment),
                    new RunRequest(Path.of("plan.yaml"), false, false, false))
                .assertExitCode(65)
                .getDiagnostics())
        .contains("not the credential of a running task");
    execute(
        createSettings().environment(expiredEnvironment),
        createAppendRequest("agent", "write", "x"));
    assertThat(readSession("last").get("tool_calls").asLong()).isZero();
  }

  private OperationOutcome<ReplayResult> rederiveForged(UnaryOperator<String> edit)
      throws IOException {
    Path forged = Files.createTempDirectory(temporaryDirectory, "forged");
    LedgerRewriter.rewrite(
        getWorkingDirectory().resolve(".deedbook"),
        forged,
        UserDirectories.fromRoot(temporaryDirectory.resolve("home")),
        edit);
    execute(createVerifyRequest(forged));
    OperationOutcome<ReplayResult> derived =
        tryExecute(ReplayRequestBuilder.builder().input(forged).reDerive(true).build());
    tryExecute(
            createSettings().log(forged.toString()),
            createExportRequest("trace", forged + ".trace"))
        .assertExitCode(derived.getExitCode() == 0 ? 0 : 65);
    return derived;
  }

  @Test
  void sealedRunThatViolatesTheSchedulerRulesDivergesAndIsNotExported() throws IOException {
    runPlan(PLAN).assertExitCode(0);
    rederiveForged(text -> text).assertExitCode(0);
    assertThat(
            rederiveForged(text -> text.replace("\"retries\":[0,1,0]", "\"retries\":[0,0,0]"))
                .assertExitCode(1)
                .getResultText())
        .startsWith("diverged")
        .contains("step=5")
        .contains("the start of \"b\" (attempt 2)");
    assertThat(
            rederiveForged(text ->
                    text.replace("\"depends_on\":[\"a\"]", "\"depends_on\":[]")
                        .replace("\"parallel\":1", "\"parallel\":2"))
                .assertExitCode(1)
                .getResultText())
        .contains("the rules give the start of \"b\"");
    assertThat(
            rederiveForged(text ->
                    text.replaceAll("(steps\\\\\":\\\\\")[0-9a-f]{64}", "$1" + "0".repeat(64)))
                .assertExitCode(1)
                .getResultText())
        .contains("records the digest");
    assertThat(
            rederiveForged(text -> text.replace(SchedulerVersion.IDENTITY.hex(), "1".repeat(64)))
                .assertExitCode(4)
                .getResultText())
        .startsWith("not-attempted")
        .contains("scheduler");
    assertThat(
            rederiveForged(text -> text.contains("steps") ? null : text)
                .assertExitCode(4)
                .getResultText())
        .contains("has not finished");
    assertThat(
            tryExecute(
                    ReplayRequestBuilder.builder().run("run-ffffffffffff").reDerive(true).build())
                .assertExitCode(4)
                .getResultText())
        .startsWith("not-attempted");
  }
}
