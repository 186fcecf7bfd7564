package dev.deedbook.api.imports;

import static dev.deedbook.api.TestRequests.createExportRequest;
import static dev.deedbook.api.TestRequests.createImportRequest;
import static dev.deedbook.api.TestRequests.newFilter;
import static dev.deedbook.testing.DirectoryTrees.readTree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.deedbook.agent.TranscriptReader;
import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.OperationOutcome;
import dev.deedbook.api.capture.AppendRequest;
import dev.deedbook.api.evidence.VerifyRequest;
import dev.deedbook.api.query.StatsRequest;
import dev.deedbook.json.Json;
import dev.deedbook.testing.TestResources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TranscriptImportTest extends ApiFixture {
  private static String createClaudeLine(String type, String uuid, String content) {
    return "{\"type\":\""
        + type
        + "\",\"sessionId\":\"s1\",\"uuid\":\""
        + uuid
        + "\",\"message\":{\"content\":"
        + content
        + "}}\n";
  }

  private static String createToolCall(String id, String tool, String input) {
    return createClaudeLine(
        "assistant",
        "a" + id,
        "[{\"type\":\"tool_use\",\"id\":\""
            + id
            + "\",\"name\":\""
            + tool
            + "\",\"input\":"
            + input
            + "}]");
  }

  private static String createToolResult(String id, String output, boolean failed) {
    return createClaudeLine(
        "user",
        "r" + id,
        "[{\"type\":\"tool_result\",\"tool_use_id\":\""
            + id
            + "\",\"is_error\":"
            + failed
            + ",\"content\":"
            + Json.of(output)
            + "}]");
  }

  private Json importText(String transcript) throws IOException {
    return execute(
            createImportRequest(
                Files.writeString(temporaryDirectory.resolve("transcript.jsonl"), transcript)))
        .toJson();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "claude-small",
        "claude-medium",
        "claude-large",
        "codex-tool-call-no-id",
        "codex-flat-lines"
      })
  void aRealSessionGivesItsCountsAndAReceiptThatBellbookAccepts(String sample) throws IOException {
    Path file = TestResources.getSharedPath("samples/transcripts/" + sample + ".jsonl");
    Json expected =
        Json.parse(TestResources.readSharedBytes("samples/transcripts/expected.json"))
            .get("files")
            .get(sample + ".jsonl");
    // The sample's rule takes the prompt that Claude Code makes of an accepted plan as the user's.
    Map<String, Integer> adjustments =
        sample.equals("claude-large") ? Map.of("user_prompts", -1) : Map.of();
    Function<String, Json> expectedTotal =
        name ->
            Json.of(
                Stream.of(expected, expected.get("sub_agent"))
                        .map(counts -> counts.get(name))
                        .filter(count -> !count.isNull())
                        .mapToLong(Json::asLong)
                        .sum()
                    + adjustments.getOrDefault(name, 0));
    for (Json counts :
        List.of(
            execute(createImportRequest(file)).toJson(),
            execute(createImportRequest(file)).toJson(),
            readSession("last"))) {
      assertThat(counts.get("tool_calls")).isEqualTo(expectedTotal.apply("tool_calls"));
      assertThat(counts.get("failed")).isEqualTo(expectedTotal.apply("failed_results"));
      assertThat(counts.get("denied")).isEqualTo(expectedTotal.apply("user_denials"));
      assertThat(counts.get("unanswered")).isEqualTo(expectedTotal.apply("unanswered_calls"));
    }
    Json repeatedImport = execute(createImportRequest(file)).toJson();
    assertThat(repeatedImport.get("added")).isEqualTo(Json.of(0));
    assertThat(repeatedImport.get("prompts")).isEqualTo(expectedTotal.apply("user_prompts"));
    assertThat(repeatedImport.get("orphan_results"))
        .isEqualTo(expectedTotal.apply("orphan_results"));
    assertThat(tryExecute(VerifyRequest.ofLedger()).assertExitCode(0).getResultText())
        .startsWith("Clean");
    assertThat(
            execute(new StatsRequest(null, null, null, null))
                .toJson()
                .get("outcomes")
                .get("rejected"))
        .isEqualTo(Json.of(0));
    execute(createExportRequest(null, "receipt.json"));
    assertThat(
            runBellbook("validate", "receipt.json", "--require-profile", "bellbook-core-v1")
                .assertExitCode(0)
                .stdout())
        .contains("CLEAN");
  }

  @ParameterizedTest
  @ValueSource(strings = {"claude-medium", "codex-event-types"})
  void incrementalImportEqualsASingleImport(String sample) throws IOException {
    byte[] transcript = TestResources.readSharedBytes("samples/transcripts/" + sample + ".jsonl");
    Path file = temporaryDirectory.resolve("growing.jsonl");
    for (int part = 1; part <= 7; part++) {
      execute(
          createImportRequest(
              Files.write(file, Arrays.copyOf(transcript, transcript.length * part / 7))));
    }
    execute(createSettings().log("once"), createImportRequest(file));
    assertThat(listRecords(".deedbook")).isNotEmpty().isEqualTo(listRecords("once"));
  }

  private List<String> listRecords(String ledger) throws IOException {
    return readLog(createSettings().log(ledger), newFilter()).stream()
        .filter(entry -> entry.get("kind").asText().matches("request|response|action"))
        .map(entry -> entry.get("actor") + " " + entry.get("summary") + entry.get("outcome"))
        .toList();
  }

  @Test
  void malformedLinesAreReportedAndSkipped() throws IOException {
    Files.writeString(
        temporaryDirectory.resolve("t.jsonl"),
        createToolCall("1", "Read", "{}")
            + "{\"type\":\"us{\"type\"\n\0\0\0"
            + createToolResult("1", "ok", false)
            + "x".repeat(TranscriptReader.LINE_BYTES_MAX + 5)
            + "\n"
            + createToolCall("2", "Read", "{}"));
    OperationOutcome<ImportResult> run =
        tryExecute(createImportRequest(temporaryDirectory.resolve("t.jsonl")));
    run.assertExitCode(0);
    assertThat(run.getDiagnostics())
        .contains("skipped line 2", "skipped line 4: the line is longer than");
    assertThat(run.result().toJson().toString())
        .contains("\"tool_calls\":2,", "\"unanswered\":1,", "\"damaged_lines\":2,");
  }

  private static String createPromptAt(String uuid, String timestamp) {
    return "{\"timestamp\":"
        + timestamp.replace('\'', '"')
        + ","
        + createClaudeLine("user", uuid, "\"go\"").substring(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'2026-05-01T10:30:00Z'",
        "'2026-05-01t10:30z'",
        "'2026-05-01 12:30:00.000000+02:00'",
        "'2026-05-01 05:30:00,000 -0500'",
        "'2026-05-01 10:30:00 UTC'",
        "1777631400",
        "1777631400.0001",
        "'1777631400000'"
      })
  void everyUnambiguousTimestampFormatIsParsed(String timestamp) throws IOException {
    importText(createPromptAt("p", timestamp));
    assertThat(readLog(newFilter().kind("request")).getLast().get("at").asText())
        .isEqualTo("2026-05-01T10:30:00.000Z");
  }

  @Test
  void invalidTimestampIsReported() throws IOException {
    String transcript =
        createPromptAt("a", "null")
            + createPromptAt("b", "'2026-05-01 10:30:00'")
            + createPromptAt("c", "'2026-13-01T10:30:00Z'")
            + createPromptAt("d", "{}");
    assertThat(
            tryExecute(createImportRequest(writeFile("t.jsonl", transcript)))
                .assertExitCode(0)
                .getDiagnostics())
        .contains("t.jsonl, line 2", "2026-05-01 10:30:00", "3 such lines");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cut.jsonl.gz", "cut.jsonl.zst"})
  void truncatedCompressedFileIsReportedAndTheNextIsImported(String name) throws IOException {
    byte[] text =
        IntStream.range(0, 9000)
            .mapToObj(i -> createToolCall("" + i, "Read", "{}"))
            .collect(Collectors.joining())
            .getBytes(UTF_8);
    var gzip = new ByteArrayOutputStream();
    try (var out = new java.util.zip.GZIPOutputStream(gzip)) {
      out.write(text);
    }
    byte[] compressed = name.endsWith(".gz") ? gzip.toByteArray() : Zstd.compress(text);
    Files.write(
        getWorkingDirectory().resolve(name), Arrays.copyOf(compressed, compressed.length / 2));
    OperationOutcome<ImportResult> run =
        tryExecute(createImportRequest(name, EXAMPLE_TRANSCRIPT)).assertExitCode(66);
    assertThat(run.getDiagnostics()).contains(name + ": the file is truncated");
    assertThat(run.result().addedCount()).isPositive();
  }

  @Test
  void unrecognizedFileCreatesNoLedger() throws IOException {
    assertThat(
            tryExecute(
                    createImportRequest(
                        Files.writeString(temporaryDirectory.resolve("t.jsonl"), "{\"a\":1}\n")))
                .assertExitCode(65)
                .getDiagnostics())
        .contains("no Claude Code or Codex session");
    tryExecute(createImportRequest("absent.jsonl")).assertExitCode(66);
    assertThat(getWorkingDirectory()).isEmptyDirectory();
  }

  @Test
  void directoryImportAddsSubAgentsToTheirSessionOnce() throws IOException {
    Path project =
        Files.createDirectories(temporaryDirectory.resolve("projects/s1/subagents"))
            .getParent()
            .getParent();
    String subAgentCall =
        createToolCall("2", "Grep", "{}")
            .replace(
                "{\"type\":\"assistant\"",
                "{\"isSidechain\":true,\"agentId\":\"a1\",\"type\":\"assistant\"");
    String relayed =
        "{\"type\":\"progress\",\"sessionId\":\"s1\",\"data\":{\"type\":\"agent_progress\",\"agentId\":\"a1\",\"message\":"
            + createToolCall("2", "Grep", "{}").strip()
            + "}}\n";
    Files.writeString(
        project.resolve("s1.jsonl"),
        createClaudeLine("user", "p", "\"go\"") + createToolCall("1", "Task", "{}") + relayed);
    Files.write(
        project.resolve("s1/subagents/agent-a1.jsonl.zst"),
        Zstd.compress((subAgentCall + subAgentCall.replace("\"2\"", "\"3\"")).getBytes(UTF_8)));
    assertThat(execute(createImportRequest(project)).toJson().toString())
        .contains("\"transcripts\":2,\"sessions\":[\"s1\"],\"prompts\":1,\"tool_calls\":3,");
    assertThat(
            readLog(newFilter().kind("request")).stream().map(entry -> entry.get("actor").asText()))
        .containsExactly("imported:user", "deedbook:delegate");
  }

  @Test
  void transcriptsWithoutIdsAreNotMerged() throws IOException {
    String start = "{\"record_type\":\"state\"}\n{\"role\":\"user\",\"message\":\"hello\"}\n";
    importText(start + "{\"type\":\"function_call\",\"name\":\"a\",\"arguments\":{}}\n");
    assertThat(
            importText(start + "{\"type\":\"function_call\",\"name\":\"b\",\"arguments\":{}}\n")
                .get("added")
                .asLong())
        .isPositive();
  }

  @Test
  void codexCommandsFailByTheirExitCode() throws IOException {
    String item = "{\"type\":\"response_item\",\"payload\":{\"call_id\":\"c\",";
    importText(
        item
            + "\"type\":\"function_call\",\"name\":\"shell\",\"arguments\":"
            + Json.of("{\"command\":[\"bash\",\"-lc\",\"pytest\"]}")
            + "}}\n"
            + item
            + "\"type\":\"function_call_output\",\"output\":\"Exit code: 2\\nWall time: 1s\"}}\n");
    assertThat(describeReference("last")).contains("1 failed", "failed: pytest");
  }

  @Test
  void aSecretReachesNoFileExportOrLogLine() throws IOException {
    String headers = "{\"headers\":{\"Authorization\":\"Bearer FAKE-CANARY\"}}";
    Files.createDirectories(temporaryDirectory.resolve("home"));
    Files.writeString(temporaryDirectory.resolve("home/redact"), "\ufeff# ours\r\nACME-\\w+\r\n");
    importText(
        createClaudeLine("user", "p", "\"ACME-CANARY\"")
            + createToolCall("1", "Fetch", headers)
            + createToolResult("1", "request failed: " + headers, true));
    execute(new AppendRequest("ci", "call", "https://me:CANARY@host", headers, false, null, null));
    execute(createExportRequest(null, "receipt.json"));
    Files.delete(temporaryDirectory.resolve("transcript.jsonl"));
    assertThat(readTree(temporaryDirectory).values())
        .noneMatch(text -> text.contains("CANARY") || text.contains("67,65,78,65,82,89"));
    assertThat(readLog(newFilter()) + describeReference("last"))
        .contains("[REDACTED]")
        .doesNotContain("CANARY");
  }

  @Test
  void aPipedTestRunThatPrintsFailIsNeverAPass() throws IOException {
    importText(
        createToolCall("1", "Edit", "{\"file_path\":\"a.go\"}")
            + createToolResult("1", "ok", false)
            + createToolCall("2", "Bash", "{\"command\":\"go test ./... | tail\"}")
            + createToolResult("2", "FAIL\tshop\t0.1s", false));
    assertThat(readSession("last").get("tests").get("outcome").asText()).isEqualTo("failed");
  }

  @Test
  void testOutcomeIsUnknownAfterALaterEdit() throws IOException {
    importText(
        createToolCall("1", "Bash", "{\"command\":\"pytest\"}")
            + createToolResult("1", "3 passed", false)
            + createToolCall("2", "Edit", "{\"file_path\":\"a.py\"}")
            + createToolResult("2", "ok", false));
    assertThat(readSession("last").get("tests").toString())
        .contains("\"ran_after_last_edit\":false,\"outcome\":\"unknown\"");
  }
}
