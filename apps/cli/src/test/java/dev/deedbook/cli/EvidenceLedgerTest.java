package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.crypto.Digest;
import dev.deedbook.evidence.EvidenceFile;
import dev.deedbook.evidence.TrailRecord;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.pythonjson.PythonJson;
import dev.deedbook.redact.Redactor;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EvidenceLedgerTest extends CliFixture {
  private static Json getVector(String name) {
    return Json.parse(TestResources.readSharedBytes("vectors/evidence-ledger/" + name));
  }

  private Path copyVector(String name) throws IOException {
    Path file = getWorkingDirectory().resolve("trail.jsonl");
    Files.copy(
        TestResources.getSharedPath("vectors/evidence-ledger/" + name),
        file,
        StandardCopyOption.REPLACE_EXISTING);
    Files.deleteIfExists(getWorkingDirectory().resolve("trail.jsonl.head"));
    if (!name.startsWith("golden")) {
      Files.copy(
          TestResources.getSharedPath("vectors/evidence-ledger/" + name + ".head"),
          getWorkingDirectory().resolve("trail.jsonl.head"));
    }
    return file;
  }

  private static String createToolCall(String tool, Json arguments) {
    return Json.newObject()
            .put("jsonrpc", "2.0")
            .put("id", 1)
            .put("method", "tools/call")
            .put("params", Json.newObject().put("name", tool).put("arguments", arguments))
            .build()
        + "\n";
  }

  private Json callTool(String tool, Json arguments, Object... options) throws IOException {
    return Json.parse(
            runCliWithInput(
                    createToolCall(tool, arguments),
                    Stream.concat(Stream.of("mcp"), Stream.of(options)).toArray())
                .assertExitCode(0)
                .stdout())
        .get("result");
  }

  private static Json parseToolContent(Json result) {
    return Json.parse(result.get("content").asList().getFirst().get("text").asText());
  }

  @Test
  void everyVectorGetsTheExpectedResult() throws IOException {
    JsonObject files = getVector("expected.json").get("files").asObject();
    for (int i = 0; i < files.size(); i++) {
      Path file = copyVector(files.getName(i));
      Json expected = files.getValue(i);
      boolean tampered = expected.get("tampered").asBoolean();
      Json verified = parseToolContent(callTool("verify_ledger", JsonObject.EMPTY, "--path", file));
      if (files.getName(i).contains("tail-dropped")) {
        assertThat(verified.get("summary").asText()).startsWith("TAMPERED: chain broken at seq 6");
      } else {
        assertThat(verified).isEqualTo(expected.get("verify_ledger"));
        assertThat(runCliForJson("--path", file, "stats")).isEqualTo(expected.get("ledger_stats"));
      }
      runCli("verify", file).assertExitCode(tampered ? 1 : 0);
      runCli("--path", file, "verify").assertExitCode(tampered ? 1 : 0);
      runCli("import", file, "--log", "ledger" + i).assertExitCode(tampered ? 1 : 0);
      assertThat(Files.exists(getWorkingDirectory().resolve("ledger" + i + "/ledger.jsonl")))
          .isEqualTo(!tampered);
    }
  }

  @Test
  void writesTheSameBytesAsTheOriginal() throws IOException {
    Path file = getWorkingDirectory().resolve("new.jsonl");
    for (Json step : getVector("mcp-calls.json").get("calls").asList()) {
      if (step.get("tool").asText().equals("append_record")
          && !step.get("result").get("isError").asBoolean()) {
        Json given = step.get("arguments");
        Instant at =
            OffsetDateTime.parse(
                    parseToolContent(step.get("result")).get("receipt").get("timestamp").asText())
                .toInstant();
        new EvidenceFile(file, new Redactor(List.of()), Clock.fixed(at, ZoneOffset.UTC))
            .append(
                given.get("actor").asText(),
                given.get("action").asText(),
                given.get("target").asText(),
                given.get("details").isNull() ? JsonObject.EMPTY : given.get("details"));
      }
    }
    assertThat(file)
        .hasSameBinaryContentAs(
            TestResources.getSharedPath("vectors/evidence-ledger/varied.ledger.jsonl"));
    assertThat(getWorkingDirectory().resolve("new.jsonl.head"))
        .hasSameBinaryContentAs(
            TestResources.getSharedPath("vectors/evidence-ledger/varied.ledger.jsonl.head"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void readsAsTheOriginalDoes(boolean imported) throws IOException {
    Path file = copyVector("varied.ledger.jsonl");
    Object[] locationOptions = imported ? new Object[0] : new Object[] {"--path", file};
    assertThat(runCliForJson("import", file).get("records").asLong()).isEqualTo(8);
    assertThat(runCliForJson("import", file).get("added").asLong()).isZero();
    List<Json> steps = getVector("mcp-calls.json").get("calls").asList();
    for (Json step : steps.subList(10, steps.size())) {
      Json result = callTool(step.get("tool").asText(), step.get("arguments"), locationOptions);
      String since = String.valueOf(step.get("arguments").get("since").asTextOrNull());
      if (step.get("result").get("isError").asBoolean()
          || since.equals("yesterday")
          || step.get("tool").asText().equals("delete_record")) {
        assertThat(result.get("isError")).isEqualTo(Json.TRUE);
      } else if (since.endsWith("Z")) {
        assertThat(parseToolContent(result).get("count").asLong()).isEqualTo(6);
      } else if (imported) {
        assertThat(removeHashes(parseToolContent(result)))
            .isEqualTo(removeHashes(parseToolContent(step.get("result"))));
      } else {
        assertThat(parseToolContent(result)).isEqualTo(parseToolContent(step.get("result")));
      }
    }
  }

  private static String removeHashes(Json answer) {
    return PythonJson.write(answer, new JsonWriter()).toString().replaceAll("[0-9a-f]{64}", "");
  }

  @Test
  void listsTheSameArguments() throws IOException {
    List<Json> actualValue =
        Json.parse(runCliWithInput("{\"id\":1,\"method\":\"tools/list\"}", "mcp").stdout())
            .get("result")
            .get("tools")
            .asList();
    List<Json> referenceValue = getVector("mcp-tools-list.json").get("tools").asList();
    for (int i = 0; i < referenceValue.size(); i++) {
      assertThat(describeSchema(actualValue.get(i)))
          .isEqualTo(describeSchema(referenceValue.get(i)));
    }
    assertThat(actualValue.toString())
        .doesNotContain("\"path\"")
        .contains("session_summary", "candidate_standing");
  }

  private static String describeSchema(Json tool) {
    return tool.get("name")
        + tool.get("inputSchema").toString().replaceAll(",\"description\":\"[^\"]*\"", "");
  }

  @Test
  void aMissingLedgerIsNotIntact() throws IOException {
    assertThat(
            parseToolContent(callTool("verify_ledger", JsonObject.EMPTY, "--path", "none"))
                .get("ok"))
        .isEqualTo(Json.FALSE);
    assertThat(parseToolContent(callTool("ledger_stats", JsonObject.EMPTY)).get("integrity_ok"))
        .isEqualTo(Json.FALSE);
    runCli("--path", "none", "verify").assertExitCode(66);
    assertThat(readTree(getWorkingDirectory())).isEmpty();
  }

  @Test
  void answersAndRecordsEachOfTwoHundredPipelinedCalls() throws IOException {
    String append =
        createToolCall(
            "append_record",
            Json.parse("{\"actor\":\"a\",\"action\":\"deploy\",\"target\":\"t\"}"));
    List<Json> answers =
        runCliWithInput(
                append.repeat(200)
                    + "not JSON\n"
                    + createToolCall("verify_ledger", JsonObject.EMPTY),
                "mcp")
            .stdout()
            .lines()
            .map(Json::parse)
            .toList();
    assertThat(answers).hasSize(202);
    assertThat(parseToolContent(answers.get(199).get("result")).get("receipt").get("prev_hash"))
        .isEqualTo(
            parseToolContent(answers.get(198).get("result")).get("receipt").get("record_hash"));
    assertThat(answers.get(200).get("error").get("code").asLong()).isEqualTo(-32700);
    assertThat(parseToolContent(answers.get(201).get("result")).get("records_checked").asLong())
        .isEqualTo(200);
    Files.writeString(
        getEntriesFile(), Files.readString(getEntriesFile()).replaceFirst("\"t\"", "\"u\""));
    assertThat(
            parseToolContent(callTool("ledger_stats", JsonObject.EMPTY))
                .get("integrity_note")
                .asText())
        .startsWith("TAMPERED");
  }

  @Test
  void neverAppendsToATruncatedFile() throws IOException {
    copyVector("tampered/tail-dropped.ledger.jsonl");
    byte[] before = Files.readAllBytes(getWorkingDirectory().resolve("trail.jsonl"));
    runCli("--path", "trail.jsonl", "append", "a", "b", "c").assertExitCode(1);
    assertThat(getWorkingDirectory().resolve("trail.jsonl")).hasBinaryContent(before);
  }

  @Test
  void quarantinesAPartialLineAndAddsAMissingNewline() throws IOException {
    Path file = copyVector("varied.ledger.jsonl");
    Files.writeString(file, "{\"action\":\"dep", StandardOpenOption.APPEND);
    runCli("verify", file).assertExitCode(4);
    runCli("--path", file, "append", "a", "b", "Bearer ghp_" + "a".repeat(36)).assertExitCode(0);
    Files.writeString(file, "\ufeff" + Files.readString(file).strip().replace("\n", "\r\n"));
    runCli("--path", file, "append", "a", "b", "c").assertExitCode(0);
    assertThat(runCli("--path", file, "verify").assertExitCode(0).stdout())
        .startsWith("INTACT: 10 records");
    assertThat(readTree(getWorkingDirectory()).values())
        .contains("{\"action\":\"dep")
        .noneMatch(text -> text.contains("ghp_"));
  }

  @Test
  void aMemberThatNoHashCoversIsTampering() throws IOException {
    Path file = copyVector("golden.ledger.jsonl");
    Files.writeString(
        file, Files.readString(file).replaceFirst("\"seq\":0", "\"seq\":0,\"approved_by\":\"x\""));
    assertThat(runCli("verify", file).assertExitCode(1).stdout()).contains("approved_by");
  }

  @Test
  void concurrentWritersAreSerialized() throws IOException {
    Map<String, String> environment = createEnvironment("home");
    environment.put("EVIDENCE_LEDGER_PATH", "deep/trail.jsonl");
    try (ExecutorService threads = Executors.newFixedThreadPool(4)) {
      for (int i = 0; i < 40; i++) {
        var _ =
            threads.submit(
                () -> runCliWithEnvironment(environment, "", "append", "a", "deploy", "t"));
      }
    }
    assertThat(runCliWithEnvironment(environment, "", "query", "--action", "deploy").stdout())
        .endsWith("40 record(s)\n");
    runCliWithEnvironment(environment, "", "verify").assertExitCode(0);
  }

  @Test
  void countsByConcernUnderTheUsersMapping() throws IOException {
    for (String action : List.of("rollback", "config-change", "refund", "sing")) {
      runCli("append", "a", action, "t").assertExitCode(0);
    }
    writeFile("more.json", "{\"refund\":\"payments\"}");
    assertThat(runCliForJson("stats", "--by", "concern", "--concerns", "more.json").get("concerns"))
        .isEqualTo(Json.parse("{\"change_management\":2,\"general\":1,\"payments\":1}"));
  }

  @Test
  void outOfRangeTimestampFailsTheImportBeforeAnyWrite() throws IOException {
    var lines = new StringBuilder();
    String previous = Digest.ZERO.hex();
    for (int seq = 0; seq < 2100; seq++) {
      String time = (seq == 2099 ? "+12027" : "2027") + "-01-01T00:00:00+00:00";
      TrailRecord record =
          new TrailRecord(seq, time, "ci", "deploy", "api", JsonObject.EMPTY, previous, "")
              .withComputedHash();
      lines.append(record.toJson()).append('\n');
      previous = record.recordHash();
    }
    assertThat(
            runCli("import", writeFile("trail.jsonl", lines.toString()))
                .assertExitCode(65)
                .stderr())
        .contains("seq 2099");
    assertThat(getEntriesFile()).doesNotExist();
  }
}
