package dev.deedbook.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.api.Deedbook;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.OperationListener;
import dev.deedbook.api.RequestDecoder;
import dev.deedbook.api.Settings;
import dev.deedbook.api.TextInput;
import dev.deedbook.api.admin.ActorAddRequest;
import dev.deedbook.api.admin.KeyNewRequest;
import dev.deedbook.api.admin.KeyNewResult;
import dev.deedbook.api.admin.KeyPublicRequest;
import dev.deedbook.api.admin.TokenAddRequest;
import dev.deedbook.api.admin.TrustAddRequest;
import dev.deedbook.api.capture.AppendRequest;
import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.api.decisions.CandidateAddRequestBuilder;
import dev.deedbook.api.decisions.EvaluationAddRequestBuilder;
import dev.deedbook.api.decisions.EvaluationOutcome;
import dev.deedbook.api.decisions.RecordOptions;
import dev.deedbook.api.decisions.RecordSummary;
import dev.deedbook.api.decisions.RetractRequest;
import dev.deedbook.api.decisions.RetractResult;
import dev.deedbook.api.decisions.SelectRequestBuilder;
import dev.deedbook.api.evidence.VerifyRequest;
import dev.deedbook.api.evidence.VerifyRequestBuilder;
import dev.deedbook.api.export.ExportRequestBuilder;
import dev.deedbook.api.imports.ImportRequest;
import dev.deedbook.api.query.HeadRequest;
import dev.deedbook.api.query.HeadResult;
import dev.deedbook.api.query.LogRequest;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.record.Role;
import dev.deedbook.testing.TestResources;
import java.io.Closeable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** One suite for the api on a local ledger and through a service. */
@ParameterizedClass(name = "remote={0}")
@ValueSource(booleans = {false, true})
class ApiContractTest {
  private static final String ACTOR = "builder";

  @Parameter boolean isRemote;
  @TempDir Path directory;

  private final Deque<Closeable> resources = new ArrayDeque<>();
  private Deedbook operator;
  private Deedbook client;

  private Settings createSettings(String log, String home, String token) {
    return Settings.builder()
        .workingDirectory(directory)
        .log(log)
        .environment(
            Map.of("DEEDBOOK_HOME", directory.resolve(home).toString(), "DEEDBOOK_TOKEN", token))
        .build();
  }

  private <T extends Closeable> T closeAfterTest(T resource) {
    resources.push(resource);
    return resource;
  }

  @BeforeEach
  void openClient() throws IOException {
    Settings local = createSettings("ledger", "operator", "");
    operator = closeAfterTest(Deedbook.open(local, OperationListener.NONE));
    operator.execute(new ActorAddRequest(ACTOR, Role.PROVIDER, List.of(), false));
    client = operator;
    if (isRemote) {
      String token = operator.execute(new TokenAddRequest(ACTOR, true, true)).secret();
      RunningService service =
          closeAfterTest(
              RunningService.start(
                  new OperationContext(local, OperationListener.NONE, null),
                  RequestDecoder.decode(
                      ServeOptions.class, Json.newObject().put("port", 0).build()),
                  new PolicyOptions(null, null),
                  System.err::println));
      client =
          closeAfterTest(
              Deedbook.open(
                  createSettings(service.getUrl(), "client", token), OperationListener.NONE));
      client.execute(
          new TrustAddRequest(operator.execute(new KeyPublicRequest(null, null)).key().hex()));
    }
  }

  @AfterEach
  void closeResources() throws IOException {
    for (Closeable resource : resources) {
      resource.close();
    }
  }

  private static RecordOptions createOptions(String name) {
    return new RecordOptions(ACTOR, name, null);
  }

  private static CandidateAddRequestBuilder createCandidate(String name) {
    return CandidateAddRequestBuilder.builder()
        .gitTree(Digest.sha256(name).hex().substring(0, 40))
        .options(createOptions(name));
  }

  private Digest addScoredCandidate(String name, int score) {
    Digest id = client.execute(createCandidate(name).build()).id();
    assertThat(
            client
                .execute(
                    EvaluationAddRequestBuilder.builder()
                        .criterion("speed")
                        .candidate(name)
                        .outcome(EvaluationOutcome.fromScore(BigDecimal.valueOf(score)))
                        .options(createOptions(null))
                        .build())
                .isAccepted())
        .isTrue();
    return id;
  }

  private List<Json> listEntries(String kind) {
    var entries = new ArrayList<Json>();
    client.execute(
        RequestDecoder.decode(
            LogRequest.class, Json.newObject().put("kind", kind).put("limit", 0).build()),
        entry -> entries.add(entry.toJson()));
    return entries;
  }

  private int verifyLedger() {
    return client.execute(VerifyRequest.ofLedger()).getExitCode();
  }

