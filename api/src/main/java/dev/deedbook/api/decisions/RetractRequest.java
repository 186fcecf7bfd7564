package dev.deedbook.api.decisions;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.decision.Decisions;
import dev.deedbook.decision.RetractionImpact;
import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Actors;
import dev.deedbook.ledger.Commit;
import dev.deedbook.ledger.metadata.Labels;
import dev.deedbook.propose.Propose;
import dev.deedbook.record.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Retracts the record {@code target}, or atomically every evaluation of {@code criterion}. */
@GenerateBuilder
public record RetractRequest(
    @Nullable String target,
    @Nullable String criterion,
    @Nullable String reason,
    boolean dryRun,
    RecordOptions options)
    implements Operation<RetractResult> {
  private static final int CRITERIA_TEXT_LENGTH_MAX = 200;

  public RetractRequest {
    RequestChecks.requireAtMostOne("target criterion", target, criterion);
    RequestChecks.require(
        target != null || criterion != null,
        "an argument is missing: give a record or --criterion");
    RequestChecks.require(dryRun || reason != null, "--reason is missing");
    options = requireNonNullElse(options, RecordOptions.DEFAULTS);
  }

  @Override
  public RetractResult execute(OperationContext context) throws IOException {
    var writer = new DecisionWriter(context, options);
    if (dryRun) {
      return writer.dryRun(this::retractRecords);
    }
    if (target != null && (context.isBellbookCompatible() || writer.findWriteOnlyGrant() != null)) {
      String reference = target;
      return new RetractResult(
          writer.commit(scope ->
              createProposal(
                  scope.resolveId(reference), scope.resolveAuthor(Kind.RETRACTION, Actors.USER))),
          false,
          null);
    }
    return writer.write(this::retractRecords);
  }

  private Proposal createProposal(Digest id, String author) {
    return Propose.retraction(id, requireNonNullElse(reason, "")).by(author);
  }

  private RetractResult retractRecords(DecisionScope scope) throws IOException {
    Decisions decisions = scope.getDecisions();
    List<Digest> targets =
        target != null
            ? List.of(decisions.resolveId(target))
            : listEvaluations(decisions, requireNonNull(criterion));
    String author = scope.resolveAuthor(Kind.RETRACTION, Actors.USER);
    SigningKey key = scope.findSigningKey(author);
    RetractionImpact impact =
        RetractionImpact.commitRetractions(
            scope.getTransaction(),
            targets.stream().map(id -> createProposal(id, author).signedWith(key)).toList());
    if (criterion != null) {
      // One rejection throws, which rolls back the others.
      for (Commit commit : impact.commits()) {
        commit.acceptedId();
      }
    }
    var first = CommitResult.from(scope.assignName(impact.commits().getFirst()));
    return new RetractResult(
        first,
        dryRun,
        !first.isAccepted()
            ? null
            : new RetractResult.Impact(
                summarizeAll(decisions, impact.retracted()),
                summarizeAll(decisions, impact.tainted()),
                summarizeAll(decisions, impact.compromised()),
                RepairAdvice.listAll(scope.getContext(), decisions, impact.repairs())));
  }

  private static List<Digest> listEvaluations(Decisions decisions, String criterion) {
    var idsByCriterion = new TreeMap<String, List<Digest>>();
    for (RecordRow row : decisions.listUnretracted(Kind.EVALUATION)) {
      idsByCriterion
          .computeIfAbsent(
              decisions.readEvaluation(row).evaluation().criterion(), _ -> new ArrayList<>())
          .add(row.getId());
    }
    List<Digest> ids = idsByCriterion.get(criterion);
    if (ids == null) {
      throw new OperationFailedException(
          "no unretracted evaluation has the criterion "
              + JsonException.quoteExcerpt(criterion)
              + "; there are "
              + TextFormatter.toSingleLine(
                  idsByCriterion.keySet().toString(), CRITERIA_TEXT_LENGTH_MAX));
    }
    return ids;
  }

  private static List<RecordSummary> summarizeAll(Decisions decisions, List<RecordRow> rows) {
    return rows.stream()
        .map(row ->
            new RecordSummary(
                row.getId(),
                Labels.formatKind(row.getKind())
                    + " "
                    + decisions.getLabel(row)
                    + (row.getKind() == Kind.EVALUATION
                        ? " ("
                            + decisions.getLabel(row.getSubject())
                            + ": "
                            + decisions.readEvaluation(row).describe()
                            + ")"
                        : "")))
        .toList();
  }
}
