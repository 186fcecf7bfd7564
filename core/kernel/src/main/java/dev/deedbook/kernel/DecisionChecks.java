package dev.deedbook.kernel;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonException;
import dev.deedbook.payload.Candidate;
import dev.deedbook.payload.Evaluation;
import dev.deedbook.payload.Requirement;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.record.Kind;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Schema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Validates requirements, candidates with their lineage, and evaluations. */
final class DecisionChecks {
  private DecisionChecks() {}

  static @Nullable Rejection checkRequirement(ValidationContext context, Requirement requirement) {
    if (requirement.key().isEmpty() || requirement.description().isEmpty()) {
      return context.createRejection(
          ReasonCode.REQUIREMENT_INVALID,
          requirement.key().isEmpty() ? "key" : "description",
          "the value must not be empty");
    }
    Requirement.Provenance provenance = Requirement.Provenance.of(context.record().author().role());
    if (requirement.provenance() != provenance) {
      return context.createRejection(
          ReasonCode.AUTHOR_ROLE_INVALID,
          "provenance",
          "expected "
              + provenance.getJsonName()
              + " for the author's role, found "
              + requirement.provenance().getJsonName());
    }
    List<Digest> causes = context.record().listTargets(Ref.Type.CAUSE);
    RecordRow request =
        causes.size() == 1 ? context.rows().findAccepted(causes.getFirst(), Kind.REQUEST) : null;
    if (request == null || !context.isInSameThread(request)) {
      return context.createRejection(
          ReasonCode.REQUIREMENT_INVALID,
          "refs",
          "expected exactly one Cause, an accepted Request in this thread");
    }
    return context
                .rows()
                .findActive(
                    context.rows().computeRequirementKey(request.getId(), requirement.key()))
            == null
        ? null
        : context.createRejection(
            ReasonCode.REQUIREMENT_INVALID,
            "key",
            request
                + " already has a requirement "
                + JsonException.quoteExcerpt(requirement.key()));
  }

  static @Nullable Rejection checkCandidate(ValidationContext context, Candidate candidate) {
    Digest parent = candidate.parent();
    Rejection rejection = checkSource(context, candidate.source());
    rejection =
        rejection != null ? rejection : context.checkArtifacts(candidate.artifacts(), "artifacts");
    rejection =
        rejection != null || parent == null
            ? rejection
            : checkAcceptedCandidate(context, parent, "parent");
    if (rejection != null) {
      return rejection;
    }
    var causes = new ArrayList<RecordRow>();
    for (Digest cause : context.record().listTargets(Ref.Type.CAUSE)) {
      causes.add(context.rows().getResolved(cause));
    }
    String problem =
        switch (candidate.basis()) {
          case ROOT ->
              parent == null
                      && (causes.isEmpty()
                          || (causes.size() == 1 && causes.getFirst().isAccepted(Kind.REQUEST)))
                  ? null
                  : "a root must have no parent, and no Cause other than one accepted Request";
          case CONTINUATION -> findContinuationProblem(context, parent, causes);
          case DERIVATION ->
              parent == null
                      && !causes.isEmpty()
                      && causes.stream()
                          .allMatch(cause ->
                              cause.isAccepted(Kind.CANDIDATE) || cause.isAccepted(Kind.EVALUATION))
                  ? null
                  : "a derivation must have no parent, and one or more Causes that are accepted"
                      + " Candidates or Evaluations";
        };
    return problem == null
        ? null
        : context.createRejection(ReasonCode.LINEAGE_INVALID, "basis", problem);
  }

  private static @Nullable Rejection checkSource(ValidationContext context, SourceTree source) {
    String commit = source.commit();
    if (!source.algorithm().isObjectId(source.tree())
        || (commit != null && !source.algorithm().isObjectId(commit))) {
      return context.createRejection(
          ReasonCode.SOURCE_BINDING_INVALID,
          "source.git",
          "the tree and the commit must be full-length "
              + source.algorithm().getJsonName()
              + " ids in lower-case hex");
    }
    return (source.manifest() != null) == (source.binding() == SourceTree.Binding.MANIFEST)
        ? null
        : context.createRejection(
            ReasonCode.SOURCE_BINDING_INVALID,
            "source.manifest_hash",
            "the hash must be present if and only if source.binding is manifest");
  }

  private static @Nullable String findContinuationProblem(
      ValidationContext context, @Nullable Digest parent, List<RecordRow> causes) {
    if (causes.size() != 1 || !causes.getFirst().isAccepted(Kind.SELECTION)) {
      return "a continuation needs exactly one Cause, an accepted Selection";
    }
    RecordRow anchor = causes.getFirst();
    if (context.rules().rejectsCompromisedContinuation() && !anchor.isSound()) {
      return "the rules forbid continuing from " + anchor + ", which is unsound";
    }
    return parent != null && anchor.winners().contains(context.rows().getResolved(parent))
        ? null
        : "the parent must be a candidate that " + anchor + " chose";
  }

  static @Nullable Rejection checkAcceptedCandidate(
      ValidationContext context, Digest id, String field) {
    return context.rows().findAccepted(id, Kind.CANDIDATE) != null
        ? null
        : context.createRejection(
            ReasonCode.PAYLOAD_REF_UNRESOLVED,
            field,
            id.toShortHex() + " is not an accepted Candidate");
  }

  static @Nullable Rejection checkEvaluation(ValidationContext context, Evaluation evaluation) {
    Rejection rejection =
        context.prevalidated().getSchema() == Schema.ATTESTED_EVALUATION
            ? context.checkPinnedSignature("an attested evaluation")
            : null;
    rejection =
        rejection != null
            ? rejection
            : checkAcceptedCandidate(context, evaluation.candidate(), "candidate");
    if (rejection != null) {
      return rejection;
    }
    if (!context.record().hasRef(Ref.use(evaluation.candidate()))) {
      return context.createRejection(
          ReasonCode.EVALUATION_INVALID,
          "refs",
          "missing a Use reference to candidate " + evaluation.candidate().toShortHex());
    }
    Evaluation.ExtendedDetails details = evaluation.details();
    return details == null ? null : checkEvaluationDetails(context, details);
  }

  private static @Nullable Rejection checkEvaluationDetails(
      ValidationContext context, Evaluation.ExtendedDetails details) {
    if (details.decider().id().isEmpty()) {
      return context.createRejection(
          ReasonCode.EVALUATION_INVALID, "evaluator.id", "the value must not be empty");
    }
    Rejection rejection = context.checkArtifacts(details.evidence(), "evidence");
    if (rejection != null) {
      return rejection;
    }
    if (!ValidationContext.isStrictlyAscending(details.requirements())) {
      return context.createRejection(
          ReasonCode.EVALUATION_INVALID,
          "requirements",
          "the ids must be sorted, without duplicates");
    }
    for (Digest requirement : details.requirements()) {
      if (context.rows().findAccepted(requirement, Kind.REQUIREMENT) == null
          || !context.record().hasRef(Ref.use(requirement))) {
        return context.createRejection(
            ReasonCode.EVALUATION_INVALID,
            "requirements",
            requirement.toShortHex() + " must be an accepted Requirement that the record Uses");
      }
    }
    return null;
  }
}
