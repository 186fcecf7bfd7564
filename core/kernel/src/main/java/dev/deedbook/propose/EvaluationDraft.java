package dev.deedbook.propose;

import dev.deedbook.crypto.Digest;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.payload.Artifact;
import dev.deedbook.payload.Evaluation;
import dev.deedbook.payload.Grade;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Schema;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An evaluation. Evidence, requirements and attestation need {@link #decidedBy} too. */
public final class EvaluationDraft implements Draft {
  private final Digest candidate;
  private final String criterion;
  private final Grade grade;
  private @Nullable String procedure;
  private Evaluation.@Nullable Decider decider;
  private Evaluation.Basis basis = Evaluation.Basis.DECLARED;
  private List<Artifact> evidence = List.of();
  private List<Digest> requirements = List.of();
  private List<Digest> used = List.of();
  private boolean attested;

  EvaluationDraft(Digest candidate, String criterion, Grade grade) {
    this.candidate = candidate;
    this.criterion = criterion;
    this.grade = grade;
  }

  public EvaluationDraft procedure(@Nullable String text) {
    procedure = text;
    return this;
  }

  public EvaluationDraft decidedBy(Evaluation.Decider evaluator, Evaluation.Basis evaluationBasis) {
    decider = evaluator;
    basis = evaluationBasis;
    return this;
  }

  /** Sets the evaluated artifacts. */
  public EvaluationDraft evidence(Collection<Artifact> artifacts) {
    evidence = Propose.sortDistinct(artifacts);
    return this;
  }

  public EvaluationDraft forRequirements(Collection<Digest> ids) {
    requirements = Propose.sortDistinct(ids);
    return this;
  }

  /** Adds Use references to {@code ids}, whose retraction taints the evaluation. */
  public EvaluationDraft using(List<Digest> ids) {
    used = List.copyOf(ids);
    return this;
  }

  /** An attested evaluation must be signed under a pinned key. */
  public EvaluationDraft attested(boolean value) {
    attested = value;
    return this;
  }

  @Override
  public Proposal by(String author) {
    if (decider == null && (attested || !evidence.isEmpty() || !requirements.isEmpty())) {
      throw new IllegalStateException("evidence, requirements and attestation need decidedBy");
    }
    var evaluation =
        new Evaluation(
            candidate,
            criterion,
            procedure,
            grade,
            decider == null
                ? null
                : new Evaluation.ExtendedDetails(decider, basis, evidence, requirements));
    return Proposal.of(author, evaluation)
        .withSchema(attested ? Schema.ATTESTED_EVALUATION : evaluation.getSchema())
        .withRefs(used.stream().map(Ref::use).toList());
  }
}
