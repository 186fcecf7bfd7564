package dev.deedbook.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.policy.ApproveRequest;
import dev.deedbook.api.policy.ApproverAddRequest;
import dev.deedbook.api.policy.HeldCallListRequest;
import dev.deedbook.api.query.EntryFilterBuilder;
import dev.deedbook.api.query.ShowRequest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.testing.DirectoryTrees;
import java.io.IOException;
import java.io.StringWriter;
import java.net.Socket;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls that a service holds for approval. */
class ServiceApprovalTest extends ServerFixture {
  private static final String PASSPHRASE = "correct horse battery";

  private String token;

  @BeforeEach
  void startWithApprovalPolicy() throws IOException {
    token = addToken("builder", Access.WRITE);
    writeFile(
        "policy/all.cedar",
        "permit (principal, action, resource); @approval permit (principal, action, resource == Tool::\"push\");");
    executeAsOperator(new ApproverAddRequest("lead", Path.of("policy"), PASSPHRASE));
    startServiceWithPolicy();
  }

  private static String createCallJson(int id, String tool) {
    return "{\"jsonrpc\":\"2.0\",\"id\":%d,\"method\":\"tools/call\",\"params\":{\"name\":\"%s\",\"arguments\":{}}}\n"
        .formatted(id, tool);
  }

  private static String createEventJson(String members) {
    return "{\"origin\":{\"program\":\"p\",\"session\":{\"id\":\"s\"}}," + members + "}";
  }

  @Test
  void proxyContinuesAfterHeldCallAndCancelsItOnDisconnect() throws IOException {
    var log = new StringWriter();
    String output =
        runProxy(token, createCallJson(1, "push") + createCallJson(2, "ls"), log::append);

    assertThat(output).contains("\"id\":2,\"result\":{}", "The caller gave up");
    assertThat(log.toString()).contains("waits for `deedbook approve ");
    assertThat(executeAsOperator(new HeldCallListRequest()).calls()).isEmpty();
    verifyPolicyEnforced();
  }

  @Test
  void heldCallSurvivesRestartAndResolvesOnceForItsActor() throws IOException {
    String other = addToken("other", Access.WRITE);
    String call = "\"id\":\"1\",\"tool\":\"push\",\"input\":\"{}\"";
    String heldCallId =
        fetchJson(token, "/v1/events", createEventJson("\"type\":\"begin\",\"poll\":true," + call))
            .get("held")
            .asText();
    String poll = createEventJson("\"type\":\"poll\",\"held\":\"" + heldCallId + "\"");
    service.close();
    startServiceWithPolicy();

    assertThat(fetchJson(token, "/v1/events", poll).get("held").asText()).isEqualTo(heldCallId);
    executeAsOperator(new ApproveRequest(heldCallId, null, PASSPHRASE));
    assertThat(sendRequest(other, "/v1/events", poll).statusCode()).isEqualTo(422);
    assertThat(sendRequest(token, "/v1/events", poll.replace("\"s\"", "\"t\"")).statusCode())
        .isEqualTo(422);
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThat(fetchJson(token, "/v1/events", poll)).isEqualTo(JsonObject.EMPTY);
    }
    fetchJson(
        token,
        "/v1/events",
        createEventJson("\"type\":\"end\",\"outcome\":\"succeeded\",\"output\":\"1\"," + call));
    assertThat(fetchJson(token, "/v1/events", poll).get("denial").asText()).contains("already run");
    assertThat(executeAsOperator(new ShowRequest("s", null)).toJson().get("tool_calls").asLong())
        .isEqualTo(1);
    verifyPolicyEnforced();
  }

  @Test
  void approvesCallWhenQualifiedSessionIdExceedsLengthLimit() throws IOException {
    UnaryOperator<String> inSession =
        members -> createEventJson(members).replace("\"s\"", "\"" + "s".repeat(200) + "\"");
    fetchJson(
        addToken("other", Access.WRITE),
        "/v1/events",
        inSession.apply("\"type\":\"prompt\",\"text\":\"1\""));
    String heldCallId =
        fetchJson(
                token,
                "/v1/events",
                inSession.apply(
                    "\"type\":\"begin\",\"poll\":true,\"tool\":\"push\",\"input\":\"{}\""))
            .get("held")
            .asText();

    executeAsOperator(new ApproveRequest(heldCallId, null, PASSPHRASE));

    assertThat(
            fetchJson(
                token,
                "/v1/events",
                inSession.apply("\"type\":\"poll\",\"held\":\"" + heldCallId + "\"")))
        .isEqualTo(JsonObject.EMPTY);
  }

  @Test
  void deniesAndRecordsCallWithTooManyArgumentValues() throws IOException {
    String oversizedCall =
        createHookJson("PreToolUse", "1", "ls").replace("\"ls\"", "[" + "1,".repeat(50_000) + "1]");
    assertThat(fetchJson(token, "/v1/hooks/claude", oversizedCall).toString())
        .contains("\"deny\"", "the limit is 50000");
    assertThat(executeAsOperator(new ShowRequest("s", null)).toJson().get("denied").asLong())
        .isEqualTo(1);
    verifyPolicyEnforced();
  }

  private void waitUntilHeldCallCountIs(int expectedCount) throws IOException {
    while (executeAsOperator(new HeldCallListRequest()).calls().size() != expectedCount) {
      LockSupport.parkNanos(20_000_000);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"/v1/hooks/claude", "/v1/events"})
  @Timeout(60)
  void cancelsHeldCallOnDisconnect(String path) throws IOException {
    String body =
        path.endsWith("events")
            ? createEventJson("\"type\":\"begin\",\"tool\":\"push\",\"input\":\"{}\"")
            : createHookJson("PreToolUse", "1", "x").replace("Bash", "push");
    Socket client = startRequest("POST " + path, token, body.length(), body.getBytes(UTF_8));
    waitUntilHeldCallCountIs(1);
    client.close();
    waitUntilHeldCallCountIs(0);
    assertThat(
            listEntries(
                    createOperatorSettings(),
                    EntryFilterBuilder.builder().outcome("denied").build())
                .toString())
        .contains("push");
    assertThat(DirectoryTrees.readTree(getWorkingDirectory().resolve("fleet")).toString())
        .contains("The caller gave up");
  }

  @Test
  @Timeout(60)
  void returnsJsonToHttpHookAfterApproval() throws Exception {
    var response =
        new FutureTask<>(() ->
            fetchJson(
                token,
                "/v1/hooks/claude",
                createHookJson("PreToolUse", "1", "x").replace("Bash", "push")));
    Thread.startVirtualThread(response);
    waitUntilHeldCallCountIs(1);
    String id = executeAsOperator(new HeldCallListRequest()).calls().getFirst().id().hex();
    executeAsOperator(new ApproveRequest(id, null, PASSPHRASE));
    assertThat(response.get()).isEqualTo(JsonObject.EMPTY);
  }

  @Test
  void policyGetsPathsRelativeToTheProjectOfTheClient() throws IOException {
    writeFile(
        "policy/paths.cedar",
        "@id(\"no-ci\") forbid (principal, action, resource) when { context.written_paths.contains(\"ci\") };");
    Json input = Json.newObject().put("command", "touch ../ci/run").build();
    String call =
        "\"type\":\"begin\",\"tool\":\"Bash\",\"folder\":\"/app/api\",\"project\":\"/app\",\"input\":"
            + Json.of(input.toString());

    assertThat(fetchJson(token, "/v1/events", createEventJson(call)).toString())
        .contains("no-ci forbids");
    verifyPolicyEnforced();
  }
}
