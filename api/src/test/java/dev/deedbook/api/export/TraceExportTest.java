package dev.deedbook.api.export;

import static dev.deedbook.api.TestRequests.ANY_SIGNER;
import static dev.deedbook.api.TestRequests.POLICY;
import static dev.deedbook.api.TestRequests.compareAgainst;
import static dev.deedbook.api.TestRequests.createAppendRequest;
import static dev.deedbook.api.TestRequests.createExportRequest;
import static dev.deedbook.api.TestRequests.createHookRequest;
import static dev.deedbook.api.TestRequests.createImportRequest;
import static dev.deedbook.api.TestRequests.createVerifyRequest;
import static dev.deedbook.api.TestRequests.newFilter;
import static dev.deedbook.api.TestRequests.newVerifyRequest;
import static dev.deedbook.testing.DirectoryTrees.readTree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.activity.DataClass;
import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.OperationOutcome;
import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.api.decisions.RetractRequestBuilder;
import dev.deedbook.api.evidence.VerifyResult;
import dev.deedbook.api.export.spi.ExportOptionsBuilder;
import dev.deedbook.api.format.FormatOptions;
import dev.deedbook.api.input.TrustOptions;
import dev.deedbook.api.runs.RunRequest;
import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.ledger.home.KeyFiles;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TraceExportTest extends ApiFixture {
  private static Path getVector(String name) {
    return TestResources.getSharedPath("vectors/trace/" + name);
  }

  private static Json readExpectedResults() {
    return Json.parse(TestResources.readSharedBytes("vectors/trace/expected.json"));
  }

  private Json readJson(String file) throws IOException {
    return Json.parse(Files.readString(getWorkingDirectory().resolve(file)));
  }

  @Test
  void everyTestVectorGetsTheExpectedExitCode() throws IOException {
    JsonObject records = readExpectedResults().get("records").asObject();
    Json keys = Json.parse(TestResources.readSharedBytes("vectors/trace/keys.json"));
    String testKey =
        SigningKey.fromSeed(
                HexFormat.of().parseHex(keys.get("test").get("ed25519_seed_hex").asText()))
            .getPublicKey()
            .hex();
    Map<String, Integer> exitCodeOverrides =
        Map.of("duplicate-member", 1, "signature-missing", 4, "other-key", 4, "diverged", 2);
    for (int i = 0; i < records.size(); i++) {
      Path file = getVector(records.getName(i));
      int expectedExitCode =
          exitCodeOverrides.getOrDefault(
              file.getFileName().toString().replace(".json", ""),
              records.getValue(i).get("verify_record").asText().equals("accepted") ? 0 : 1);
      OperationOutcome<VerifyResult> outcome =
          tryExecute(
              newVerifyRequest(file)
                  .trust(
                      new TrustOptions(
                          List.of(testKey, keys.get("published").get("jwk").toString()), false))
                  .build());
      assertThat(outcome.getExitCode())
          .as("%s: %s", file, outcome.getResultText())
          .isEqualTo(expectedExitCode);
      String journal = records.getValue(i).get("journal").asTextOrNull();
      if (journal != null && !file.endsWith("aggregate.json")) {
        OperationOutcome<VerifyResult> comparison =
            tryExecute(
                newVerifyRequest(file)
                    .trust(ANY_SIGNER)
                    .formatOptions(compareAgainst(getVector(journal)))
                    .build());
        assertThat(comparison.getExitCode())
            .as("%s: %s", file, comparison.getResultText())
            .isZero();
      }
    }
    assertThat(records.size()).isGreaterThan(60);
  }

  @Test
  void linksMembersClassesAndTranscriptsOfAnotherProducerAreChecked() throws IOException {
    assertThat(
            tryExecute(
                    newVerifyRequest(getVector("journals/delegation/records"))
                        .trust(ANY_SIGNER)
                        .formatOptions(compareAgainst(getVector("journals/delegation")))
                        .build())
                .assertExitCode(0)
                .getResultText())
        .contains("2 delegation links and 3 member");
    assertThat(
            tryExecute(
                    newVerifyRequest(getVector("journals/class-order/records"))
                        .trust(ANY_SIGNER)
                        .build())
                .assertExitCode(1)
                .getResultText())
        .contains("less strict");
    assertThat(
            tryExecute(
                    newVerifyRequest(getVector("journals/class-unknown/records"))
                        .trust(ANY_SIGNER)
                        .build())
                .assertExitCode(1)
                .getResultText())
        .contains("cannot be ranked");
    tryExecute(
            newVerifyRequest(getVector("tampered-records/transcript-replaced.json"))
                .trust(ANY_SIGNER)
                .formatOptions(compareAgainst(getVector("journals/single")))
                .build())
        .assertExitCode(1);
    assertThat(
            tryExecute(
                    newVerifyRequest(getVector("reproducibility/claim.json"))
                        .trust(ANY_SIGNER)
                        .formatOptions(compareAgainst(getVector("journals/single")))
                        .build())
                .assertExitCode(4)
                .getResultText())
        .contains("not-attempted");
    tryExecute(
            newVerifyRequest(getVector("journals/single/records"))
                .trust(ANY_SIGNER)
                .formatOptions(new FormatOptions(null, Duration.ofHours(24), null))
                .build())
        .assertExitCode(3);
    tryExecute(createVerifyRequest(getVector("journals/single/records"))).assertExitCode(4);
    for (Map.Entry<String, String> replacement :
        Map.of(
                "parent-replaced",
                "hop0-a",
                "link-replaced",
                "hop1-a",
                "aggregate-member-dropped",
                "aggregate")
            .entrySet()) {
      for (String name : List.of("hop0-a", "hop1-a", "hop2-a", "aggregate")) {
        writeFile(
            replacement.getKey() + "/" + name + ".json",
            Files.readString(
                getVector(
                    (name.equals(replacement.getValue())
                            ? "tampered-records/" + replacement.getKey()
                            : "journals/delegation/records/" + name)
                        + ".json")));
      }
      tryExecute(newVerifyRequest(replacement.getKey()).trust(ANY_SIGNER).build())
          .assertExitCode(1);
    }
  }

  @Test
  void replayedHistoryIsCached() throws IOException {
    execute(createImportRequest(EXAMPLE_TRANSCRIPT));
    try (VerifiedEvidence ledger =
        new Verifier(UserDirectories.fromRoot(temporaryDirectory.resolve("home")))
            .open(
                new DirectoryStore(
                    getWorkingDirectory().resolve(".deedbook"), new DurableFiles()))) {
      assertThat(ledger.getReplayResult()).isSameAs(ledger.getReplayResult());
    }
  }

  private void runPlan() throws IOException {
    writeFile(
        "plan.yaml",
        """
        data_class: public
        tasks:
          a: {run: echo a > a.txt, produces: a.txt, model: acme/m-1, data_class: internal}
          b: {run: true, data_class: confidential, needs: a}
          c: {run: true, needs: b}
        """);
    execute(new RunRequest(Path.of("plan.yaml"), true, false, false));
  }

  @Test
  void exportIsDeterministicAndUsesOnlyRecordedValues() throws IOException {
    runPlan();
    Map<String, String> fixedTimeEnvironment = createEnvironment("home");
    fixedTimeEnvironment.put("SOURCE_DATE_EPOCH", "1790000000");
    execute(
        createSettings().environment(fixedTimeEnvironment), createExportRequest("trace", "one"));
    execute(createAppendRequest("ci", "deploy", "later"));
    execute(
        createSettings().environment(fixedTimeEnvironment), createExportRequest("trace", "two"));
    assertThat(List.copyOf(readTree(getWorkingDirectory().resolve("one")).values()))
        .hasSize(4)
        .isEqualTo(List.copyOf(readTree(getWorkingDirectory().resolve("two")).values()))
        .noneMatch(text -> text.contains("null"));
    assertThat(readJson("one/aggregate.json").get("data_class").asText()).isEqualTo("confidential");
    assertThat(readJson("one/1-a.json").toString())
        .contains("\"provider\":\"acme\",\"model_id\":\"m-1\"", Digest.sha256("a\n").hex());
    assertThat(readJson("one/2-b.json").toString())
        .contains(
            "\"model_id\":\"unknown\"",
            Digest.sha256("{}").hex() + "\",\"enforcement_mode\":\"declared\"");
    assertThat(
            tryExecute(newVerifyRequest("one").formatOptions(compareAgainst(".deedbook")).build())
                .assertExitCode(0)
                .getResultText())
        .contains("reproduced", "Level 0");
    assertThat(tryExecute(createExportRequest("trace", "one")).assertExitCode(65).getDiagnostics())
        .contains("holds records already");
    Files.delete(getWorkingDirectory().resolve("two/3-c.json"));
    tryExecute(createVerifyRequest("two")).assertExitCode(1);
    execute(newVerifyRequest("one").formatOptions(compareAgainst(".deedbook")).build());
    execute(
        RetractRequestBuilder.builder()
            .target("@" + readLog(newFilter().tool("task").kind("action")).getLast().get("n"))
            .reason("wrong")
            .build());
    tryExecute(newVerifyRequest("one").formatOptions(compareAgainst(".deedbook")).build())
        .assertExitCode(2);
  }

  @Test
  void truncatedOrModifiedLedgerFailsExportAndComparison() throws IOException {
    runPlan();
    execute(createExportRequest("trace", "records"));
    List<String> lines = Files.readAllLines(getEntriesFile());
    for (List<String> damaged :
        List.of(
            lines.subList(0, lines.size() - 1),
            lines.stream().map(line -> line.replace("\"internal\"", "\"restricted\"")).toList())) {
      Files.write(getEntriesFile(), damaged);
      tryExecute(createExportRequest("trace", "again")).assertExitCode(1);
      tryExecute(newVerifyRequest("records").formatOptions(compareAgainst(".deedbook")).build())
          .assertExitCode(1);
    }
    assertThat(getWorkingDirectory().resolve("again")).doesNotExist();
  }

  @Test
  void recordModifiedByItsSignerDoesNotMatchTheLedger() throws IOException {
    runPlan();
    execute(createExportRequest("trace", "records"));
    JsonObject record = readJson("records/1-a.json").asObject();
    for (Json digest :
        List.of(
            record.get("tool_transcript").get("hash"),
            record.get("reproducibility").get("transcript_digest"),
            record.get("references").asList().getFirst().get("digest"))) {
      writeResignedRecord(record, digest.asText(), "sha256:" + "1".repeat(64), "altered.json");
      execute(createVerifyRequest("altered.json"));
      tryExecute(
              newVerifyRequest("altered.json").formatOptions(compareAgainst(".deedbook")).build())
          .assertExitCode(1);
    }
  }

  @Test
  void recordIssuedInTheFutureIsInvalid() throws IOException {
    runPlan();
    execute(createExportRequest("trace", "records"));
    JsonObject record = readJson("records/1-a.json").asObject();
    writeResignedRecord(
        record, "\"iat\":" + record.get("iat"), "\"iat\":4102444800", "future.json");
    OperationOutcome<VerifyResult> outcome = tryExecute(createVerifyRequest("future.json"));
    outcome.assertExitCode(1);
    assertThat(outcome.getResultText()).contains("iat is 2100-01-01", "in the future");
  }

  private void writeResignedRecord(JsonObject record, String from, String to, String file)
      throws IOException {
    SigningKey key =
        UserDirectories.fromRoot(temporaryDirectory.resolve("home"))
            .loadKey(KeyFiles.parsePublicKey(record.get("cnf").get("jwk").toString()));
    JsonObject altered =
        Json.parse(record.withoutMember("signature").toString().replace(from, to)).asObject();
    writeFile(
        file,
        altered.toBuilder()
            .put(
                "signature",
                Base64.getUrlEncoder()
                    .withoutPadding()
                    .encodeToString(key.sign(altered.toCanonicalBytes())))
            .build()
            .toString());
  }

  @Test
  void anAggregateMayClaimNoMoreThanItsMembersOrTheLedger() throws IOException {
    runPlan();
    execute(createExportRequest("trace", "records"));
    JsonObject aggregate = readJson("records/aggregate.json").asObject();
    execute(
        newVerifyRequest("records/aggregate.json")
            .formatOptions(compareAgainst(".deedbook"))
            .build());
    for (Map.Entry<String, String> edit :
        Map.of(
                "declared",
                "enforce",
                "unknown",
                "acme",
                "confidential",
                "public",
                "\"call_count\":0",
                "\"call_count\":7")
            .entrySet()) {
      writeResignedRecord(aggregate, edit.getKey(), edit.getValue(), "records/aggregate.json");
      tryExecute(createVerifyRequest("records")).assertExitCode(1);
      tryExecute(
              newVerifyRequest("records/aggregate.json")
                  .formatOptions(compareAgainst(".deedbook"))
                  .build())
          .assertExitCode(1);
    }
  }

  @Test
  void unrelatedFilesAreIgnoredAndMissingRecordsAreReported() throws IOException {
    runPlan();
    execute(createExportRequest("trace", "records"));
    writeFile("records/settings.json", "{ // not JSON\n}");
    execute(newVerifyRequest("records").formatOptions(compareAgainst(".deedbook")).build());
    writeFile("records/aggregate.json", "");
    tryExecute(createVerifyRequest("records")).assertExitCode(1);
    Files.writeString(
        getWorkingDirectory().resolve("records/aggregate.json"), "{}", StandardCharsets.UTF_16);
    assertThat(tryExecute(createVerifyRequest("records")).assertExitCode(66).getResultText())
        .contains("aggregate.json", "UTF-16");
    Files.delete(getWorkingDirectory().resolve("records/aggregate.json"));
    assertThat(tryExecute(createVerifyRequest("records")).assertExitCode(4).getResultText())
        .contains("no aggregate");
    Files.delete(getWorkingDirectory().resolve("records/3-c.json"));
    assertThat(
            tryExecute(
                    newVerifyRequest("records").formatOptions(compareAgainst(".deedbook")).build())
                .assertExitCode(4)
                .getResultText())
        .contains("no record of 1 of the ledger's 3 hops, such as \"c\"");
    Map<String, String> earlyTimeEnvironment = createEnvironment("home");
    earlyTimeEnvironment.put("SOURCE_DATE_EPOCH", "315532800");
    assertThat(
            tryExecute(
                    createSettings().environment(earlyTimeEnvironment),
                    createExportRequest("trace", "early"))
                .assertExitCode(65)
                .getDiagnostics())
        .contains("SOURCE_DATE_EPOCH");
  }

  @Test
  void subAgentsAreExportedAsHopsWithTheirEnforcementMode() throws IOException {
    writeFile("policy/all.cedar", "permit (principal, action, resource);");
    String call =
        "{\"hook_event_name\":\"PreToolUse\",\"session_id\":\"s é\",\"tool_name\":\"Bash\",\"tool_input\":{},";
    execute(createHookRequest("claude", call + "\"tool_use_id\":\"1\",\"model\":\"m-2\"}", POLICY));
    execute(
        createHookRequest(
            "claude",
            call + "\"tool_use_id\":\"2\",\"agent_id\":\"../helper\"}",
            PolicyOptions.NONE));
    List<Json> files =
        execute(
                new ExportRequest(
                    "trace",
                    Path.of("records"),
                    false,
                    ExportOptionsBuilder.builder().dataClass(DataClass.INTERNAL).build()))
            .toJson()
            .get("files")
            .asList();
    Json main = readJson("records/" + files.get(0).asText());
    assertThat(main.toString())
        .contains("\"model_id\":\"m-2\"", "\"enforce\"", "\"call_count\":1")
        .doesNotContain("reproducibility");
    assertThat(
            readJson("records/" + files.get(1).asText())
                .get("delegation")
                .get("parent_record_hash")
                .asText())
        .isEqualTo("sha256:" + Digest.sha256(main));
    assertThat(readJson("records/aggregate.json").toString())
        .contains("\"declared\"", "\"internal\"");
    execute(createHookRequest("claude", call + "\"tool_use_id\":\"3\"}", PolicyOptions.NONE));
    execute(newVerifyRequest("records").formatOptions(compareAgainst(".deedbook")).build());
  }
}