  @Test
  void aRetractedCriterionCompromisesWhatContinuesTheSelection() {
    addScoredCandidate("slow", 1);
    addScoredCandidate("fast", 2);
    Digest selection =
        client
            .execute(
                SelectRequestBuilder.builder().by("speed").options(createOptions("choice")).build())
            .id();
    Digest successor = client.execute(createCandidate("next").parent("fast").build()).id();
    assertThat(verifyLedger()).isZero();

    RetractResult.Impact impact =
        client
            .execute(
                new RetractRequest(
                    null, "speed", "It measured nothing", false, createOptions(null)))
            .impact();

    assertThat(impact.retracted()).hasSize(2);
    assertThat(impact.tainted()).extracting(RecordSummary::id).contains(selection);
    assertThat(impact.compromised()).extracting(RecordSummary::id).containsExactly(successor);
    assertThat(listEntries("retraction")).hasSize(2);
    assertThat(verifyLedger()).isEqualTo(2);
  }

  @Test
  void aWriteThatFailsAfterItsFirstRecordRecordsNothing() {
    addScoredCandidate("slow", 1);
    addScoredCandidate("fast", 2);
    HeadResult before = operator.execute(new HeadRequest(null));

    assertThatThrownBy(() ->
            client.execute(
                new RetractRequest(null, "speed", "Wrong", false, createOptions("slow"))))
        .isInstanceOf(OperationFailedException.class)
        .hasMessageContaining("already belongs")
        .hasCauseInstanceOf(LedgerException.class);

    assertThat(operator.execute(new HeadRequest(null))).isEqualTo(before);
  }

  @Test
  void aDryRunRecordsNothing() {
    addScoredCandidate("fast", 2);
    assertThat(
            client
                .execute(new RetractRequest(null, "speed", null, true, createOptions(null)))
                .impact()
                .retracted())
        .hasSize(1);
    assertThat(listEntries("retraction")).isEmpty();
  }

  @Test
  void aTieRecordsNothing() {
    addScoredCandidate("first", 1);
    addScoredCandidate("second", 1);
    assertThatThrownBy(() ->
            client.execute(
                SelectRequestBuilder.builder().by("speed").options(createOptions(null)).build()))
        .isInstanceOf(OperationFailedException.class)
        .hasMessageContaining("tie between first, second");
    assertThat(listEntries("selection")).isEmpty();
  }

  @Test
  void aPinnedAuthorsRecordIsAcceptedOnlyIfSigned() {
    KeyNewResult key = client.execute(new KeyNewRequest(Path.of("builder.key")));
    operator.execute(new ActorAddRequest(ACTOR, null, List.of(key.key().hex()), false));

    var signed = new RecordOptions(ACTOR, null, TextInput.fromFile(key.file()));
    assertThat(client.execute(createCandidate("signed").options(signed).build()).isAccepted())
        .isTrue();
    assertThat(client.execute(createCandidate("unsigned").build()).isAccepted()).isFalse();
    assertThat(verifyLedger()).isZero();
  }

  @Test
  void concurrentWritesAreEachRecordedOnceUnderTheIdThatTheyReturn() {
    List<String> ids =
        IntStream.range(0, 24)
            .boxed()
            .gather(
                Gatherers.mapConcurrent(
                    6,
                    index ->
                        client.execute(createCandidate("candidate-" + index).build()).id().hex()))
            .toList();
    assertThat(listEntries("candidate"))
        .extracting(entry -> entry.get("id").asText())
        .containsExactlyInAnyOrderElementsOf(ids);
  }

  @Test
  void aStatementWithAKeyIsRecordedOnce() {
    var request = new AppendRequest(ACTOR, "deploy", "staging", null, false, "once", null);
    assertThat(client.execute(request).toJson().get("id"))
        .isEqualTo(client.execute(request).toJson().get("id"));
    assertThat(listEntries("action"))
        .singleElement()
        .satisfies(entry -> assertThat(entry.get("target").asText()).isEqualTo("staging"));
  }

  @Test
  void aTranscriptIsImportedOnce() {
    var request =
        new ImportRequest(
            List.of(TestResources.getRepositoryRoot().resolve("examples/session.jsonl")),
            null,
            false);
    assertThat(client.execute(request).addedCount()).isPositive();
    assertThat(client.execute(request).addedCount()).isZero();
    assertThat(listEntries("action")).hasSize(5);
  }

  @Test
  void anExportVerifiesOnItsOwn() throws IOException {
    addScoredCandidate("fast", 2);
    client.execute(ExportRequestBuilder.builder().out(Path.of("evidence.deed")).build());
    try (var auditor =
        Deedbook.open(createSettings(null, "operator", ""), OperationListener.NONE)) {
      assertThat(
              auditor
                  .execute(VerifyRequestBuilder.builder().input(Path.of("evidence.deed")).build())
                  .getSummary())
          .startsWith("Clean");
    }
  }
}
