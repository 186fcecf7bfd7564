package dev.deedbook.mcp.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.Deedbook;
import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationListener;
import dev.deedbook.api.OperationResult;
import dev.deedbook.api.Settings;
import dev.deedbook.api.admin.InitRequest;
import dev.deedbook.api.admin.RecoverRequest;
import dev.deedbook.api.capture.AppendRequestBuilder;
import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.api.evidence.Requirements;
import dev.deedbook.api.evidence.RequirementsBuilder;
import dev.deedbook.api.evidence.VerifyRequestBuilder;
import dev.deedbook.api.query.EntryFilterBuilder;
import dev.deedbook.api.query.LogRequest;
import dev.deedbook.json.Json;
import dev.deedbook.testing.ProcessResult;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The upstream server is a shell script that saves its input, then prints prepared responses. */
class StdioProxyTest {
  private static final PolicyOptions POLICY =
      new PolicyOptions(Path.of("policy"), Duration.ofSeconds(20));

  @TempDir Path directory;
  private Settings settings;

  @BeforeEach
  void createSettings() {
    settings =
        Settings.builder()
            .workingDirectory(directory)
            .log(".deedbook")
            .environment(
                Map.of(
                    "PATH",
                    System.getenv("PATH"),
                    "DEEDBOOK_HOME",
                    directory.resolve("home").toString()))
            .build();
  }

  private void executeSuccessfully(Operation<? extends OperationResult> operation)
      throws IOException {
    try (Deedbook deedbook = Deedbook.open(settings, OperationListener.NONE)) {
      assertThat(deedbook.execute(operation).getExitCode()).isEqualTo(ExitCodes.OK);
    }
  }

  private Path getEntriesFile() {
    return directory.resolve(".deedbook/ledger.jsonl");
  }

  private void writeFile(String name, String text) throws IOException {
    Files.createDirectories(directory.resolve(name).getParent());
    Files.writeString(directory.resolve(name), text);
  }

  private static String createCallJson(Object id, String tool, String extraParams) {
    return "{'jsonrpc':'2.0', 'id':"
        + id
        + ",'method':'tools/call','params':{'name':'"
        + tool
        + "','arguments':{'n':1.50}"
        + extraParams
        + "}}\n";
  }

  /** Runs the proxy in front of {@code script}. Single quotes in messages become double quotes. */
  private ProcessResult runScript(
      String script, String requests, String responses, PolicyOptions policyOptions)
      throws IOException {
    writeFile("responses", responses.replace('\'', '"'));
    var options = new ProxyOptions(List.of("sh", "-c", script), null, List.of(), null, null, null);
    var context = new OperationContext(settings, OperationListener.NONE, null);
    var input = new ByteArrayInputStream(requests.replace('\'', '"').getBytes(UTF_8));
    var output = new ByteArrayOutputStream();
    var log = new StringWriter();
    try (var recordingProxy = new RecordingProxy(context, options, policyOptions, log::append)) {
      int exitCode = recordingProxy.relayStdio(input, output);
      return new ProcessResult(exitCode, output.toString(UTF_8), log.toString());
    }
  }

  private ProcessResult runScript(String script, String requests, String responses)
      throws IOException {
    return runScript(script, requests, responses, PolicyOptions.NONE);
  }

  private ProcessResult runProxy(String requests, String responses) throws IOException {
    return runScript("cat >received; cat responses", requests, responses);
  }

  private ProcessResult runProxyWithPolicy(String requests) throws IOException {
    return runScript("cat >received", requests, "", POLICY);
  }

  private String readReceivedMessages() throws IOException {
    return Files.readString(directory.resolve("received")).replace('"', '\'');
  }

  private List<String> listOutcomes() throws IOException {
    var entries = new ArrayList<Json>();
    try (Deedbook deedbook = Deedbook.open(settings, OperationListener.NONE)) {
      deedbook.execute(
          new LogRequest(EntryFilterBuilder.builder().kind("action").build(), 0L, false),
          entry -> entries.add(entry.toJson()));
    }
    return entries.stream()
        .filter(entry -> !entry.get("tool").asText().equals("policy.decide"))
        .map(entry -> entry.get("tool").asText() + " " + entry.get("outcome").asText())
        .toList();
  }

  @Test
  void matchesResponsesByTypedIdAndRelaysBytesUnchanged() throws IOException {
    String requests =
        createCallJson(1, "a", "")
            + createCallJson("'1'", "b", "")
            + "["
            + createCallJson(2, "c", "").strip()
            + ","
            + createCallJson(3, "d", "").strip()
            + "]\r\n";
    String responses =
        "starting up\n{'id':1,'method':'roots/list'}\n[{'id':2,'error':{'code':1}}]\n{'id':'1','result':{'isError':true}}\n{'id':1.0,  'result':{}}\n";
    assertThat(
            runScript("cat >received; cat responses; exit 7", requests, responses)
                .assertExitCode(7)
                .stdout())
        .isEqualTo(responses.replace('\'', '"'));
    assertThat(readReceivedMessages()).isEqualTo(requests);
    assertThat(listOutcomes()).containsExactly("a succeeded", "b failed", "c failed", "d open");
  }

