package dev.deedbook.kernel;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonException;
import dev.deedbook.payload.Selection;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Ref;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Validates a selection's candidates, evaluations, approval and reaffirmation. */
final class SelectionChecks {
  private SelectionChecks() {}

  static @Nullable Rejection checkSelection(ValidationContext context, Selection selection) {
    var considered = new HashSet<>(selection.considered());
    if (considered.isEmpty()
        || considered.size() != selection.considered().size()
        || considered.size() > context.rules().getConsideredMax()) {
      return context.createRejection(
          ReasonCode.SELECTION_INVALID,
          "considered",
          "expected 1 to "
              + context.rules().getConsideredMax()
              + " candidates without duplicates, found "
              + selection.considered().size()
              + " ("
              + considered.size()
              + " distinct)");
    }
    for (Digest candidate : selection.considered()) {
      Rejection rejection = DecisionChecks.checkAcceptedCandidate(context, candidate, "considered");
      if (rejection != null) {
        return rejection;
      }
    }
    boolean usesEvaluation = false;
    for (Digest used : context.record().listTargets(Ref.Type.USE)) {
      RecordRow evaluation = context.rows().findAccepted(used, Kind.EVALUATION);
      if (evaluation != null && !considered.contains(evaluation.getSubject().getId())) {
        return context.createRejection(
            ReasonCode.SELECTION_INVALID,
            "refs",
            evaluation + " evaluates a candidate that is not considered");
      }
      usesEvaluation |= evaluation != null;
    }
    Rejection rejection =
        selection.chosen() == null
            ? null
            : checkWinners(context, selection.getWinners(), considered, usesEvaluation);
    rejection = rejection != null ? rejection : checkRequireRefs(context, selection);
    return rejection != null ? rejection : checkReaffirmation(context, selection);
  }

  private static @Nullable Rejection checkWinners(
      ValidationContext context,
      List<Digest> winners,
      Set<Digest> considered,
      boolean usesEvaluation) {
    if (winners.isEmpty()
        || new HashSet<>(winners).size() != winners.size()
        || !considered.containsAll(winners)) {
      return context.createRejection(
          ReasonCode.SELECTION_INVALID,
          "outcome",
          "expected one or more of the considered candidates, without duplicates");
    }
    for (Digest winner : winners) {
      if (context.rules().getMinimumBinding() == SourceTree.Binding.MANIFEST
          && !context.rows().getResolved(winner).isManifestBound()) {
        return context.createRejection(
            ReasonCode.SELECTION_INVALID,
            "outcome",
            "the rules require a manifest, and candidate " + winner.toShortHex() + " has none");
      }
    }
    return usesEvaluation || !context.rules().requiresSelectionEvaluation()
        ? null
        : context.createRejection(
            ReasonCode.SELECTION_INVALID,
            "refs",
            "the rules require a Use reference to at least one Evaluation");
  }

  private static @Nullable Rejection checkRequireRefs(
      ValidationContext context, Selection selection) {
    KernelRecord record = context.record();
    var expectedTargets = new HashSet<>(selection.getWinners());
    if (context.rules().requiresSelectionApproval()) {
      RecordRow approval =
          AuthorityChecks.findExactApproval(
              context,
              selection.computeApprovalSubject(context.getAuthorId(), record.findReplacedId()));
      if (approval == null || !record.hasRef(Ref.require(approval.getId()))) {
        return context.createRejection(
            ReasonCode.APPROVAL_MISSING,
            "refs",
            "missing a Require reference to an active, unused Approval of exactly this selection");
      }
      if (approval.hasExpiredAt(record.time())) {
        return context.createRejection(
            ReasonCode.APPROVAL_EXPIRED, "time", approval + " has expired");
      }
      expectedTargets.add(approval.getId());
    }
    return expectedTargets.equals(new HashSet<>(record.listTargets(Ref.Type.REQUIRE)))
        ? null
        : context.createRejection(
            ReasonCode.SELECTION_INVALID,
            "refs",
            "the Require references must be exactly the winners and any required approval");
  }

  private static @Nullable Rejection checkReaffirmation(
      ValidationContext context, Selection selection) {
    Digest replaced = context.record().findReplacedId();
    if (replaced == null) {
      return null;
    }
    RecordRow replacedSelection = context.rows().getResolved(replaced);
    if (!context
        .rows()
        .isInterned(
            replacedSelection.getIntField(RecordRow.KindField.SELECTION_OBJECTIVE),
            selection.objective())) {
      return context.createRejection(
          ReasonCode.REAFFIRMATION_INVALID,
          "objective",
          "expected the objective of the reaffirmed "
              + replacedSelection
              + ", found "
              + JsonException.quoteExcerpt(selection.objective()));
    }
    Set<String> reaffirmers = context.rules().getReaffirmers();
    return reaffirmers.isEmpty() || reaffirmers.contains(context.getAuthorId())
        ? null
        : context.createRejection(
            ReasonCode.REAFFIRMATION_INVALID,
            "author.id",
            JsonException.quoteExcerpt(context.getAuthorId())
                + " is not in the rules' reaffirmation_actors");
  }
}
