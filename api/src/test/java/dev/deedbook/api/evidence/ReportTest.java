package dev.deedbook.api.evidence;

import static dev.deedbook.api.TestRequests.createAppendRequest;
import static dev.deedbook.api.TestRequests.createExportRequest;
import static dev.deedbook.api.TestRequests.createHookRequest;
import static dev.deedbook.api.TestRequests.createImportRequest;
import static dev.deedbook.api.TestRequests.createVerifyRequest;
import static dev.deedbook.api.TestRequests.toPath;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.capture.AppendRequest;
import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.api.decisions.CandidateAddRequestBuilder;
import dev.deedbook.api.decisions.CheckRequestBuilder;
import dev.deedbook.api.decisions.DeliverRequestBuilder;
import dev.deedbook.api.decisions.RecordOptions;
import dev.deedbook.api.decisions.RequestAddRequest;
import dev.deedbook.api.decisions.RequirementAddRequestBuilder;
import dev.deedbook.api.decisions.RetractRequestBuilder;
import dev.deedbook.api.decisions.SelectRequestBuilder;
import dev.deedbook.api.export.ExportRequest;
import dev.deedbook.api.export.spi.ExportOptionsBuilder;
import dev.deedbook.api.runs.RunRequest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.testing.ProcessResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The content of a report. Its behaviour in a browser is tested in tests/e2e/test_report.py. */
class ReportTest extends ApiFixture {
  private static final String DATA_START_TAG = "<script type=\"application/json\" id=\"data\">";

  private String createReport(Object input, boolean withContent) throws IOException {
    execute(
        ReportRequestBuilder.builder()
            .input(input == null ? null : toPath(input))
            .out(Path.of("r.html"))
            .withContent(withContent)
            .build());
    return Files.readString(getWorkingDirectory().resolve("r.html"));
  }

  private static Json extractData(String page) {
    int start = page.indexOf(DATA_START_TAG) + DATA_START_TAG.length();
    return Json.parse(page.substring(start, page.indexOf("</script>", start)));
  }

  private void initializeRepository() throws IOException {
    ProcessResult.runCommand(
            getWorkingDirectory(), createEnvironment("home"), List.of("git", "init", "-q"))
        .assertExitCode(0);
    writeFile(".gitignore", "*.html\n*.deed\n*.json\n");
  }

  @Test
  void includesContentOnlyOnRequest() throws IOException {
    initializeRepository();
    execute(createImportRequest(EXAMPLE_TRANSCRIPT));
    execute(
        new AppendRequest(
            "ci", "deploy", "canary-target", "{\"a\":\"canary-details\"}", false, null, null));
    execute(new RequestAddRequest("canary-request", RecordOptions.DEFAULTS));
    execute(
        CandidateAddRequestBuilder.builder()
            .options(RecordOptions.named("one"))
            .note("canary-note")
            .build());
    execute(
        CheckRequestBuilder.builder()
            .all(true)
            .criterion("tests")
            .command(List.of("echo", "canary-check"))
            .build());
    execute(SelectRequestBuilder.builder().by("tests").build());
    writeFile("plan.yaml", "tasks: {a: {run: touch canary-file, produces: canary-file}}");
    execute(new RunRequest(Path.of("plan.yaml"), true, false, false));
    execute(
        new ExportRequest(
            null,
            Path.of("all.deed"),
            false,
            ExportOptionsBuilder.builder().withContent(true).build()));
    execute(createExportRequest(null, "receipt.json"));
    List<String> canaries =
        List.of(
            "a cent short",
            "pytest -q",
            "price.py",
            "1798",
            "nearest cent",
            "canary-target",
            "canary-details",
            "canary-request",
            "canary-note",
            "canary-check",
            "canary-file");

    assertThat(createReport("all.deed", true)).contains(canaries);
    for (Object source :
        List.of(getWorkingDirectory().resolve(".deedbook"), "all.deed", "receipt.json")) {
      assertThat(createReport(source, false))
          .doesNotContain(canaries)
          .doesNotContain("canary", "/home/dev", temporaryDirectory.toString())
          .contains("Bash");
    }
  }

  @Test
  void listsTheDeliveryProblemsOfEachRequest() throws IOException {
    initializeRepository();
    for (String name : List.of("first", "second")) {
      execute(new RequestAddRequest(name, RecordOptions.DEFAULTS));
      execute(RequirementAddRequestBuilder.builder().key("tests").description("They pass").build());
      execute(
          CandidateAddRequestBuilder.builder()
              .options(RecordOptions.named(name))
              .root(true)
              .build());
      execute(
          CheckRequestBuilder.builder()
              .criterion(name)
              .requirement(List.of("tests"))
              .command(List.of("true"))
              .build());
      execute(DeliverRequestBuilder.builder().candidate(name).out(toPath(name + ".deed")).build());
    }
    execute(RetractRequestBuilder.builder().criterion("first").reason("flaky").build());
    List<String> problems =
        extractData(createReport(null, false))
            .get("requests")
            .asList(request -> request.get("delivery").get("problems").toString());
    assertThat(problems.getFirst()).contains("tests is not met", "clause D7");
    assertThat(problems.getLast()).isEqualTo("[]");
  }

