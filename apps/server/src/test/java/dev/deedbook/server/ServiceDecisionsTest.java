package dev.deedbook.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.Operation;
import dev.deedbook.api.decisions.CandidateAddRequestBuilder;
import dev.deedbook.api.decisions.CheckRequestBuilder;
import dev.deedbook.api.decisions.CommitResult;
import dev.deedbook.api.decisions.EvaluationAddRequestBuilder;
import dev.deedbook.api.decisions.EvaluationOutcomeBuilder;
import dev.deedbook.api.decisions.RecordOptions;
import dev.deedbook.api.decisions.RequestAddRequest;
import dev.deedbook.api.decisions.RequirementAddRequestBuilder;
import dev.deedbook.api.decisions.RetractRequestBuilder;
import dev.deedbook.api.decisions.SelectRequestBuilder;
import dev.deedbook.api.evidence.VerifyRequest;
import dev.deedbook.api.query.EntryFilter;
import dev.deedbook.api.query.ShowRequest;
import dev.deedbook.json.Json;
import dev.deedbook.payload.Evaluation;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The operations that record decisions, against a service. */
class ServiceDecisionsTest extends ServerFixture {
  private static CandidateAddRequestBuilder buildCandidate(String name) {
    return CandidateAddRequestBuilder.builder()
        .gitTree(EMPTY_TREE)
        .options(new RecordOptions(null, name, null));
  }

  private static EvaluationAddRequestBuilder buildEvaluation(String candidate) {
    return EvaluationAddRequestBuilder.builder()
        .criterion("c")
        .candidate(candidate)
        .outcome(EvaluationOutcomeBuilder.builder().passed(true).build());
  }

  private String commitRecord(String token, Operation<CommitResult> operation) throws IOException {
    return executeAsClient(token, operation).id().hex();
  }

  /** Asserts that {@code operation} fails and records nothing, and returns the message. */
  private String assertRejected(String token, Operation<?> operation) throws IOException {
    List<Json> entriesBefore = listEntries(createOperatorSettings(), EntryFilter.ALL);
    String message = assertClientFails(65, token, operation);
    assertThat(listEntries(createOperatorSettings(), EntryFilter.ALL)).isEqualTo(entriesBefore);
    return message;
  }

  @Test
  void writeOnlyTokenRecordsDecisionsThatNeedNoLookup() throws IOException {
    String user = addToken("user", Access.WRITE);
    String builder = addToken("builder", Access.WRITE);
    startService();
    String requestId = commitRecord(user, new RequestAddRequest("Ship", RecordOptions.DEFAULTS));
    String requirementId =
        executeAsOperator(
                RequirementAddRequestBuilder.builder()
                    .key("tests")
                    .description("Pass")
                    .request(requestId)
                    .build())
            .id()
            .hex();
    String candidateId = commitRecord(builder, buildCandidate("first").build());
    commitRecord(builder, buildCandidate(null).derivesFrom(List.of(candidateId)).build());
    commitRecord(
        user,
        buildEvaluation(candidateId)
            .requirement(List.of(requirementId))
            .artifact(List.of("git-tree-sha1:" + EMPTY_TREE))
            .build());
    String evaluationId = commitRecord(builder, buildEvaluation(candidateId).build());
    executeAsClient(
        builder, RetractRequestBuilder.builder().target(evaluationId).reason("wrong").build());
    assertThat(executeAsOperator(new ShowRequest("first", null)).toJson().toString())
        .contains(candidateId);
    assertThat(execute(createOperatorSettings(), VerifyRequest.ofLedger()).getExitCode())
        .isEqualTo(2);

    assertThat(assertRejected(builder, buildEvaluation("first").build()))
        .contains("whole id", "--read");
    assertThat(assertRejected(builder, buildEvaluation(null).build())).contains("--candidate");
    assertThat(
            assertRejected(
                builder, buildEvaluation(candidateId).basis(Evaluation.Basis.DECLARED).build()))
        .contains("--artifact");
    assertThat(assertRejected(builder, SelectRequestBuilder.builder().by("c").build()))
        .contains("--read");
    assertThat(
            assertRejected(
                user, new RequestAddRequest("More", new RecordOptions(null, "first", null))))
        .contains("already belongs")
        .doesNotContain(candidateId.substring(0, 12));
  }

  @Test
  void partiallyFailedOperationRecordsNothing() throws IOException {
    String builder = addToken("builder", Access.READ_WRITE);
    String checker = addToken("checker", Access.READ_WRITE);
    startService();
    commitRecord(builder, buildCandidate("first").build());
    commitRecord(builder, buildEvaluation(null).build());
    commitRecord(checker, buildEvaluation(null).build());
    assertThat(assertRejected(builder, buildCandidate("first").build()))
        .contains("already belongs");
    assertThat(assertRejected(builder, buildCandidate("last").build()))
        .contains("cannot be a name");
    assertThat(
            assertRejected(
                builder, RetractRequestBuilder.builder().criterion("c").reason("wrong").build()))
        .contains("its own author");
  }

  @Test
  void doesNotRunCheckThatCannotBeRecorded() throws IOException {
    String builder = addToken("builder", Access.READ_WRITE);
    String reader = addToken("checker", Access.READ);
    startService();
    commitRecord(builder, buildCandidate(null).build());
    CheckRequestBuilder check =
        CheckRequestBuilder.builder().criterion("c").command(List.of("true"));
    assertThat(assertRejected(reader, check.build())).contains("would not be recorded", "--write");
    assertThat(
            assertRejected(
                builder, check.options(new RecordOptions("checker", null, null)).build()))
        .contains("would not be recorded", "builder");
  }
}
