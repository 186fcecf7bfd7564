package dev.deedbook.api.export;

import static dev.deedbook.api.TestRequests.createImportRequest;
import static dev.deedbook.api.TestRequests.createVerifyRequest;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.export.spi.ExportOptionsBuilder;
import dev.deedbook.api.runs.RunRequest;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BundleExportTest extends ApiFixture {
  private Json exportBundle(boolean publicOnly) throws IOException {
    execute(
        new ExportRequest(
            "bundle",
            Path.of("bundle.json"),
            false,
            ExportOptionsBuilder.builder().publicOnly(publicOnly).build()));
    execute(createVerifyRequest("bundle.json"));
    return Json.parse(Files.readString(getWorkingDirectory().resolve("bundle.json")));
  }

  @Test
  void thePublicFormOfARunHoldsNoCanaryAndAnEffectNeedsItsDigest() throws IOException {
    writeFile(
        "canary1/canary2.yaml",
        "name: canary3\ntasks:\n  canary4: {run: echo canary5 | tee canary6, check: echo canary7, produces: canary6, model: canary8/canary9}");
    execute(new RunRequest(Path.of("canary1/canary2.yaml"), true, false, false));
    Json fullBundle = exportBundle(false);
    assertThat(fullBundle.toString())
        .contains(
            "canary1",
            "canary3",
            "canary4",
            "canary5",
            "canary6",
            "canary7",
            "canary9",
            "\"verified\":true",
            "\"approval\":\"FLAG\"",
            "RUN_COMPLETED");
    Json publicBundle = exportBundle(true);
    assertThat(publicBundle.toString())
        .doesNotContain("canary", Digest.sha256("canary5\n").hex(), "run-")
        .contains("FILE_PRODUCED");
    assertThat(publicBundle.get("hashes").get("eventChainHead"))
        .isNotEqualTo(fullBundle.get("hashes").get("eventChainHead"));
    writeFile("canary1/canary6", "changed");
    assertThat(exportBundle(false).toString())
        .contains("DIGEST_NOT_MATCHED")
        .doesNotContain("\"verified\":true");
  }

  @Test
  void thePublicFormOfASessionHoldsNoCanary() throws IOException {
    String start =
        "{\"sessionId\":\"canary\",\"cwd\":\"/canary\",\"isSidechain\":true,\"agentId\":\"canary\",";
    writeFile(
        "s.jsonl",
        start
            + "\"type\":\"user\",\"uuid\":\"canary\",\"message\":{\"content\":\"canary\"}}\n"
            + start
            + "\"type\":\"assistant\",\"uuid\":\"u\",\"message\":{\"model\":\"canary\",\"content\":[{\"type\":\"text\",\"text\":\"canary \\ud800\"},"
            + "{\"type\":\"tool_use\",\"id\":\"canary\",\"name\":\"Write\",\"input\":{\"file_path\":\"canary\",\"entry\":123456789012345678901}},"
            + "{\"type\":\"tool_use\",\"id\":\"canary2\",\"name\":\"canary\",\"input\":{\"canary\":1}}]}}\n"
            + start
            + "\"type\":\"user\",\"message\":{\"content\":[{\"type\":\"tool_result\",\"tool_use_id\":\"canary\",\"content\":\"canary\"}]}}\n");
    execute(createImportRequest("s.jsonl"));
    Json fullBundle = exportBundle(false);
    assertThat(fullBundle.toString())
        .contains(
            "123456789012345678901",
            "REPLY",
            "TOOL_OUTPUT",
            "TOOL_REPORT",
            "No manifest was approved")
        .doesNotContain("\"verified\":true");
    assertThat(fullBundle.get("manifest").get("approved")).isEqualTo(Json.FALSE);
    assertThat(exportBundle(true).toString()).doesNotContain("canary", "12345678901");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"sequence\":2>\"sequence\":3",
        "INPUT_PRESENTED>RUN_CREATED",
        "\"verified\":false>\"verified\":true",
        "Times are>Times were",
        "{\"event\":\"event:>{\"event\":\"event:9"
      })
  void modifiedBundleIsInvalid(String edit) throws IOException {
    execute(createImportRequest(EXAMPLE_TRANSCRIPT));
    String[] parts = edit.split(">", 2);
    String text = exportBundle(false).toString();
    assertThat(text).contains(parts[0]);
    writeFile("bundle.json", "\ufeff" + text + "\r\n");
    execute(createVerifyRequest("bundle.json"));
    writeFile("bundle.json", text.replace(parts[0], parts[1]));
    tryExecute(createVerifyRequest("bundle.json")).assertExitCode(1);
  }

  /** The bundle is written and verified as a stream; this compares it with the in-memory form. */
  @Test
  void streamedBundleMatchesItsInMemoryEncodingAndHash() throws IOException {
    var session = new StringBuilder();
    IntStream.range(0, 900)
        .forEach(i ->
            session.append(
                """
                {"type":"assistant","sessionId":"s","uuid":"a%1$d","message":{"content":[{"type":"tool_use","id":"t%1$d","name":"Bash","input":{"command":"ls\\n%1$d"}}]}}
                """
                    .formatted(i)));
    IntStream.range(1, 900)
        .forEach(i ->
            session.append(
                """
                {"type":"user","sessionId":"s","uuid":"r%1$d","message":{"content":[{"type":"tool_result","tool_use_id":"t%1$d","is_error":%2$b,"content":"né"}]}}
                """
                    .formatted(i, i % 2 == 1)));
    execute(createImportRequest(writeFile("s.jsonl", session.toString())));

    for (boolean publicOnly : List.of(false, true)) {
      JsonObject bundle = exportBundle(publicOnly).asObject();
      assertThat(Files.readString(getWorkingDirectory().resolve("bundle.json")))
          .isEqualTo(bundle.toIndentedString() + "\n");
      JsonObject hashes = bundle.get("hashes").asObject();
      assertThat(hashes.get("bundleSha256").asText())
          .isEqualTo(
              Digest.sha256(
                      bundle.toBuilder()
                          .put("hashes", hashes.withoutMember("bundleSha256"))
                          .build())
                  .hex());
      assertThat(bundle.get("actions").asList(action -> action.get("status").asText()))
          .hasSize(900)
          .startsWith("OPEN", "FAILED", "SUCCEEDED");
      execute(
          createVerifyRequest(
              writeFile("canonical.json", new String(bundle.toCanonicalBytes(), UTF_8))));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "event":"event:3"       | "event":"event:999"       | refers to no event
          "action":"action:1"     | "action":"action:999"     | refers to no action
          "verified":false        | "verified":true           | marked verified
          "status":"SUCCEEDED"    | "status":"FINE"           | not in the vocabulary
          "underPolicy":false     | "underPolicy":"secret"    | more than the allowlist
          "name":"withheld"       | "name":"secret"           | more than the allowlist
          "underPolicy":false     | "entry":9007199254740993  | would be rounded
          """)
  void inconsistentBundleIsInvalidDespiteARecomputedHash(
      String original, String edited, String cause) throws IOException {
    execute(createImportRequest(EXAMPLE_TRANSCRIPT));
    JsonObject bundle = exportBundle(true).asObject();
    JsonObject.Builder changed = bundle.toBuilder();
    for (String member : List.of("testedRepresentation", "observations", "actions", "effects")) {
      changed.put(member, Json.parse(bundle.get(member).toString().replace(original, edited)));
    }
    JsonObject.Builder hashes =
        bundle.get("hashes").asObject().withoutMember("bundleSha256").toBuilder();
    hashes.put("bundleSha256", Digest.sha256(changed.put("hashes", hashes).build()).hex());
    writeFile("bundle.json", changed.put("hashes", hashes).build().toString());
    assertThat(tryExecute(createVerifyRequest("bundle.json")).assertExitCode(1).getResultText())
        .contains(cause);
  }

  @Test
  void velvtsOwnHashesCannotBeVerifiedButItsOrderCan() throws IOException {
    String velvt =
        """
        {"version":"velvt-local-evidence/1.0","events":[
        {"id":"event:1","sequence":1,"references":{},"previousHash":null,"hash":"aa"},
        {"id":"event:2","sequence":2,"references":{"input":"event:1"},"previousHash":"aa","hash":"bb"}],
        "hashes":{"algorithm":"sha256","eventChainHead":"bb","bundleSha256":"cc"}}\
        """;
    writeFile("velvt.json", velvt);
    assertThat(tryExecute(createVerifyRequest("velvt.json")).assertExitCode(4).getResultText())
        .contains("cannot verify");
    writeFile("velvt.json", velvt.replace("\"input\":\"event:1\"", "\"input\":\"event:2\""));
    tryExecute(createVerifyRequest("velvt.json")).assertExitCode(1);
  }
}