  @Test
  void namesTheFilesOfAPatch() throws IOException {
    execute(
        createHookRequest(
            "codex",
            """
            {"hook_event_name":"PreToolUse","session_id":"s","tool_name":"apply_patch",
             "tool_input":{"command":"*** Add File: a.txt\\n+a\\n*** Delete File: b.txt\\n"}}
            """,
            PolicyOptions.NONE));
    assertThat(extractData(createReport(null, true)).get("items").get("words").asList(Json::asText))
        .contains("a.txt\0b.txt");
    assertThat(createReport(null, false)).doesNotContain("a.txt");
  }

  @Test
  void truncatesLongContentWithAMarker() throws IOException {
    execute(createAppendRequest("ci", "deploy", "x" + "😀".repeat(5000)));
    assertThat(createReport(null, true))
        .contains("😀… [truncated]")
        .doesNotContain("😀".repeat(2001));
  }

  @Test
  void includesOnlyTheFaultOfInvalidEvidence() throws IOException {
    execute(createImportRequest(EXAMPLE_TRANSCRIPT));
    Files.writeString(
        getEntriesFile(),
        Files.readString(getEntriesFile())
            .replace("toolu_05", "toolu_06")
            .replace("09:31:24", "09:31:25"));
    assertThat(
            tryExecute(
                    ReportRequestBuilder.builder().out(Path.of("r.html")).withContent(true).build())
                .assertExitCode(1)
                .getResultText())
        .startsWith("Invalid: entry ");
    String page = Files.readString(getWorkingDirectory().resolve("r.html"));
    assertThat(extractData(page).asObject().withoutMember("source").withoutMember("verdict"))
        .isEqualTo(JsonObject.EMPTY);
    assertThat(page).doesNotContain("pytest", "7c1e4a52");
  }

  @Test
  void neverOverwritesTheEvidence() throws IOException {
    execute(createImportRequest(EXAMPLE_TRANSCRIPT));
    execute(createExportRequest(null, "all.deed"));
    for (String out : List.of("./all.deed", ".deedbook/ledger.jsonl")) {
      assertThat(
              tryExecute(
                      ReportRequestBuilder.builder()
                          .input(Path.of("all.deed"))
                          .out(toPath(out))
                          .build())
                  .getDiagnostics())
          .contains("cannot write");
    }
    execute(createVerifyRequest("all.deed"));
    execute(VerifyRequest.ofLedger());
  }

  @Test
  void writesNoPageWithoutEvidence() throws IOException {
    tryExecute(ReportRequestBuilder.builder().out(Path.of("r.html")).build())
        .assertExitCode(ExitCodes.NO_INPUT);
    tryExecute(
            ReportRequestBuilder.builder()
                .input(Path.of("absent.deed"))
                .out(Path.of("r.html"))
                .build())
        .assertExitCode(ExitCodes.NO_INPUT);
    assertThat(getWorkingDirectory().resolve("r.html")).doesNotExist();
  }

  @Test
  void givesEachSessionTheTestStateThatShowDoes() throws IOException {
    execute(createImportRequest(EXAMPLE_TRANSCRIPT));
    for (String session : List.of("failing", "passing", "open")) {
      for (String event :
          session.equals("open") ? List.of("PreToolUse") : List.of("PreToolUse", "PostToolUse")) {
        execute(
            createHookRequest(
                "claude",
                """
                {"hook_event_name":"%s","session_id":"%s","tool_use_id":"%s","tool_name":"Bash",
                 "tool_input":{"command":"pytest -q | tail -1"},"tool_response":{"stdout":"%s in 0.1s"}}
                """
                    .formatted(
                        event,
                        session,
                        session,
                        session.equals("failing") ? "1 failed, 2 passed" : "3 passed"),
                PolicyOptions.NONE));
      }
    }
    var outcomes = new HashSet<String>();
    for (Json tests : extractData(createReport(null, false)).get("tests").asList()) {
      assertThat(tests.get("outcome"))
          .isEqualTo(readSession(tests.get("session").asText()).get("tests").get("outcome"));
      outcomes.add(tests.get("outcome").asText());
    }
    assertThat(outcomes).containsExactlyInAnyOrder("failed", "passed", "unknown");
  }
}
