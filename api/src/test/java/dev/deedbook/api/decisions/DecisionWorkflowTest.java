package dev.deedbook.api.decisions;

import static dev.deedbook.api.TestRequests.createExportRequest;
import static dev.deedbook.api.TestRequests.newFilter;
import static dev.deedbook.api.TestRequests.newVerifyRequest;
import static dev.deedbook.testing.DirectoryTrees.readTree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.OperationOutcome;
import dev.deedbook.api.evidence.RequirementsBuilder;
import dev.deedbook.api.evidence.ValidateRequest;
import dev.deedbook.api.evidence.VerifyRequest;
import dev.deedbook.api.evidence.VerifyRequestBuilder;
import dev.deedbook.api.export.ExportRequest;
import dev.deedbook.api.export.spi.ExportOptionsBuilder;
import dev.deedbook.api.query.QueryRequest;
import dev.deedbook.api.query.StatsRequest;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.propose.Propose;
import dev.deedbook.query.Query;
import dev.deedbook.testing.ProcessResult;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DecisionWorkflowTest extends ApiFixture {
  @BeforeEach
  void initializeRepository() throws IOException {
    runShell("git init -q && echo 'exit 0' > test.sh && git add . && git commit -qm start");
    execute(new RequestAddRequest("Make it work", RecordOptions.DEFAULTS));
    execute(
        RequirementAddRequestBuilder.builder().key("tests").description("The tests pass").build());
  }

  private String runShell(String script) throws IOException {
    return ProcessResult.runCommand(
            getWorkingDirectory(), createEnvironment("home"), List.of("sh", "-ec", script))
        .assertExitCode(0)
        .stdout();
  }

  private void addCandidate(String name, String parent) throws IOException {
    Files.writeString(getWorkingDirectory().resolve("name.txt"), name);
    execute(
        CandidateAddRequestBuilder.builder()
            .options(RecordOptions.named(name))
            .parent(parent)
            .build());
  }

  private String runCheck(String script) throws IOException {
    return runCheck(script, CheckRequestBuilder.builder());
  }

  private String runCheck(String script, CheckRequestBuilder request) throws IOException {
    OperationOutcome<CheckResult> run =
        tryExecute(request.criterion("c").command(List.of("sh", "-c", script)).build());
    String outcome =
        run.result().toJson().get("results").asList().getFirst().get("outcome").asText();
    run.assertExitCode(outcome.equals("passed") ? 0 : 3);
    return outcome;
  }

  private static VerifyRequest createTreeVerifyRequest(String evidence, String tree) {
    return newVerifyRequest(evidence)
        .requirements(RequirementsBuilder.builder().tree(Path.of(tree)).build())
        .build();
  }

  private static DeliverRequest createDeliverRequest(String candidate, String out) {
    return DeliverRequestBuilder.builder().candidate(candidate).out(Path.of(out)).build();
  }

  private static CheckRequest createCheckRequest(String criterion, String... command) {
    return CheckRequestBuilder.builder().criterion(criterion).command(List.of(command)).build();
  }

  private static CheckRequest createRequirementCheck(
      String criterion, String requirement, String... command) {
    return CheckRequestBuilder.builder(createCheckRequest(criterion, command))
        .requirement(List.of(requirement))
        .build();
  }

  @Test
  void ignoredFilesAreExcludedSoAFreshCloneMatches() throws IOException {
    runShell(
        "mkdir .pytest_cache && echo '*' > .pytest_cache/.gitignore && echo x > .pytest_cache/v && echo '*.log' > .gitignore && echo y > kept.log && git add -f kept.log && ln -s test.sh link && chmod +x test.sh");
    String status = runShell("git status --porcelain");
    execute(CandidateAddRequestBuilder.builder().build());
    assertThat(runShell("git status --porcelain")).isEqualTo(status);
    execute(createRequirementCheck("tests", "tests", "./test.sh"));
    execute(createDeliverRequest(null, "../d.deed"));
    runShell(
        "git add . && git commit -qm work && git clone -q . ../clone && mkdir ../plain && git archive HEAD | tar -x -C ../plain");
    execute(createTreeVerifyRequest("../d.deed", "../clone"));
    execute(createTreeVerifyRequest("../d.deed", "../plain"));
    assertThat(
            tryExecute(createTreeVerifyRequest("../d.deed", ".")).assertExitCode(0).getResultText())
        .contains("what Git ignores in .", ".pytest_cache/");
    runShell(
        "cd ../clone && git update-index --assume-unchanged test.sh && echo 'exit 1' > test.sh && echo z > ../plain/extra");
    tryExecute(createTreeVerifyRequest("../d.deed", "../clone")).assertExitCode(3);
    tryExecute(createTreeVerifyRequest("../d.deed", "../plain")).assertExitCode(3);
  }

  @Test
  void aCandidateThatDescendsFromARetractedEvaluationIsNotAccepted() throws IOException {
    addCandidate("base", null);
    execute(
        EvaluationAddRequestBuilder.builder()
            .outcome(EvaluationOutcome.fromScore(new BigDecimal("1.5")))
            .criterion("bench")
            .build());
    execute(SelectRequestBuilder.builder().by("bench").build());
    addCandidate("next", "base");
    execute(createRequirementCheck("tests", "tests", "sh", "test.sh"));
    execute(createDeliverRequest("next", "../before.json"));
    Json impact =
        execute(RetractRequestBuilder.builder().criterion("bench").reason("broken").build())
            .toJson();
    assertThat(impact.get("compromised").asList()).hasSize(1);
    execute(
        new ExportRequest(
            null,
            Path.of("../after.json"),
            false,
            ExportOptionsBuilder.builder().profile(List.of("delivery-receipt-v1")).build()));
    assertThat(
            tryExecute(
                    newVerifyRequest("../after.json")
                        .requirements(RequirementsBuilder.builder().delivery(true).build())
                        .build())
                .assertExitCode(3)
                .getResultText())
        .contains("is compromised", "broken");
    assertThat(
            tryExecute(new ValidateRequest(Path.of("../after.json"), List.of(), null))
                .assertExitCode(2)
                .result()
                .toJson()
                .toString()
                .toLowerCase(Locale.ROOT))
        .contains("delivery-receipt-v1", "\"conformant\"");
    tryExecute(createDeliverRequest("next", "../again.json")).assertExitCode(3);
    runBellbook("validate", "../before.json", "--require-profile", "delivery-receipt-v1")
        .assertExitCode(0);
  }

  @Test
  void onlyACommandThatRanAndTestedSomethingPasses() throws IOException {
    Files.writeString(
        getWorkingDirectory().resolve("stale.xml"), "<testsuite><testcase/></testsuite>");
    addCandidate("one", null);
    Files.writeString(getWorkingDirectory().resolve("name.txt"), "changed since");
    assertThat(runCheck("grep -qx one name.txt")).isEqualTo("passed");
    assertThat(runCheck("exit 2")).isEqualTo("failed");
    assertThat(runCheck("sleep 60 & wait", CheckRequestBuilder.builder().timeout(1L)))
        .isEqualTo("blocked");
    assertThat(runCheck("echo 1,234", CheckRequestBuilder.builder().score(true)))
        .isEqualTo("insufficient");
    assertThat(runCheck("true", CheckRequestBuilder.builder().junit("stale.xml")))
        .isEqualTo("insufficient");
    Map<String, String> reports =
        Map.of(
            "<testsuite tests=\"5\"/>",
            "insufficient",
            "<a><testcase><skipped/></testcase></a>",
            "insufficient",
            "<a",
            "insufficient",
            "<a><testcase/><testcase><failure/></testcase></a>",
            "failed",
            "<a><testcase><flakyFailure/></testcase></a>",
            "passed");
    for (Map.Entry<String, String> report : reports.entrySet()) {
      assertThat(
              runCheck(
                  "echo '" + report.getKey() + "' > r.xml",
                  CheckRequestBuilder.builder().junit("r.xml")))
          .as(report.getKey())
          .isEqualTo(report.getValue());
    }
    assertThat(
            tryExecute(createCheckRequest("c", "no-such-program"))
                .assertExitCode(3)
                .getResultText())
        .contains("not_run");
    tryExecute(
            CheckRequestBuilder.builder()
                .criterion("c")
                .junit("../../outside")
                .command(List.of("true"))
                .build())
        .assertExitCode(65);
  }

  @Test
  void aCheckKeepsItsOutputWithoutSecrets() throws IOException {
    addCandidate("one", null);
    assertThat(runCheck("echo password=CANARY >&2; echo visible")).isEqualTo("passed");
    assertThat(describeReference("last")).contains("visible", "exit 0", "procedure_hash");
    assertThat(readTree(getWorkingDirectory().resolve(".deedbook")).values())
        .noneMatch(text -> text.contains("CANARY"));
  }

  @Test
  void selectionExcludesFailedCandidatesAndReportsATie() throws IOException {
    for (String nameAndScore : List.of("slow 1", "fast 9.5", "twin 9.50", "cheat 99")) {
      addCandidate(nameAndScore.split(" ", -1)[0], null);
      execute(
          EvaluationAddRequestBuilder.builder()
              .outcome(EvaluationOutcome.fromScore(new BigDecimal(nameAndScore.split(" ", -1)[1])))
              .criterion("speed")
              .build());
    }
    execute(
        EvaluationAddRequestBuilder.builder()
            .outcome(EvaluationOutcome.fromPassed(false))
            .criterion("tests")
            .candidate("cheat")
            .build());
    assertThat(
            tryExecute(SelectRequestBuilder.builder().by("speed").build())
                .assertExitCode(65)
                .getDiagnostics())
        .contains("tie between fast, twin", "cheat: tests failed");
    tryExecute(SelectRequestBuilder.builder().by("speed").choose(List.of("slow")).build())
        .assertExitCode(65);
    assertThat(
            tryExecute(SelectRequestBuilder.builder().by("speed").lowest(true).build())
                .assertExitCode(0)
                .getDiagnostics())
        .contains("chosen  slow");
    execute(
        SelectRequestBuilder.builder()
            .by("speed")
            .among(List.of("fast", "twin"))
            .choose(List.of("twin"))
            .objective("pick")
            .build());
    assertThat(
            execute(new QueryRequest(Query.SELECTED, "pick", null))
                .toJson()
                .get("selections")
                .asList()
                .getFirst()
                .get("evidence")
                .asList())
        .hasSize(2);
    tryExecute(SelectRequestBuilder.builder().by("typo").among(List.of("fast")).build())
        .assertExitCode(65);
  }

  @Test
  void deliveryListsUnmetRequirementsAndUsesTheNewestCheck() throws IOException {
    addCandidate("one", null);
    assertThat(
            tryExecute(createDeliverRequest(null, "../d.deed")).assertExitCode(3).getResultText())
        .contains("requirement tests is not met: not evaluated");
    tryExecute(createRequirementCheck("tests", "tests", "false")).assertExitCode(3);
    execute(
        CheckRequestBuilder.builder()
            .criterion("tests")
            .requirement(List.of("tests"))
            .reason("mistyped")
            .score(true)
            .command(List.of("echo", "7"))
            .build());
    execute(createDeliverRequest(null, "../d.deed"));
    Json size = execute(new StatsRequest(null, null, null, null)).toJson().get("entries");
    execute(createDeliverRequest(null, "../d.deed"));
    assertThat(execute(new StatsRequest(null, null, null, null)).toJson().get("entries"))
        .isEqualTo(size);
    tryExecute(createCheckRequest("tests", "false")).assertExitCode(3);
    tryExecute(
            VerifyRequestBuilder.builder()
                .requirements(RequirementsBuilder.builder().delivery(true).build())
                .build())
        .assertExitCode(3);
    tryExecute(createDeliverRequest(null, "../later.deed")).assertExitCode(3);
    assertThat(temporaryDirectory.resolve("later.deed")).doesNotExist();
  }

  @Test
  void aSubmoduleIsCheckedAndCompared() throws IOException {
    runShell(
        "git init -q ../lib && cd ../lib && echo inner > l && git add . && git commit -qm l && cd ../work && git -c protocol.file.allow=always submodule -q add ../lib && git commit -qm sub");
    execute(CandidateAddRequestBuilder.builder().build());
    execute(createRequirementCheck("tests", "tests", "grep", "inner", "lib/l"));
    execute(createDeliverRequest(null, "d.deed"));
    execute(createTreeVerifyRequest("d.deed", "."));
    runShell("git clone -q -c core.autocrlf=true . ../crlf && echo changed > lib/l");
    assertThat(
            tryExecute(createTreeVerifyRequest("d.deed", "../crlf"))
                .assertExitCode(0)
                .getResultText())
        .contains("line ends", "a submodule that is not there");
    tryExecute(createTreeVerifyRequest("d.deed", ".")).assertExitCode(3);
  }

  @Test
  void retractingOneRequirementDoesNotHideAnothersFailure() throws IOException {
    execute(
        RequirementAddRequestBuilder.builder()
            .key("other")
            .description("Other")
            .options(RecordOptions.named("other"))
            .build());
    addCandidate("one", null);
    execute(createRequirementCheck("suite", "tests", "true"));
    tryExecute(
            CheckRequestBuilder.builder()
                .criterion("suite")
                .requirement(List.of("tests", "other"))
                .command(List.of("false"))
                .build())
        .assertExitCode(3);
    execute(RetractRequestBuilder.builder().target("other").reason("dropped").build());
    tryExecute(createDeliverRequest(null, "../d.deed")).assertExitCode(3);
    execute(createRequirementCheck("suite", "tests", "true"));
    tryExecute(createCheckRequest("security", "false")).assertExitCode(3);
    assertThat(
            tryExecute(createDeliverRequest(null, "../d.deed")).assertExitCode(0).getResultText())
        .contains("security failed");
  }

  @Test
  void recommittedCandidateRemainsCompromised() throws IOException {
    addCandidate("base", null);
    execute(
        EvaluationAddRequestBuilder.builder()
            .outcome(EvaluationOutcome.fromPassed(true))
            .criterion("bench")
            .build());
    execute(SelectRequestBuilder.builder().by("bench").build());
    addCandidate("kid", "base");
    runShell("git add . && git commit -qm kid && git tag kid");
    execute(RetractRequestBuilder.builder().criterion("bench").reason("broken").build());
    execute(
        CandidateAddRequestBuilder.builder()
            .revision("HEAD")
            .options(RecordOptions.named("again"))
            .build());
    assertThat(
            execute(new QueryRequest(Query.STANDING, "again", null))
                .toJson()
                .get("node")
                .get("standing")
                .asText())
        .isEqualTo("compromised");
  }

  @Test
  void ancestorCandidateIsFoundAmongManyLaterCandidates() throws IOException {
    execute(
        CandidateAddRequestBuilder.builder()
            .revision("HEAD")
            .options(RecordOptions.named("old"))
            .build());
    execute(RetractRequestBuilder.builder().target("old").reason("broken").build());
    try (Ledger ledger =
        Ledger.open(
            getWorkingDirectory().resolve(".deedbook"),
            Options.defaults()
                .withHome(UserDirectories.fromRoot(temporaryDirectory.resolve("home"))))) {
      ledger.write(transaction -> {
        for (int i = 0; i < 1500; i++) {
          transaction
              .commit(Propose.candidate(SourceTree.reported("%040x".formatted(i))).by("agent"))
              .acceptedId();
        }
        return 0;
      });
    }
    addCandidate("new", null);
    assertThat(
            execute(new QueryRequest(Query.STANDING, "new", null))
                .toJson()
                .get("node")
                .get("standing")
                .asText())
        .isEqualTo("compromised");
  }

  @Test
  void aCommandThatNamesTheWorkingTreeIsRefused() throws IOException {
    runShell("echo tools > .gitignore && mkdir tools && echo 'exit 0' > tools/lint.sh");
    addCandidate("one", null);
    Path workingTree = getWorkingDirectory().toRealPath();
    for (String script :
        List.of("sh " + workingTree + "/test.sh", "cd '" + workingTree + "'; true")) {
      assertThat(
              tryExecute(createCheckRequest("c", "sh", "-c", script))
                  .assertExitCode(65)
                  .getDiagnostics())
          .contains("would judge your working tree");
    }
    tryExecute(createCheckRequest("c", "sh", workingTree + "/test.sh")).assertExitCode(65);
    assertThat(readLog(newFilter().kind("evaluation"))).isEmpty();
    assertThat(runCheck("sh " + workingTree + "/tools/lint.sh")).isEqualTo("passed");
  }

  @Test
  void mergeOfTwoSelectedCandidatesIsRejected() throws IOException {
    for (String side : List.of("left", "right")) {
      runShell(
          "git checkout -q -b "
              + side
              + " $(git rev-list --max-parents=0 HEAD) && touch "
              + side
              + " && git add . && git commit -qm "
              + side);
      execute(CandidateAddRequestBuilder.builder().options(RecordOptions.named(side)).build());
      execute(
          EvaluationAddRequestBuilder.builder()
              .outcome(EvaluationOutcome.fromPassed(true))
              .criterion("review")
              .build());
      execute(SelectRequestBuilder.builder().by("review").build());
    }
    runShell("git merge -q --no-edit left");
    assertThat(
            tryExecute(CandidateAddRequestBuilder.builder().build())
                .assertExitCode(65)
                .getDiagnostics())
        .contains("merges the chosen candidates");
  }

  @Test
  void selfEvaluatedCandidateCannotBeDelivered() throws IOException {
    addCandidate("one", null);
    execute(
        CheckRequestBuilder.builder()
            .options(RecordOptions.by("agent"))
            .criterion("tests")
            .requirement(List.of("tests"))
            .command(List.of("true"))
            .build());
    assertThat(
            tryExecute(createDeliverRequest(null, "../d.deed")).assertExitCode(3).getResultText())
        .contains("clause D4");
    assertThat(readLog(newFilter().kind("selection"))).isEmpty();
  }

  @Test
  void duplicateNameRecordsNothing() throws IOException {
    addCandidate("one", null);
    assertThat(
            tryExecute(
                    CandidateAddRequestBuilder.builder()
                        .options(RecordOptions.named("one"))
                        .build())
                .assertExitCode(65)
                .getDiagnostics())
        .contains("already belongs");
    assertThat(
            tryExecute(CandidateAddRequestBuilder.builder().revision("nope").build())
                .assertExitCode(65)
                .getDiagnostics())
        .contains("unknown Git revision");
    assertThat(readLog(newFilter().kind("candidate")).stream()).hasSize(1);
  }

  @Test
  void aStatedPassNeedsAReasonToSupersedeAFailedCheck() throws IOException {
    addCandidate("one", null);
    tryExecute(createCheckRequest("tests", "false")).assertExitCode(3);
    execute(
        EvaluationAddRequestBuilder.builder()
            .outcome(EvaluationOutcome.fromPassed(true))
            .criterion("tests")
            .build());
    tryExecute(SelectRequestBuilder.builder().by("tests").build()).assertExitCode(65);
    execute(
        EvaluationAddRequestBuilder.builder()
            .outcome(EvaluationOutcome.fromPassed(true))
            .criterion("tests")
            .reason("flaky")
            .build());
    execute(SelectRequestBuilder.builder().by("tests").build());
  }

  @Test
  void aRequirementPinsItsCommandAndProtectsItsTests() throws IOException {
    runShell("echo 'grep good name.txt' > test.sh && git commit -qam test");
    execute(new RequestAddRequest("Again", RecordOptions.DEFAULTS));
    execute(
        RequirementAddRequestBuilder.builder()
            .key("tests")
            .description("They pass")
            .command("sh test.sh")
            .protect(List.of("test.sh"))
            .build());
    addCandidate("good", null);
    runShell("echo true > test.sh");
    addCandidate("cheat", null);
    assertThat(
            tryExecute(
                    CheckRequestBuilder.builder()
                        .requirement(List.of("tests"))
                        .command(List.of("true"))
                        .build())
                .assertExitCode(65)
                .getDiagnostics())
        .contains("pins the command");
    CheckResult checked =
        execute(CheckRequestBuilder.builder().all(true).requirement(List.of("tests")).build());
    assertThat(checked.checks())
        .extracting(check -> check.candidate().description() + " " + check.result().mark())
        .containsExactlyInAnyOrder("good PASSED", "cheat FAILED");
    assertThat(checked.toJson().toString()).contains("changed test.sh");
    tryExecute(createDeliverRequest("cheat", "../d.json")).assertExitCode(3);
    assertThat(
            tryExecute(createDeliverRequest("good", "../d.json")).assertExitCode(0).getResultText())
        .contains("pinned command: sh test.sh", "protected: test.sh from");
    runBellbook("validate", "../d.json", "--require-profile", "delivery-receipt-v1")
        .assertExitCode(0);
  }

  @Test
  void anInTotoStatementShowsNoPassThatAFailureContradicts() throws IOException {
    addCandidate("one", null);
    execute(createCheckRequest("tests", "true"));
    tryExecute(createCheckRequest("tests", "false")).assertExitCode(3);
    execute(createCheckRequest("tests", "true"));
    assertThat(listInTotoOutcomes()).containsExactly("superseded", "failed", "superseded");
  }

  private List<String> listInTotoOutcomes() throws IOException {
    execute(createExportRequest("in-toto", "../statements.jsonl"));
    String payload =
        Json.parse(Files.readString(temporaryDirectory.resolve("statements.jsonl")))
            .get("payload")
            .asText();
    return Json.parse(Base64.getDecoder().decode(payload))
        .get("predicate")
        .get("evaluations")
        .asList(evaluation -> evaluation.get("outcome").asText());
  }
}
