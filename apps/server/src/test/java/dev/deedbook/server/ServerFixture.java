package dev.deedbook.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.deedbook.api.Deedbook;
import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationException;
import dev.deedbook.api.OperationListener;
import dev.deedbook.api.OperationResult;
import dev.deedbook.api.RequestDecoder;
import dev.deedbook.api.Settings;
import dev.deedbook.api.SettingsBuilder;
import dev.deedbook.api.admin.TokenAddRequest;
import dev.deedbook.api.capture.AppendRequest;
import dev.deedbook.api.capture.AppendRequestBuilder;
import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.api.evidence.Requirements;
import dev.deedbook.api.evidence.RequirementsBuilder;
import dev.deedbook.api.evidence.VerifyRequest;
import dev.deedbook.api.evidence.VerifyRequestBuilder;
import dev.deedbook.api.evidence.VerifyResult;
import dev.deedbook.api.hooks.HookRequestBuilder;
import dev.deedbook.api.query.EntryFilter;
import dev.deedbook.api.query.LogRequest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.mcp.proxy.ProxyOptions;
import dev.deedbook.mcp.proxy.RecordingProxy;
import dev.deedbook.payload.Request;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.testing.DirectoryTrees;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** A service in this process on the ledger "fleet", and clients with their own home directory. */
abstract class ServerFixture {
  /** The permissions of a token. */
  enum Access {
    READ,
    WRITE,
    READ_WRITE
  }

  static final String EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

  @TempDir Path tempDirectory;
  RunningService service;
  String url;

  private final Deque<AutoCloseable> resources = new ArrayDeque<>();
  private final HttpClient httpClient =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** The JDK reads its server limits once, so they must be set before any mock server starts. */
  @BeforeAll
  static void setHttpServerLimits() throws IllegalAccessException {
    MethodHandles.lookup().ensureInitialized(LedgerServer.class);
  }

  <T extends AutoCloseable> T closeAfterTest(T resource) {
    resources.push(resource);
    return resource;
  }

  @AfterEach
  void closeResources() throws Exception {
    httpClient.shutdownNow();
    for (AutoCloseable resource : resources) {
      resource.close();
    }
  }

  Path getWorkingDirectory() throws IOException {
    return Files.createDirectories(tempDirectory.resolve("work"));
  }

