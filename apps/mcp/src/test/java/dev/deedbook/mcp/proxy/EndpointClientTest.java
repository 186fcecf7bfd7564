package dev.deedbook.mcp.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.mcp.JsonRpc;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The client against a mock server, with a sleeper that records each delay and returns. */
@Timeout(60)
class EndpointClientTest {
  private static final String RESULT = "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}";

  private interface Responder {
    void respond(HttpExchange exchange) throws IOException;
  }

  /** Each request as its method, session id and Last-Event-ID. */
  private final List<String> requestLog = new CopyOnWriteArrayList<>();

  /** The responses to tool calls and GETs, in order. After them calls succeed and GETs get 405. */
  private final Queue<Responder> scriptedResponses = new ConcurrentLinkedQueue<>();

  private final List<Long> delaysMillis = new CopyOnWriteArrayList<>();
  private final List<String> receivedLines = new CopyOnWriteArrayList<>();
  private volatile String liveSessionId = "s1";
  private volatile String serverVersion = "2025-11-25";
  private HttpServer server;
  private EndpointClient client;

  @BeforeEach
  void startSession() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::handleRequest);
    server.start();
    URI url = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/mcp");
    client =
        new EndpointClient(
            new Upstream.Endpoint(url, Map.of()), delay -> delaysMillis.add(delay.toMillis()));
    postRequest("initialize", "{}");
    requestLog.clear();
    receivedLines.clear();
  }

  @AfterEach
  void stopServer() {
    client.close();
    server.stop(0);
  }

  private void handleRequest(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readAllBytes();
    JsonSpan message = JsonSpan.of(body.length == 0 ? "{}".getBytes(UTF_8) : body);
    String method = body.length == 0 ? exchange.getRequestMethod() : JsonRpc.getMethod(message);
    String sessionId = exchange.getRequestHeaders().getFirst("Mcp-Session-Id");
    requestLog.add(
        Stream.of(
                method,
                message.get("params").getFirstNonNull("uri", "level").textOrNull(),
                sessionId,
                exchange.getRequestHeaders().getFirst("Last-Event-ID"))
            .filter(Objects::nonNull)
            .collect(Collectors.joining(" ")));
    if (method.equals("initialize")) {
      exchange.getResponseHeaders().set("Mcp-Session-Id", liveSessionId);
      String result = "{\"protocolVersion\":\"" + serverVersion + "\"}";
      createResponder(200, "application/json", RESULT.replace("{}", result)).respond(exchange);
    } else if (sessionId != null && !sessionId.equals(liveSessionId)) {
      createStatusResponder(404).respond(exchange);
    } else if (List.of("tools/call", "GET").contains(method) && !scriptedResponses.isEmpty()) {
      scriptedResponses.remove().respond(exchange);
    } else if (JsonRpc.isRequest(message)) {
      createResponder(200, "application/json", RESULT).respond(exchange);
    } else {
      createStatusResponder(body.length == 0 ? 405 : 202).respond(exchange);
    }
  }

  private static Responder createResponder(int status, String contentType, String body) {
    return exchange -> {
      exchange.getResponseHeaders().set("Content-Type", contentType);
      exchange.getResponseHeaders().set("Connection", "close");
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(body.getBytes(UTF_8));
      exchange.close();
    };
  }

  private static Responder createStatusResponder(int status) {
    return createResponder(status, "text/plain", "");
  }

  private void scriptStreams(String... bodies) {
    for (String body : bodies) {
      scriptedResponses.add(createResponder(200, SseReader.MEDIA_TYPE, body));
    }
  }

  private EndpointClient.Unanswered postRequest(String method, String params) {
    return postMessage("{\"id\":1,\"method\":\"" + method + "\",\"params\":" + params + "}");
  }

  private EndpointClient.Unanswered postMessage(String message) {
    byte[] line = message.getBytes(UTF_8);
    return client.postMessage(
        line, JsonSpan.of(line), received -> receivedLines.add(new String(received, UTF_8).trim()));
  }

  @Test
  void pollsWithoutLimitAtTheLatestRetryDelay() {
    scriptStreams("id: a\nretry: 7000\ndata:\n\n");
    scriptStreams(Collections.nCopies(30, ": nothing yet\n\n").toArray(String[]::new));
    scriptStreams("id: b\n\nretry: x\n\nretry:25\r\n", "data: " + RESULT + "\n\n");

    assertThat(postRequest("tools/call", "{}").requests()).isEmpty();
    assertThat(receivedLines).containsExactly(RESULT);
    var expectedDelays = new ArrayList<>(Collections.nCopies(31, 7000L));
    expectedDelays.add(25L);
    assertThat(delaysMillis).isEqualTo(expectedDelays);
    assertThat(requestLog).endsWith("GET s1 a", "GET s1 b");
  }

  @Test
  void resumesAfterABrokenConnectionAndTransientStatuses() {
    scriptedResponses.add(exchange -> {
      exchange.getResponseHeaders().set("Content-Type", SseReader.MEDIA_TYPE);
      exchange.sendResponseHeaders(200, 1000);
      exchange.getResponseBody().write("id: a\n\n".getBytes(UTF_8));
      exchange.getResponseBody().flush();
      throw new IOException("closes the connection before Content-Length bytes");
    });
    scriptedResponses.add(createStatusResponder(503));
    scriptedResponses.add(createStatusResponder(409));
    scriptStreams("data: " + RESULT + "\n\n");

    assertThat(postRequest("tools/call", "{}").requests()).isEmpty();
    assertThat(delaysMillis).containsExactly(500L, 1000L, 2000L);
  }

  @Test
  void reportsARequestAfterFiveConsecutiveFailures() {
    scriptStreams("id: a\nretry: 3000\n\n");
    scriptedResponses.addAll(Collections.nCopies(9, createStatusResponder(502)));

    assertThat(postRequest("tools/call", "{}").cause()).contains("HTTP 502");
    assertThat(delaysMillis).containsExactly(3000L, 3000L, 3000L, 4000L, 8000L);
  }

  @Test
  void stopsPollingWhenResumptionIsRefusedOrTheIdIsReset() {
    scriptStreams("id: a\n\n");
    assertThat(postRequest("tools/call", "{}").cause()).contains("HTTP 405");
    scriptStreams("id: a\n\nid:\n\n");
    assertThat(postRequest("tools/call", "{}").requests()).hasSize(1);
    assertThat(requestLog).containsExactly("tools/call s1", "GET s1 a", "tools/call s1");
  }

  @Test
  void restoresAnExpiredSessionAndPostsTheRequestAgain() {
    postRequest("logging/setLevel", "{\"level\":\"info\"}");
    postRequest("logging/setLevel", "{\"level\":\"debug\"}");
    postRequest("resources/subscribe", "{\"uri\":\"kept\"}");
    postRequest("resources/subscribe", "{\"uri\":\"dropped\"}");
    postRequest("resources/unsubscribe", "{\"uri\":\"dropped\"}");
    requestLog.clear();
    receivedLines.clear();
    liveSessionId = "s2";

    assertThat(postRequest("tools/call", "{}").requests()).isEmpty();
    assertThat(receivedLines).containsExactly(RESULT);
    assertThat(requestLog)
        .containsExactly(
            "tools/call s1",
            "initialize",
            "notifications/initialized s2",
            "logging/setLevel debug s2",
            "resources/subscribe kept s2",
            "tools/call s2");
  }

  @Test
  void concurrentRequestsShareOneNewSession() throws InterruptedException {
    liveSessionId = "s2";
    try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
      Callable<?> call = () -> postRequest("tools/call", "{}");
      executor.invokeAll(Collections.nCopies(8, call));
    }
    assertThat(receivedLines).isEqualTo(Collections.nCopies(8, RESULT));
    assertThat(requestLog).containsOnlyOnce("initialize");
  }

  @Test
  void neverPostsAnAcceptedRequestOrAResponseTwice() {
    scriptStreams("id: a\n\n");
    scriptedResponses.add(createStatusResponder(404));
    assertThat(postRequest("tools/call", "{}").cause()).contains("session expired");
    assertThat(requestLog).containsExactly("tools/call s1", "GET s1 a");

    requestLog.clear();
    liveSessionId = "s2";
    postMessage(RESULT);
    assertThat(requestLog).containsExactly(" s1", "initialize", "notifications/initialized s2");
  }

  @Test
  void rejectsANewSessionOfAnotherVersionAndTriesAgainLater() {
    liveSessionId = "s2";
    serverVersion = "2025-03-26";
    assertThat(postRequest("tools/call", "{}").cause()).contains("protocol version 2025-11-25");
    serverVersion = "2025-11-25";
    assertThat(postRequest("tools/call", "{}").requests()).isEmpty();
  }

  @Test
  void forwardsThe404OfAStatelessRequest() {
    String error = "{\"jsonrpc\":\"2.0\",\"id\":1,\"error\":{\"code\":-32601}}";
    scriptedResponses.add(createResponder(404, "application/json", error));
    postRequest(
        "tools/call",
        "{\"_meta\":{\"" + JsonRpc.META_PREFIX + "protocolVersion\":\"2026-07-28\"}}");
    assertThat(receivedLines).containsExactly(error);
    assertThat(requestLog).containsExactly("tools/call");
  }

  @Test
  void theListenerResumesItsStreamAndRenewsTheSession() {
    String notification = "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/message\"}";
    scriptedResponses.add(exchange -> {
      liveSessionId = "s2";
      createResponder(200, SseReader.MEDIA_TYPE, "id: a\nretry: 9000\n\n").respond(exchange);
    });
    scriptStreams("data: " + notification + "\n\n");
    var firstMessage = new CompletableFuture<String>();

    client.startListening(line -> firstMessage.complete(new String(line, UTF_8).trim()));

    assertThat(firstMessage).succeedsWithin(Duration.ofSeconds(50)).isEqualTo(notification);
    assertThat(delaysMillis).startsWith(9000L);
    assertThat(List.copyOf(requestLog))
        .startsWith("GET s1", "GET s1 a", "initialize", "notifications/initialized s2", "GET s2");
  }
}
