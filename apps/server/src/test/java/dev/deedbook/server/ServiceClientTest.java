package dev.deedbook.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationResult;
import dev.deedbook.api.Settings;
import dev.deedbook.api.admin.ActorAddRequestBuilder;
import dev.deedbook.api.admin.EraseRequestBuilder;
import dev.deedbook.api.admin.KeyPublicRequest;
import dev.deedbook.api.admin.KeyRotateRequest;
import dev.deedbook.api.admin.RecoverRequest;
import dev.deedbook.api.admin.TokenAddRequest;
import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.api.decisions.CandidateAddRequestBuilder;
import dev.deedbook.api.decisions.EvaluationAddRequestBuilder;
import dev.deedbook.api.decisions.EvaluationOutcome;
import dev.deedbook.api.decisions.RecordOptions;
import dev.deedbook.api.decisions.RetractRequestBuilder;
import dev.deedbook.api.decisions.SelectRequestBuilder;
import dev.deedbook.api.evidence.ReportRequestBuilder;
import dev.deedbook.api.evidence.VerifyRequest;
import dev.deedbook.api.evidence.VerifyRequestBuilder;
import dev.deedbook.api.export.ExportRequestBuilder;
import dev.deedbook.api.export.ProveRequestBuilder;
import dev.deedbook.api.imports.ImportRequest;
import dev.deedbook.api.input.TrustOptions;
import dev.deedbook.api.query.EntryFilter;
import dev.deedbook.api.query.EntryFilterBuilder;
import dev.deedbook.api.query.LogRequest;
import dev.deedbook.api.query.QueryRequest;
import dev.deedbook.api.query.ShowRequest;
import dev.deedbook.api.query.StatsRequestBuilder;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.Commit;
import dev.deedbook.ledger.Head;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.mcp.McpOptions;
import dev.deedbook.propose.Propose;
import dev.deedbook.query.Query;
import dev.deedbook.remote.ServiceClient;
import dev.deedbook.remote.ServiceStore;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.testing.ProcessResult;
import dev.deedbook.testing.TestResources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The api, the hooks and the MCP relay as clients of a service. */
class ServiceClientTest extends ServerFixture {
  private static final ImportRequest IMPORT_EXAMPLE =
      ImportRequest.of(TestResources.getRepositoryRoot().resolve("examples/session.jsonl"));

  private String relayMcpMessages(String token, String input) throws IOException {
    var output = new ByteArrayOutputStream();
    new McpOptions(null, null)
        .serveMessages(createContext(createClientSettings(token)), toStream(input), output);
    return output.toString(UTF_8);
  }

  private static String exportReceipt(Settings settings) throws IOException {
    var output = new ByteArrayOutputStream();
    executeSuccessfully(settings, ExportRequestBuilder.builder().build().writeTo(() -> output));
    return output.toString(UTF_8);
  }

  @Test
  void mcpRelayMirrorsHeadersAndForwardsErrors() throws IOException {
    String token = addToken("builder", Access.WRITE);
    startService();
    String request =
        """
        {"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"_meta":{\
        "io.modelcontextprotocol/protocolVersion":"2026-07-28",\
        "io.modelcontextprotocol/clientCapabilities":{}}}}
        """;
    assertThat(sendRequest(token, "/mcp", request).statusCode()).isEqualTo(400);
    String input =
        request + request.replace("tools/list", "prompts/list") + request.replace("2026", "2099");
    assertThat(relayMcpMessages(token, input))
        .containsSubsequence("append_record", "-32601", "-32022");
  }

  @Test
  void writeOnlyTokenRecordsSessionsAndStatements() throws IOException {
    String token = addToken("builder", Access.WRITE);
    startService();
    Json remoteResult = executeAsClient(token, IMPORT_EXAMPLE).toJson();
    Json localResult =
        executeSuccessfully(createSettings("home", "local"), IMPORT_EXAMPLE).toJson();
    assertThat(remoteResult.asObject().withoutMember("added"))
        .isEqualTo(localResult.asObject().withoutMember("added"));
    assertThat(executeAsClient(token, IMPORT_EXAMPLE).addedCount()).isZero();
    executeAsClient(token, createStatement("password=hunter2hunter2"));
    assertThat(
            runHook(
                createClientSettings(token), "claude", createHookJson("PreToolUse", "1", "make")))
        .isEqualTo(0);
    assertThat(
            runHook(
                createClientSettings(token), "claude", createHookJson("PostToolUse", "1", "make")))
        .isEqualTo(0);
    String call =
        "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"append_record\",\"arguments\":{\"actor\":\"a\",\"action\":\"b\",\"target\":\"c\"}}}\n";
    assertThat(relayMcpMessages(token, call)).contains("record_hash");
    assertThat(runProxy(token, call, System.err::println)).contains("\"result\"");
    EntryFilterBuilder filter = EntryFilterBuilder.builder().actor("builder");
    assertThat(listEntries(createOperatorSettings(), filter.build()).toString())
        .contains("make", "append_record")
        .doesNotContain("hunter2");
    assertThat(listEntries(createOperatorSettings(), filter.kind("action").outcome("open").build()))
        .isEmpty();
    assertThat(assertClientFails(65, token, new LogRequest(EntryFilter.ALL, null, false)))
        .contains("--read");
    assertThat(assertClientFails(65, "wrong", createStatement("x"))).contains("token");
    assertThat(tempDirectory.resolve("client/keys")).doesNotExist();
  }

