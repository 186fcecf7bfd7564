package dev.deedbook.api.decisions;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.crypto.Digest;
import dev.deedbook.decision.Decisions;
import dev.deedbook.decision.Procedure;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Actors;
import dev.deedbook.payload.Artifact;
import dev.deedbook.payload.Candidate;
import dev.deedbook.payload.Evaluation;
import dev.deedbook.payload.Grade;
import dev.deedbook.propose.EvaluationDraft;
import dev.deedbook.propose.Propose;
import dev.deedbook.record.Kind;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records a judgement that was made elsewhere.
 *
 * @param reason why it supersedes the failures of other procedures
 * @param requirement keys within {@code request}, or references
 * @param artifact each as SCHEME:DIGEST[:NAME]; the default is the candidate's artifacts
 */
@GenerateBuilder
public record EvaluationAddRequest(
    String criterion,
    @Nullable String candidate,
    EvaluationOutcome outcome,
    @Nullable String procedure,
    @Nullable String reason,
    List<String> requirement,
    @Nullable String request,
    List<String> uses,
    @Nullable String evaluator,
    @Nullable String evaluatorVersion,
    Evaluation.@Nullable Basis basis,
    @Nullable String procedureHash,
    @Nullable String inputHash,
    List<String> artifact,
    boolean attested,
    RecordOptions options)
    implements Operation<CommitResult> {
  public EvaluationAddRequest {
    RequestChecks.requirePresent(criterion, "criterion");
    RequestChecks.requirePresent(outcome, "outcome");
    RequestChecks.require(reason == null || !reason.isBlank(), "--reason must not be empty");
    RequestChecks.require(!"".equals(evaluator), "--evaluator must not be empty");
    options = requireNonNullElse(options, RecordOptions.DEFAULTS);
  }

  @Override
  public CommitResult execute(OperationContext context) throws IOException {
    boolean isBellbookCompatible = context.isBellbookCompatible();
    Grade grade = outcome.toGrade(isBellbookCompatible);
    RequestChecks.require(
        !isBellbookCompatible
            || !needsExtendedSchema()
            || (evaluator != null && basis != null && (options.signKey() != null || !attested)),
        "with --rules, this evaluation needs --evaluator and --basis, and --attested needs --sign-key");
    return new DecisionWriter(context, options).commit(scope -> createProposal(scope, grade));
  }

  private boolean needsExtendedSchema() {
    return outcome.needsExtendedSchema()
        || Stream.<@Nullable Object>of(
                evaluator,
                evaluatorVersion,
                procedureHash,
                inputHash,
                basis,
                requirement,
                artifact,
                attested)
            .anyMatch(RequestChecks::isSet);
  }

  private Proposal createProposal(DecisionScope scope, Grade grade) throws IOException {
    String author = scope.resolveAuthor(Kind.EVALUATION, Actors.CHECKER);
    Digest candidateId =
        candidate != null ? scope.resolveId(candidate) : scope.getNewestCandidate().getId();
    EvaluationDraft draft =
        Propose.evaluation(candidateId, criterion, grade)
            .procedure(
                reason == null
                    ? procedure
                    : new Procedure(requireNonNullElse(procedure, ""), reason).encode())
            .using(scope.resolveIds(uses));
    boolean isAttested = attested || (!scope.isBellbookCompatible() && scope.isPinned(author));
    if (needsExtendedSchema() || isAttested) {
      var decider =
          new Evaluation.Decider(
              requireNonNullElse(evaluator, author),
              evaluatorVersion,
              parseHash(procedureHash, "procedure-hash"),
              parseHash(inputHash, "input-hash"));
      draft
          .decidedBy(decider, requireNonNullElse(basis, Evaluation.Basis.DECLARED))
          .attested(isAttested)
          .forRequirements(scope.resolveRequirements(requirement, request))
          .evidence(
              !artifact.isEmpty() || scope.isBellbookCompatible()
                  ? ArtifactParser.parseAll(artifact)
                  : listArtifacts(scope.getDecisions("--artifact"), candidateId));
    }
    return draft.by(author);
  }

  private static List<Artifact> listArtifacts(Decisions decisions, Digest candidateId) {
    RecordRow row = decisions.history().findRow(candidateId);
    return row == null || !row.isAccepted(Kind.CANDIDATE)
        ? List.of()
        : requireNonNullElse(
            decisions.records().payload(row, Candidate.class).artifacts(), List.of());
  }

  private static @Nullable Digest parseHash(@Nullable String hex, String option) {
    Digest hash = hex == null ? null : Digest.fromHexOrNull(hex);
    RequestChecks.require(
        hex == null || hash != null, "--" + option + " needs 64 lower-case hex digits");
    return hash;
  }
}