  @Test
  void exitsWithServerWhileChildProcessKeepsStdoutOpen() throws IOException {
    String child = "sleep 10 2>/dev/null &";
    long startNanos = System.nanoTime();
    assertThat(
            runScript(child + " echo last; sleep 0.3; exit 3", "", "").assertExitCode(3).stdout())
        .isEqualTo("last\n");
    assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).isLessThan(Duration.ofSeconds(9));
  }

  @Test
  void recordsCallBeforeForwarding() throws IOException {
    runScript(
            "read -r line; cp .deedbook/ledger.jsonl received", createCallJson(1, "early", ""), "")
        .assertExitCode(0);
    assertThat(readReceivedMessages()).contains("'action_class':'early'");
  }

  @Test
  void relaysAndRecordsPipelinedCalls() throws IOException {
    String requests =
        IntStream.range(0, 200)
            .mapToObj(id -> createCallJson(id, "t", ""))
            .collect(Collectors.joining());
    assertThat(runScript("sed -u 's/\"method.*/\"result\":{}}/'", requests, "").stdout().lines())
        .hasSize(200);
    assertThat(listOutcomes()).hasSize(200).containsOnly("t succeeded");
  }

  @Test
  void completesTaskOnResultNotOnHandle() throws IOException {
    runProxy(
        createCallJson(1, "a", "")
            + createCallJson(2, "b", "")
            + "{'id':3,'method':'tasks/get','params':{'taskId':'x'}}\n",
        "{'id':1,'result':{'resultType':'task','taskId':'x'}}\n{'id':2,'result':{'task':{'taskId':'y'}}}\n{'id':3,'result':{'status':'completed','result':{'isError':true}}}\n");
    assertThat(listOutcomes()).containsExactly("a failed", "b open");
  }

  @Test
  void spoolsCallWhileLedgerIsUnwritable() throws IOException {
    executeSuccessfully(new InitRequest(false));
    String entries = Files.readString(getEntriesFile());
    Files.writeString(getEntriesFile(), "");
    assertThat(runProxy(createCallJson(1, "a", ""), "{'id':1,'result':{}}\n").stderr())
        .contains("spooled");
    assertThat(readReceivedMessages()).contains("tools/call");
    Files.writeString(getEntriesFile(), entries);
    executeSuccessfully(new RecoverRequest(false));
    assertThat(listOutcomes()).containsExactly("a succeeded");
  }

  @Test
  void rejectsUnrecordableCallUnderPolicy() throws IOException {
    executeSuccessfully(AppendRequestBuilder.builder().actor("a").action("b").target("c").build());
    Files.writeString(getEntriesFile(), "");
    writeFile("policy/all.cedar", "permit (principal, action, resource);");
    assertThat(
            runProxyWithPolicy(createCallJson(1, "a", "") + "{'id':2,'method':'ping'}\n").stdout())
        .contains("could not record this call", "\"id\":1");
    assertThat(readReceivedMessages()).isEqualTo("{'id':2,'method':'ping'}\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'id':1,'method':'tools/call','params':{'name':'a','arguments':{'n':NaN}}}",
        "{'id':1,'method':'tools/call','method':'ping','params':{'name':'a'}}",
        "{'id':1,'Method':'tools/call','params':{'name':'a'}}",
        "{'id':1,'method':'tools/call','params':{'name':'a','NAME':'b'}}",
        "[[{'id':1,'method':'tools/call','params':{'name':'a'}}]]"
      })
  void rejectsAmbiguousMessage(String message) throws IOException {
    assertThat(runProxy(message + "\n", "").stdout()).contains("\"error\"");
    assertThat(readReceivedMessages()).isEmpty();
  }

  @Test
  void reportsInvalidPolicyAtStartup() throws IOException {
    writeFile("policy/a.cedar", "permit (");
    assertThat(runProxyWithPolicy("").stderr()).contains("every call will be denied", "a.cedar");
  }

  @Test
  void forwardsNeitherDeniedCallNorItsBatch() throws IOException {
    writeFile(
        "policy/a.cedar",
        "permit (principal == Agent::\"mcp-client\", action, resource == Tool::\"a\");");
    ProcessResult result =
        runProxyWithPolicy(
            createCallJson(1, "b", "")
                + "["
                + createCallJson(2, "a", "").strip()
                + ","
                + createCallJson(3, "b", "").strip()
                + "]\n"
                + createCallJson(4, "a", ""));
    assertThat(result.stdout().lines())
        .hasSize(2)
        .allMatch(line -> line.contains("No policy permits") && line.contains("\"isError\":true"));
    assertThat(readReceivedMessages()).isEqualTo(createCallJson(4, "a", ""));
    assertThat(listOutcomes()).containsExactly("b denied", "a denied", "b denied", "a open");
    Requirements requirements =
        RequirementsBuilder.builder()
            .requireProfile(List.of("deedbook-policy-enforced-v1"))
            .build();
    executeSuccessfully(VerifyRequestBuilder.builder().requirements(requirements).build());
  }

  @Test
  void cancelsHeldCallOnDisconnect() throws IOException {
    writeFile("policy/a.cedar", "@approval permit (principal, action, resource);");
    assertThat(runProxyWithPolicy(createCallJson(1, "a", "")).stdout()).contains("gave up");
    assertThat(listOutcomes()).containsExactly("a denied");
  }

  @Test
  void relaysOtherMessagesAndCancellationWhileCallIsHeld() throws IOException {
    writeFile("policy/a.cedar", "@approval permit (principal, action, resource);");
    String laterMessages =
        "{'id':2,'method':'ping'}\n{'method':'notifications/cancelled','params':{'requestId':1}}\n";
    assertThat(runProxyWithPolicy(createCallJson(1, "a", "") + laterMessages).stderr())
        .contains("deedbook approve");
    assertThat(readReceivedMessages()).isEqualTo(laterMessages);
    assertThat(listOutcomes()).containsExactly("a denied");
  }
}
