package dev.deedbook.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.api.RequestDecoder;
import dev.deedbook.api.admin.KeyRotateRequest;
import dev.deedbook.api.admin.TokenListRequest;
import dev.deedbook.api.admin.TokenRevokeRequest;
import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.api.evidence.VerifyRequest;
import dev.deedbook.api.evidence.VerifyRequestBuilder;
import dev.deedbook.api.input.TrustOptions;
import dev.deedbook.api.query.ShowRequest;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.payload.Approval;
import dev.deedbook.testing.DirectoryTrees;
import dev.deedbook.testing.TimeStampServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ServiceTest extends ServerFixture {
  @Test
  void enforcesTokenPermissions() throws IOException {
    String writer = addToken("builder", Access.WRITE);
    String reader = addToken("auditor", Access.READ);
    startService();
    String statement = "{\"action\":\"deploy\",\"target\":\"x\",\"actor\":\"boss\"}";
    for (String path :
        List.of(
            "/v1/entries",
            "/v1/checkpoint",
            "/metrics",
            "/",
            "/nothing",
            "/ledgers/other/v1/entries")) {
      assertThat(sendRequest(null, path, null).statusCode()).isEqualTo(401);
      assertThat(sendRequest("wrong", path, null).statusCode()).isEqualTo(401);
    }
    fetchJson(null, "/healthz", null);
    fetchJson(null, "/readyz", null);
    fetchJson(writer, "/v1/checkpoint?since=1", null);
    for (String path :
        List.of(
            "/v1/entries",
            "/v1/follow",
            "/v1/entries/@0",
            "/v1/parts/entries",
            "/v1/export",
            "/v1/proofs/@0",
            "/v1/queries/frontier",
            "/metrics")) {
      assertThat(sendRequest(writer, path, null).statusCode()).isEqualTo(403);
      assertThat(sendRequest(reader, path, null).statusCode()).isEqualTo(200);
    }
    String listToolsRequest = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/list\"}";
    assertThat(fetchJson(writer, "/mcp", listToolsRequest).toString())
        .contains("append_record")
        .doesNotContain("get_record", "session_summary");
    assertThat(fetchJson(reader, "/mcp", listToolsRequest).toString())
        .doesNotContain("append_record");
    assertThat(sendRequest(reader, "/v1/statements", statement).statusCode()).isEqualTo(403);
    Json storedEntry =
        fetchJson(
            reader,
            "/v1/entries/@" + fetchJson(writer, "/v1/statements", statement).get("entry"),
            null);
    assertThat(storedEntry.get("actor").asText()).isEqualTo("builder");
    assertThat(storedEntry.get("entry").get("record").get("author").get("id").asText())
        .isEqualTo("builder");
    assertThat(
            sendRequest(
                    writer,
                    "/v1/records",
                    createRecordJson("x").replace("{\"schema\"", "{\"author\":\"user\",\"schema\""))
                .statusCode())
        .isEqualTo(403);
    String approval =
        "{\"schema\":\"bellbook.approval.v1\",\"data\":"
            + new Approval(null, "Bash", Digest.ZERO, null, null).toJson()
            + "}";
    assertThat(
            Json.parse(sendRequest(writer, "/v1/records", approval).body()).get("reason").asText())
        .isEqualTo("AuthorRoleInvalid");

    assertThat(DirectoryTrees.readTree(tempDirectory).values())
        .noneMatch(text -> text.contains(writer));
    for (Json token : executeAsOperator(new TokenListRequest()).toJson().asList()) {
      executeAsOperator(new TokenRevokeRequest(token.get("id").asText()));
    }
    assertThat(sendRequest(writer, "/v1/statements", statement).statusCode()).isEqualTo(401);
    assertThat(sendRequest(reader, "/v1/entries", null).statusCode()).isEqualTo(401);
  }

  @Test
  void deduplicatesRetriesAndChecksExpectedHead() throws IOException {
    String token = addToken("user", Access.READ_WRITE);
    startService();
    Json first = fetchJson(token, "/v1/records", createRecordJson("one"), "Idempotency-Key", "k");
    assertThat(fetchJson(token, "/v1/records", createRecordJson("one"), "Idempotency-Key", "k"))
        .isEqualTo(first.asObject().toBuilder().put("repeated", true).build());
    assertThat(
            sendRequest(token, "/v1/records", createRecordJson("other"), "Idempotency-Key", "k")
                .statusCode())
        .isEqualTo(422);
    String batchPrefix =
        "{\"after\":{\"size\":"
            + (first.get("entry").asLong() + 1)
            + ",\"hash\":"
            + first.get("hash")
            + "},\"records\":[";
    for (int attempt = 0; attempt < 2; attempt++) {
      fetchJson(
          token,
          "/v1/batches",
          batchPrefix + createRecordJson("two") + "," + createRecordJson("three") + "]}");
    }
    assertThat(
            sendRequest(token, "/v1/batches", batchPrefix + createRecordJson("late") + "]}")
                .statusCode())
        .isEqualTo(409);
    assertThat(
            sendRequest(
                    token, "/v1/batches", "{\"records\":[" + createRecordJson("alone") + ",{}]}")
                .statusCode())
        .isEqualTo(400);
    assertThat(fetchJson(token, "/v1/entries?kind=request", null).get("entries").asList())
        .hasSize(3);
  }

  @Test
  void returns422ForRejectedRecords() throws IOException {
    String token = addToken("user", Access.READ_WRITE);
    startService();
    String danglingRecord =
        createRecordJson("x")
            .replace(
                "\"data\"",
                "\"refs\":[{\"type\":\"Cause\",\"target\":\"" + "1".repeat(64) + "\"}],\"data\"");
    for (boolean repeated : List.of(false, true)) {
      HttpResponse<String> response =
          sendRequest(token, "/v1/records", danglingRecord, "Idempotency-Key", "k");
      assertThat(response.statusCode()).isEqualTo(422);
      assertThat(response.body())
          .contains(
              "\"entry\":", "\"result\":\"reject\"", "\"repeated\":" + repeated, "\"error\":");
    }
    HttpResponse<String> mixedResponse =
        sendRequest(
            token,
            "/v1/batches",
            "{\"records\":[" + createRecordJson("good") + "," + danglingRecord + "]}");
    assertThat(mixedResponse.statusCode()).isEqualTo(422);
    assertThat(mixedResponse.body()).contains("\"accept\"", "1 of 2 records were rejected");
    assertThat(fetchJson(token, "/v1/entries?outcome=rejected", null).get("entries").asList())
        .hasSize(2);
  }

  @Test
  void paginatesAndPollsEachEntryOnce() throws Exception {
    String token = addToken("user", Access.READ_WRITE);
    startService();
    fetchJson(
        token,
        "/v1/batches",
        "{\"records\":["
            + IntStream.range(0, 1500)
                .mapToObj(i -> createRecordJson("n" + i))
                .collect(Collectors.joining(","))
            + "]}");
    var pagedNumbers = new ArrayList<Long>();
    for (Json before = Json.of(9999); !before.isNull(); ) {
      Json page = fetchJson(token, "/v1/entries?kind=request&limit=400&before=" + before, null);
      pagedNumbers.addAll(page.get("entries").asList(entry -> entry.get("n").asLong()));
      before = page.get("next_before");
    }
    var polledNumbers = new ArrayList<Long>();
    long from = 0;
    while (from < 1502) {
      Json page = fetchJson(token, "/v1/follow?kind=request&from=" + from, null);
      polledNumbers.addAll(page.get("entries").asList(entry -> entry.get("n").asLong()));
      from = page.get("next_from").asLong();
    }
    assertThat(polledNumbers)
        .isEqualTo(LongStream.range(2, 1502).boxed().toList())
        .isEqualTo(pagedNumbers.reversed());
    var pendingPoll =
        new FutureTask<>(() -> fetchJson(token, "/v1/follow?wait=60&from=1502", null));
    new Thread(pendingPoll).start();
    fetchJson(token, "/v1/records", createRecordJson("awaited"));
    assertThat(pendingPoll.get().toString()).contains("awaited");
    assertThat(sendRequest(token, "/v1/entries?kinds=request", null).statusCode()).isEqualTo(400);
  }

  private Socket sendRawRequest(String headers) throws IOException {
    Socket socket =
        closeAfterTest(new Socket(InetAddress.getLoopbackAddress(), URI.create(url).getPort()));
    socket.getOutputStream().write((headers + "\r\n\r\n").getBytes(UTF_8));
    return socket;
  }

  private static String readStatusCode(Socket socket) throws IOException {
    return new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9);
  }

  @Test
  void rejectsForeignOriginsAndHostsOversizedBodiesAndOverload() throws IOException {
    String token = addToken("user", Access.WRITE);
    writeFile("policy/all.cedar", "permit (principal, action, resource);");
    startServiceWithPolicy();
    String postHeaders =
        "POST /v1/records HTTP/1.1\r\nAuthorization: Bearer " + token + "\r\nHost: ";
    assertThat(
            sendRequest(
                    token,
                    "/v1/records",
                    createRecordJson("x"),
                    "Origin",
                    "http://elsewhere.example")
                .statusCode())
        .isEqualTo(403);
    assertThat(readStatusCode(sendRawRequest(postHeaders + "elsewhere.example"))).isEqualTo("403");
    assertThat(sendRequest(token, "/v1/records", " ".repeat(33 << 20)).statusCode()).isEqualTo(413);
    String denseBody = "{\"records\":[" + "1,".repeat(2_000_000) + "1]}";
    for (String path : List.of("/v1/batches", "/mcp")) {
      assertThat(sendRequest(token, path, denseBody).body()).contains("2000000 JSON values");
    }
    fetchJson(token, "/v1/records", createRecordJson("\\\",[{".repeat(1000)));
    assertThatThrownBy(() ->
            startService(
                createOperatorSettings(),
                Json.newObject().put("bind", "0.0.0.0"),
                PolicyOptions.NONE))
        .isInstanceOf(InvalidRequestException.class)
        .hasMessageContaining("--allow-http");
    String pollHeaders =
        "GET /v1/follow?from=9999&wait=10 HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
            + addToken("auditor", Access.READ);
    var pollSockets = new ArrayList<Socket>();
    HttpResponse<String> response;
    do {
      for (int i = 0; i < 100; i++) {
        pollSockets.add(sendRawRequest(pollHeaders));
      }
      response = sendRequest(token, "/v1/checkpoint", null);
    } while (response.statusCode() == 200 && pollSockets.size() < 3000);
    assertThat(response.statusCode()).isEqualTo(503);
    assertThat(response.headers().firstValue("Retry-After")).isPresent();
    fetchJson(null, "/healthz", null);
    assertThat(
            fetchJson(token, "/v1/hooks/claude", createHookJson("PreToolUse", "1", "ls"))
                .toString())
        .contains("\"deny\"", "busy");
    assertThat(
            sendRequest(token, "/v1/hooks/claude", createHookJson("PostToolUse", "1", "ls"))
                .statusCode())
        .isEqualTo(503);
  }

  @Test
  void requiresReadTokenForReportPage() throws IOException {
    String writer = addToken("builder", Access.WRITE);
    String reader = addToken("auditor", Access.READ);
    startService();
    assertThat(sendRequest(null, "/", "token=" + writer).statusCode()).isEqualTo(401);
    String cookie =
        sendRequest(null, "/", "token=" + reader, "Origin", url)
            .headers()
            .firstValue("Set-Cookie")
            .orElseThrow();
    assertThat(cookie).contains("HttpOnly").doesNotContain(reader);
    fetchJson(writer, "/v1/statements", "{\"action\":\"deploy\",\"target\":\"just-now\"}");
    assertThat(sendRequest(null, "/", null, "Cookie", cookie).body()).contains("just-now");
    assertThat(sendRequest(null, "/v1/entries", null, "Cookie", cookie).statusCode())
        .isEqualTo(401);
    executeAsOperator(new TokenRevokeRequest(reader));
    assertThat(sendRequest(null, "/", null, "Cookie", cookie).statusCode()).isEqualTo(401);
  }

  @Test
  void authorizesTokenActorAndIsolatesSessions() throws IOException {
    String trusted = addToken("trusted", Access.WRITE);
    String other = addToken("other", Access.WRITE);
    writeFile("policy/all.cedar", "permit (principal == Agent::\"trusted\", action, resource);");
    startServiceWithPolicy();
    assertThat(fetchJson(trusted, "/v1/hooks/claude", createHookJson("PreToolUse", "1", "ls")))
        .isEqualTo(JsonObject.EMPTY);
    assertThat(
            fetchJson(other, "/v1/hooks/claude", createHookJson("PreToolUse", "1", "ls"))
                .toString())
        .contains("\"deny\"");
    assertThat(fetchJson(other, "/v1/hooks/claude", "{not json").toString()).contains("\"deny\"");
    fetchJson(other, "/v1/hooks/claude", createHookJson("PostToolUseFailure", "1", "ls"));
    assertThat(executeAsOperator(new ShowRequest("s", null)).toJson().get("unanswered").asLong())
        .isEqualTo(1);
    assertThat(
            runHook(createClientSettings(other), "claude", createHookJson("PreToolUse", "2", "ls")))
        .isEqualTo(2);
    assertThat(
            runHook(
                createClientSettings(trusted), "claude", createHookJson("PreToolUse", "2", "ls")))
        .isEqualTo(0);
    verifyPolicyEnforced();
    assertThat(
            Files.readAllLines(getWorkingDirectory().resolve("fleet/ledger.jsonl")).stream()
                .filter(line -> line.contains("\"verdict\":")))
        .isNotEmpty()
        .allMatch(line -> line.contains("\"caller\":"));
    service.close();
    assertThat(
            runHook(
                createClientSettings(trusted), "claude", createHookJson("PreToolUse", "3", "ls")))
        .isEqualTo(2);
  }

  @Test
  void returns503WithoutPathsWhenKeyIsMissing() throws IOException {
    String token = addToken("user", Access.WRITE);
    startService();
    DirectoryTrees.copyTree(
        tempDirectory.resolve("home/keys"), tempDirectory.resolve("other-node/keys"));
    executeSuccessfully(createSettings("other-node", "fleet"), new KeyRotateRequest(null, null));

    HttpResponse<String> response = sendRequest(token, "/v1/records", createRecordJson("x"));
    assertThat(response.statusCode()).isEqualTo(503);
    assertThat(response.body()).contains("key").doesNotContain(tempDirectory.toString());
    assertThat(sendRequest(null, "/readyz", null).statusCode()).isEqualTo(503);
  }

  @Test
  void anchorsPeriodically() throws IOException {
    String token = addToken("auditor", Access.READ);
    String authorityUrl =
        closeAfterTest(new TimeStampServer(getWorkingDirectory(), "tsa")).getUrl();
    startService(
        createOperatorSettings(),
        Json.newObject().put("tsa", authorityUrl).put("anchor_every", "1s"),
        PolicyOptions.NONE);
    for (int attempt = 0;
        attempt < 600 && fetchJson(token, "/v1/anchors", null).get("anchors").asList().isEmpty();
        attempt++) {
      LockSupport.parkNanos(100_000_000);
    }
    VerifyRequest request =
        VerifyRequestBuilder.builder()
            .trust(new TrustOptions(List.of("tsa-root.pem"), true))
            .build();
    assertThat(executeAsClient(token, request).toJson().toString())
        .contains("vouched for up to entry");
  }

  @Test
  @Timeout(60)
  void closeWaitsForRunningHandlers() throws Exception {
    var handlerStarted = new CompletableFuture<Boolean>();
    var handlerReleased = new CompletableFuture<Boolean>();
    LedgerProvider provider =
        name -> {
          if (!name.equals(LedgerProvider.DEFAULT_NAME)) {
            handlerStarted.complete(true);
            handlerReleased.join();
          }
          return null;
        };
    ServerSettings settings =
        RequestDecoder.decode(ServeOptions.class, Json.newObject().put("port", 0).build())
            .createSettings(
                createContext(createOperatorSettings()), PolicyOptions.NONE, System.err::println);
    var server = new LedgerServer(settings, provider);
    url = server.getUrl();
    Socket socket = startRequest("GET /ledgers/blocked/v1/entries", "token", 0, new byte[0]);
    handlerStarted.join();
    var closeTask =
        new FutureTask<>(() -> {
          server.close();
          return handlerReleased.isDone();
        });
    Thread closeThread = Thread.ofPlatform().start(closeTask);
    assertThat(socket.getInputStream().read()).isEqualTo(-1);
    while (closeThread.isAlive() && closeThread.getState() != Thread.State.TIMED_WAITING) {
      Thread.onSpinWait();
    }
    handlerReleased.complete(true);
    assertThat(closeTask.get()).as("the handler was released before close returned").isTrue();
  }
}
