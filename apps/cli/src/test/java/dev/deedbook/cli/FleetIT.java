package dev.deedbook.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.json.Json;
import dev.deedbook.stream.Subprocesses;
import dev.deedbook.testing.TestPostgresServer;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Real nodes take concurrent writes while they are killed and their database is restarted. */
class FleetIT extends CliFixture {
  private static final int WRITER_COUNT = 8;
  private static final int WRITES_BETWEEN_FAULTS = 150;

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Map<String, Json> acknowledged = new ConcurrentHashMap<>();
  private final Set<String> checkpoints = ConcurrentHashMap.newKeySet();
  private final List<Node> nodes = new ArrayList<>();
  private volatile boolean done;

  private final class Node implements AutoCloseable {
    final List<String> command;
    final Map<String, String> environment;
    final int port;
    Process process;

    Node(String home, String... options) throws IOException {
      try (var freeSocket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        port = freeSocket.getLocalPort();
      }
      command =
          Stream.concat(
                  Stream.of(
                      TestResources.getRepositoryRoot().resolve("deedbook").toString(),
                      "serve",
                      "--port",
                      Integer.toString(port)),
                  Stream.of(options))
              .toList();
      environment = createEnvironment(home);
      start();
      nodes.add(closeAfterTest(this));
    }

    void start() throws IOException {
      process =
          Subprocesses.createBuilder(command, getWorkingDirectory(), environment)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      assertThat(process.inputReader(UTF_8).readLine()).startsWith("Listening");
    }

    @Override
    public void close() {
      process.destroyForcibly().onExit().join();
    }
  }

  /** Returns the response of any node, or null if none responds. */
  private Json sendToAnyNode(String token, String path, String key) throws InterruptedException {
    Node node = nodes.get(ThreadLocalRandom.current().nextInt(nodes.size()));
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + node.port + path))
            .header("Authorization", "Bearer " + token)
            .timeout(Duration.ofSeconds(60));
    try {
      HttpResponse<String> response =
          client.send(
              (key == null
                      ? request
                      : request
                          .header("Idempotency-Key", key)
                          .POST(HttpRequest.BodyPublishers.ofString(ServiceFixture.request(key))))
                  .build(),
              HttpResponse.BodyHandlers.ofString());
      assertThat(response.statusCode()).as(response.body()).isIn(200, 503);
      assertThat(response.body()).doesNotContain("\"invalid\"");
      return response.statusCode() == 200 ? Json.parse(response.body()) : null;
    } catch (IOException e) {
      return null;
    }
  }

  private boolean write(String token, String base, int writer) throws InterruptedException {
    for (int n = 0; !done; n++) {
      String key = writer + "-" + n;
      Json responseBody = sendToAnyNode(token, base + "/v1/records", key);
      for (; responseBody == null; responseBody = sendToAnyNode(token, base + "/v1/records", key)) {
        Thread.sleep(20);
      }
      acknowledged.put(key, responseBody);
      Optional.ofNullable(n % 5 == 0 ? sendToAnyNode(token, base + "/v1/checkpoint", null) : null)
          .ifPresent(state -> checkpoints.add(state.get("checkpoint").asText()));
    }
    return true;
  }

  private void writeThroughFaults(String token, String base, String log, Runnable databaseFault)
      throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());
    List<Future<Boolean>> writers =
        IntStream.range(0, WRITER_COUNT)
            .mapToObj(writer -> threads.submit(() -> write(token, base, writer)))
            .toList();
    for (int fault = 0; fault <= 6; fault++) {
      int targetCount = acknowledged.size() + WRITES_BETWEEN_FAULTS;
      for (int waited = 0;
          acknowledged.size() < targetCount && writers.stream().noneMatch(Future::isDone);
          waited++) {
        assertThat(waited).isLessThan(12_000);
        Thread.sleep(10);
      }
      if (fault % 3 == 1) {
        databaseFault.run();
      }
      Node killedNode = nodes.get(fault % nodes.size());
      killedNode.close();
      killedNode.start();
    }
    done = true;
    for (Future<Boolean> writer : writers) {
      writer.get(2, TimeUnit.MINUTES);
    }
    nodes.forEach(Node::close);
    assertExactlyOnceOnOneHistory(log);
  }

  private void assertExactlyOnceOnOneHistory(String log) throws IOException {
    Map<String, Long> stored =
        runCli("log", "--log", log, "--kind", "request", "--limit", "0", "--json")
            .assertExitCode(0)
            .stdout()
            .lines()
            .map(Json::parse)
            .collect(
                Collectors.toMap(
                    entry -> entry.get("summary").asText(), entry -> entry.get("n").asLong()));
    assertThat(stored)
        .hasSameSizeAs(acknowledged)
        .allSatisfy(
            (key, n) -> assertThat(acknowledged.get(key).get("entry").asLong()).isEqualTo(n));
    var arguments = new ArrayList<>(List.of("verify", "--any-signer", "--log", log));
    for (String checkpoint : checkpoints) {
      arguments.add("--checkpoint=" + writeFile("checkpoints/" + arguments.size(), checkpoint));
    }
    assertThat(checkpoints).hasSizeGreaterThan(20);
    runCli(arguments.toArray()).assertExitCode(0);
  }

  @Test
  void oneNodeOnADirectory() throws Exception {
    String token =
        runCliForJson("token", "add", "--log", "fleet", "--actor", "user", "--write")
            .get("token")
            .asText();
    new Node("home", "--log", "fleet");
    writeThroughFaults(token, "", "fleet", () -> {});
  }

  @Test
  void threeNodesOnADatabase() throws Exception {
    TestPostgresServer server = closeAfterTest(new TestPostgresServer());
    String database = server.createDatabase();
    String log = database + (database.contains("?") ? "&" : "?") + "ledger=team";
    runCli("key", "new", "--out", "ledger.key").assertExitCode(0);
    String token =
        runCliForJson(
                "token",
                "add",
                "--log",
                log,
                "--key-file",
                "ledger.key",
                "--actor",
                "user",
                "--write")
            .get("token")
            .asText();
    for (String home : List.of("one", "two", "three")) {
      new Node(home, "--database", database, "--key-file", "ledger.key");
    }
    writeThroughFaults(
        token,
        "/ledgers/team",
        log,
        () -> {
          server.kill();
          server.start();
        });
  }
}