  @Test
  void remoteResultsEqualLocalResults() throws IOException {
    executeAsOperator(IMPORT_EXAMPLE);
    String token = addToken("builder", Access.READ_WRITE);
    startService();
    executeAsClient(
        token,
        CandidateAddRequestBuilder.builder()
            .gitTree(EMPTY_TREE)
            .options(new RecordOptions(null, "first", null))
            .build());
    EvaluationAddRequestBuilder evaluation =
        EvaluationAddRequestBuilder.builder()
            .criterion("speed")
            .outcome(EvaluationOutcome.fromScore(BigDecimal.TWO));
    executeAsClient(token, evaluation.build());
    executeAsClient(token, SelectRequestBuilder.builder().by("speed").build());
    executeAsClient(
        token, RetractRequestBuilder.builder().criterion("speed").reason("broken").build());

    Settings client = createClientSettings(token);
    Settings operator = createOperatorSettings();
    assertThat(listEntries(client, EntryFilter.ALL))
        .isEqualTo(listEntries(operator, EntryFilter.ALL));
    assertThat(exportReceipt(client)).isEqualTo(exportReceipt(operator));
    List<Operation<? extends OperationResult>> reads =
        List.of(
            StatsRequestBuilder.builder().build(),
            new ShowRequest("last", null),
            new ShowRequest("first", null),
            new QueryRequest(Query.FRONTIER, null, null),
            new QueryRequest(Query.STANDING, "first", null),
            ProveRequestBuilder.builder().id("first").build(),
            new KeyPublicRequest(null, null));
    for (Operation<? extends OperationResult> read : reads) {
      assertThat(executeAsClient(token, read).toJson()).isEqualTo(executeAsOperator(read).toJson());
    }

    assertThat(execute(client, VerifyRequest.ofLedger()).getExitCode()).isEqualTo(4);
    var trust =
        new TrustOptions(
            List.of(executeAsOperator(new KeyPublicRequest(null, null)).text()), false);
    assertThat(execute(client, VerifyRequestBuilder.builder().trust(trust).build()).getExitCode())
        .isEqualTo(2);
    executeAsClient(token, ReportRequestBuilder.builder().out(Path.of("page.html")).build());

    List<Operation<?>> forbiddenOperations =
        List.of(
            ActorAddRequestBuilder.builder().name("x").build(),
            new KeyRotateRequest(null, null),
            new TokenAddRequest("x", false, true),
            EraseRequestBuilder.builder().session("last").yes(true).build(),
            new RecoverRequest(false),
            evaluation.options(new RecordOptions("checker", null, null)).build());
    for (Operation<?> operation : forbiddenOperations) {
      assertClientFails(65, token, operation);
    }
  }

  @Test
  void detectsRollbackAndForkButAcceptsKeyRotation() throws IOException {
    String token = addToken("builder", Access.WRITE);
    startService();
    executeAsClient(token, createStatement("one"));
    executeAsOperator(new KeyRotateRequest(null, null));
    replaceTree(getWorkingDirectory().resolve("fleet"), getWorkingDirectory().resolve("backup"));
    executeAsClient(token, createStatement("two"));
    service.close();
    replaceTree(getWorkingDirectory().resolve("backup"), getWorkingDirectory().resolve("fleet"));
    new DurableFiles().delete(tempDirectory.resolve("home/notes"));
    startService();
    assertThat(assertClientFails(1, token, createStatement("three"))).contains("rolled back");
    executeAsOperator(createStatement("other"));
    assertThat(assertClientFails(1, token, createStatement("three"))).contains("forked");
    assertThat(getWorkingDirectory().resolve("fleet/ledger.jsonl"))
        .content(UTF_8)
        .doesNotContain("three");
  }

  @Test
  void ledgerCommitsWithWriteOnlyToken() throws IOException {
    String token = addToken("user", Access.WRITE);
    startService();
    Options options =
        Options.defaults().withHome(UserDirectories.fromRoot(tempDirectory.resolve("client")));
    try (Ledger ledger =
        Ledger.open(
            new ServiceStore(
                new ServiceClient(url, createClientSettings(token).environment(), options.home())),
            options)) {
      Commit first = ledger.commit(Propose.request("Ship").by("user"));
      var head = new Head(first.entry().n() + 1, first.entry().hash());
      assertThat(
              ledger
                  .commitAfter(head, List.of(Propose.request("Next").by("user")))
                  .getFirst()
                  .isAccepted())
          .isTrue();
      assertThatThrownBy(
              () -> ledger.commitAfter(head, List.of(Propose.request("Late").by("user"))))
          .isInstanceOfSatisfying(
              LedgerException.class,
              e -> assertThat(e.getProblem()).isEqualTo(LedgerException.Problem.HEAD_MOVED));
    }
  }

  @Test
  void verifiesCertificateAndNeverSendsTokenUnencrypted() throws IOException {
    String token = addToken("builder", Access.WRITE);
    ProcessResult.runCommand(
            getWorkingDirectory(),
            Map.of(),
            List.of(
                (TestResources.findExecutable("openssl")
                        + " req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout tls.key -out tls.pem")
                    .split(" ", -1)))
        .assertExitCode(0);
    startService(
        createOperatorSettings(),
        Json.newObject().put("tls_cert", "tls.pem").put("tls_key", "tls.key"),
        PolicyOptions.NONE);
    assertClientFails(65, token, createStatement("untrusted"));
    Settings settings =
        createSettings(
            "client",
            url,
            "DEEDBOOK_TOKEN",
            token,
            "DEEDBOOK_CA",
            getWorkingDirectory().resolve("tls.pem").toString());
    executeSuccessfully(settings, createStatement("trusted"));
    assertThatThrownBy(() ->
            new ServiceClient(
                "http://ledger.invalid",
                settings.environment(),
                UserDirectories.fromRoot(tempDirectory)))
        .hasMessageContaining("unencrypted");
  }
}
