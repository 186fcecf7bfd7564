package dev.deedbook.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.Settings;
import dev.deedbook.api.query.ShowRequest;
import dev.deedbook.api.query.StatsRequestBuilder;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.testing.DirectoryTrees;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServiceHooksTest extends ServerFixture {
  private static String createOutcomeJson(String id, int outputBytes) {
    return createHookJson("PostToolUse", id, "ls")
        .replaceFirst("}$", ",\"tool_response\":\"" + " ".repeat(outputBytes) + "\"}");
  }

  private String startWithExtraPolicy(String policy) throws IOException {
    String token = addToken("builder", Access.READ_WRITE);
    writeFile("policy/all.cedar", "permit (principal, action, resource);" + policy);
    startServiceWithPolicy();
    return token;
  }

  @Test
  void deniesUnreadableCallAndRejectsUnreadableOutcome() throws IOException {
    String token = startWithExtraPolicy("");
    String oversizedText = " ".repeat(33 << 20);
    assertThat(
            fetchJson(token, "/v1/hooks/claude", createHookJson("PreToolUse", "1", oversizedText))
                .toString())
        .contains("\"deny\"");
    assertThat(
            sendRequest(token, "/v1/hooks/claude", createOutcomeJson("1", 33 << 20)).statusCode())
        .isEqualTo(413);
    assertThat(sendRequest(token, "/v1/hooks/claude", createOutcomeJson("1", 1) + "}").statusCode())
        .isEqualTo(400);
    String copilot = "{\"toolName\":\"bash\",\"toolResult\":\"" + oversizedText + "\"}";
    assertThat(sendRequest(token, "/v1/hooks/copilot", copilot).statusCode()).isEqualTo(413);
  }

  @Test
  void queuesAndRecordsConcurrentLargeBodies() throws Exception {
    String token = startWithExtraPolicy("");
    try (ExecutorService executor = Executors.newCachedThreadPool()) {
      List<Callable<Json>> hooks =
          IntStream.range(0, 3)
              .<Callable<Json>>mapToObj(i ->
                  () -> fetchJson(token, "/v1/hooks/claude", createOutcomeJson("t" + i, 25 << 20)))
              .toList();
      for (Future<Json> response : executor.invokeAll(hooks)) {
        assertThat(response.get()).isEqualTo(JsonObject.EMPTY);
      }
    }
    assertThat(
            executeAsOperator(StatsRequestBuilder.builder().build())
                .toJson()
                .get("outcomes")
                .get("succeeded")
                .asLong())
        .isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "65536, 1", "1048576, 1", "3145728, 1", "2097152, 60"})
  void readsConcurrentBodiesOfUnknownLength(int padding, int concurrency) throws Exception {
    String token = addToken("builder", Access.WRITE);
    startService();
    var compressed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(compressed)) {
      String statement = "{\"action\":\"deploy\",\"target\":\"x\"}";
      out.write(
          (" ".repeat(Math.max(0, padding - statement.length())) + statement).getBytes(UTF_8));
    }
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + "/v1/statements"))
            .headers("Authorization", "Bearer " + token, "Content-Encoding", "gzip")
            .POST(HttpRequest.BodyPublishers.ofByteArray(compressed.toByteArray()))
            .build();
    try (HttpClient client = HttpClient.newHttpClient()) {
      assertThat(
              IntStream.range(0, concurrency)
                  .mapToObj(i -> client.sendAsync(request, HttpResponse.BodyHandlers.ofString()))
                  .toList())
          .allSatisfy(response -> assertThat(response.get().body()).contains("\"accept\""));
    }
  }

  @Test
  void keepsRemoteCodexCommandOpenAndAuthorizesItOnce() throws IOException {
    String token = startWithExtraPolicy("");
    for (String event : List.of("PreToolUse", "PostToolUse")) {
      fetchJson(token, "/v1/hooks/codex", createHookJson(event, "1", "ls"));
      assertThat(runHook(createClientSettings(token), "codex", createHookJson(event, "2", "ls")))
          .isEqualTo(0);
    }
    assertThat(executeAsOperator(new ShowRequest("s", null)).toJson().get("unanswered").asLong())
        .isEqualTo(2);
    assertThat(fetchJson(token, "/v1/entries?kind=summary", null).get("entries").asList())
        .hasSize(2);
    assertThat(verifyPolicyEnforced().toJson().toString()).contains("2 of 2 decisions");
  }

  @Test
  void appliesClientRedactionToLedgerButNotToPolicy() throws IOException {
    String token =
        startWithExtraPolicy(
            "forbid (principal, action, resource) when { context.input.command like \"*ACME-9*\" };");
    Settings settings = addRedaction(createClientSettings(token), "ACME-\\w+");
    assertThat(runHook(settings, "claude", createHookJson("PreToolUse", "1", "use ACME-CANARY")))
        .isEqualTo(0);
    assertThat(runHook(settings, "claude", createHookJson("PostToolUse", "2", "use ACME-CANARY")))
        .isEqualTo(0);
    assertThat(runHook(settings, "claude", createHookJson("PreToolUse", "3", "use ACME-9CANARY")))
        .isEqualTo(2);
    assertThat(DirectoryTrees.readTree(getWorkingDirectory().resolve("fleet")).values())
        .anyMatch(text -> text.contains("use [REDACTED]"))
        .noneMatch(text -> text.contains("CANARY"));
    assertThat(execute(createOperatorSettings(), createPolicyVerifyRequest()).toJson().toString())
        .contains("2 calls whose arguments were redacted")
        .doesNotContain("clause P2");
  }
}