  Path writeFile(String name, String text) throws IOException {
    Path file = getWorkingDirectory().resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  static void replaceTree(Path source, Path target) throws IOException {
    new DurableFiles().delete(target);
    DirectoryTrees.copyTree(source, target);
  }

  /** Returns settings with the home directory {@code home}, and pairs of variable and value. */
  Settings createSettings(String home, String log, String... variables) throws IOException {
    var environment = new HashMap<String, String>();
    environment.put("PATH", System.getenv("PATH"));
    environment.put("DEEDBOOK_HOME", tempDirectory.resolve(home).toString());
    for (int i = 0; i < variables.length; i += 2) {
      environment.put(variables[i], variables[i + 1]);
    }
    return Settings.builder()
        .workingDirectory(getWorkingDirectory())
        .environment(environment)
        .log(log)
        .build();
  }

  Settings createOperatorSettings() throws IOException {
    return createSettings("home", "fleet");
  }

  Settings createClientSettings(String token) throws IOException {
    return createSettings("client", url, "DEEDBOOK_TOKEN", token);
  }

  static Settings addRedaction(Settings settings, String pattern) {
    return SettingsBuilder.builder(settings).redact(List.of(pattern)).build();
  }

  static OperationContext createContext(Settings settings) {
    return new OperationContext(settings, OperationListener.NONE, null);
  }

  /** Opens the ledger for this operation only, so that no state is shared with the next. */
  static <R> R execute(Settings settings, Operation<R> operation) throws IOException {
    try (Deedbook deedbook = Deedbook.open(settings, OperationListener.NONE)) {
      return deedbook.execute(operation);
    }
  }

  /** Executes {@code operation}, and asserts that it succeeds. */
  static <R extends OperationResult> R executeSuccessfully(
      Settings settings, Operation<R> operation) throws IOException {
    R result = execute(settings, operation);
    assertThat(result.getExitCode()).as("%s", result).isEqualTo(ExitCodes.OK);
    return result;
  }

  <R extends OperationResult> R executeAsOperator(Operation<R> operation) throws IOException {
    return executeSuccessfully(createOperatorSettings(), operation);
  }

  <R extends OperationResult> R executeAsClient(String token, Operation<R> operation)
      throws IOException {
    return executeSuccessfully(createClientSettings(token), operation);
  }

  /** Asserts that {@code operation} throws with {@code exitCode}, and returns the message. */
  String assertClientFails(int exitCode, String token, Operation<?> operation) {
    OperationException failure =
        assertThrows(
            OperationException.class, () -> execute(createClientSettings(token), operation));
    assertThat(failure.getExitCode()).as(failure.getMessage()).isEqualTo(exitCode);
    return failure.getMessage();
  }

  static List<Json> listEntries(Settings settings, EntryFilter filter) throws IOException {
    var entries = new ArrayList<Json>();
    try (Deedbook deedbook = Deedbook.open(settings, OperationListener.NONE)) {
      deedbook.execute(new LogRequest(filter, 0L, false), entry -> entries.add(entry.toJson()));
    }
    return entries;
  }

  static AppendRequest createStatement(String target) {
    return AppendRequestBuilder.builder().actor("builder").action("deploy").target(target).build();
  }

  VerifyResult verifyPolicyEnforced() throws IOException {
    return executeAsOperator(createPolicyVerifyRequest());
  }

  static VerifyRequest createPolicyVerifyRequest() {
    Requirements requirements =
        RequirementsBuilder.builder()
            .requireProfile(List.of("deedbook-policy-enforced-v1"))
            .build();
    return VerifyRequestBuilder.builder().requirements(requirements).build();
  }

  /** Returns the exit code of {@code agent}'s hook command for {@code event}. */
  static int runHook(Settings settings, String agent, String event) throws IOException {
    return execute(
            settings, HookRequestBuilder.builder().agent(agent).event(toStream(event)).build())
        .exitCode();
  }

  /** Relays {@code input} to an MCP server that answers each call, and returns the output. */
  String runProxy(String token, String input, Consumer<String> log) throws IOException {
    var options =
        new ProxyOptions(
            List.of("sed", "-u", "s/\"method.*/\"result\":{}}/"),
            null,
            List.of(),
            null,
            null,
            null);
    var output = new ByteArrayOutputStream();
    try (var proxy =
        new RecordingProxy(
            createContext(createClientSettings(token)), options, PolicyOptions.NONE, log)) {
      assertThat(proxy.relayStdio(toStream(input), output)).isZero();
    }
    return output.toString(UTF_8);
  }

  static InputStream toStream(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }

  String addToken(String actor, Access access) throws IOException {
    return executeAsOperator(
            new TokenAddRequest(actor, access != Access.WRITE, access != Access.READ))
        .secret();
  }

  void startService() throws IOException {
    startService(createOperatorSettings(), Json.newObject(), PolicyOptions.NONE);
  }

  /** Starts the service with the members of {@link ServeOptions}, on its last port if any. */
  void startService(Settings settings, JsonObject.Builder options, PolicyOptions policyOptions)
      throws IOException {
    options.put("port", url == null ? 0 : URI.create(url).getPort());
    service =
        closeAfterTest(
            RunningService.start(
                createContext(settings),
                RequestDecoder.decode(ServeOptions.class, options.build()),
                policyOptions,
                System.err::println));
    url = service.getUrl();
  }

  /** Starts the service under the policies in the directory "policy". */
  void startServiceWithPolicy() throws IOException {
    startService(
        createOperatorSettings(), Json.newObject(), new PolicyOptions(Path.of("policy"), null));
  }

  /** Sends a POST request, or a GET request if {@code body} is null. */
  HttpResponse<String> sendRequest(String token, String path, String body, String... headers)
      throws IOException {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path));
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    for (int i = 0; i < headers.length; i += 2) {
      request.header(headers[i], headers[i + 1]);
    }
    try {
      return httpClient.send(
          (body == null ? request : request.POST(HttpRequest.BodyPublishers.ofString(body)))
              .build(),
          HttpResponse.BodyHandlers.ofString());
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  Json fetchJson(String token, String path, String body, String... headers) throws IOException {
    HttpResponse<String> response = sendRequest(token, path, body, headers);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return Json.parse(response.body());
  }

  static String createRecordJson(String objective) {
    return "{\"schema\":\"bellbook.request.v1\",\"data\":" + Request.of(objective).toJson() + "}";
  }

  static String createHookJson(String event, String id, String command) {
    return "{\"hook_event_name\":\""
        + event
        + "\",\"session_id\":\"s\",\"tool_use_id\":\""
        + id
        + "\",\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\""
        + command
        + "\"}}";
  }

  /**
   * Sends a request's headers and {@code bodyStart}, and leaves the connection open without
   * reading.
   */
  Socket startRequest(String methodAndPath, String token, long contentLength, byte[] bodyStart)
      throws IOException {
    var socket = closeAfterTest(new Socket());
    socket.setReceiveBufferSize(4096);
    socket.connect(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), URI.create(url).getPort()));
    String headers =
        "%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n"
            .formatted(methodAndPath, token, contentLength);
    socket.getOutputStream().write(headers.getBytes(UTF_8));
    socket.getOutputStream().write(bodyStart);
    return socket;
  }
}
