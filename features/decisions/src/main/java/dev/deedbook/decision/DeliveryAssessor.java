package dev.deedbook.decision;

import dev.deedbook.crypto.Digest;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.payload.Request;
import dev.deedbook.payload.Requirement;
import dev.deedbook.profile.ClauseResult;
import dev.deedbook.profile.Profile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Assesses candidates against the requirements of requests, caching evaluations between
 * assessments.
 */
public final class DeliveryAssessor {
  private final Decisions decisions;
  private final Map<RecordRow, List<RecordRow>> requirementsByRequest;
  private final AttemptHistory attemptHistory;
  private final Map<RecordRow, List<Decisions.EvaluationEntry>> currentByCandidate =
      new HashMap<>();
  private @Nullable TaintTracer taintTracer;

  public DeliveryAssessor(Decisions decisions) {
    this.decisions = decisions;
    requirementsByRequest = decisions.groupRequirementsByRequest();
    attemptHistory = new AttemptHistory(decisions);
  }

  /**
   * Assesses {@code candidate} against the requirements of {@code request}.
   *
   * @param clauses the clauses of the delivery profile, if a claim has been recorded
   */
  Delivery assess(RecordRow request, RecordRow candidate, List<ClauseResult> clauses) {
    var problems = new ArrayList<String>();
    boolean isSound = decisions.isSound(candidate);
    if (!isSound) {
      taintTracer = taintTracer != null ? taintTracer : new TaintTracer(decisions);
      problems.add(
          "candidate "
              + decisions.getLabel(candidate)
              + " is compromised: "
              + taintTracer.explainTaint(candidate));
    }
    if (!request.isSound()) {
      problems.add("the request is retracted");
    }
    var statuses = new ArrayList<RequirementStatus>();
    var reportedRows = new HashSet<RecordRow>();
    for (RecordRow row : requirementsByRequest.getOrDefault(request, List.of())) {
      RequirementStatus status = assessRequirement(row, candidate);
      Requirement requirement = status.requirement();
      Stream.concat(status.evaluations().stream(), status.attempts().stream())
          .forEach(evaluation -> reportedRows.add(evaluation.row()));
      statuses.add(status);
      if (requirement.required() && !status.isMet()) {
        problems.add("requirement " + requirement.key() + " is not met: " + status.describe());
      }
    }
    for (ClauseResult clause : clauses) {
      if (!clause.passed()) {
        problems.add(
            "clause "
                + clause.id()
                + " of "
                + Profile.DELIVERY.getJsonName()
                + " fails: "
                + clause.detail());
      }
    }
    return new Delivery(
        decisions,
        request,
        decisions.records().payload(request, Request.class).objective(),
        candidate,
        decisions.getLabel(candidate),
        decisions.getSource(candidate),
        isSound,
        statuses,
        listCurrent(candidate).stream()
            .filter(evaluation ->
                evaluation.evaluation().getRequirements().isEmpty()
                    && !evaluation.isFavourable()
                    && !reportedRows.contains(evaluation.row()))
            .map(Decisions.EvaluationEntry::describe)
            .toList(),
        attemptHistory.listAll(candidate).stream()
            .filter(evaluation ->
                requiresDisclosure(evaluation) && !reportedRows.contains(evaluation.row()))
            .toList(),
        problems);
  }

  public RequirementStatus assessRequirement(RecordRow requirement, RecordRow candidate) {
    Digest id = requirement.getId();
    Predicate<Decisions.EvaluationEntry> refersToRequirement =
        evaluation -> evaluation.evaluation().getRequirements().contains(id);
    List<Decisions.EvaluationEntry> allEvaluations = attemptHistory.listAll(candidate);
    Set<String> criteria =
        allEvaluations.stream()
            .filter(refersToRequirement)
            .map(evaluation -> evaluation.evaluation().criterion())
            .collect(Collectors.toSet());
    // Otherwise a check that names the requirement would hide a failure that did not name it.
    Predicate<Decisions.EvaluationEntry> sharesCriterion =
        evaluation ->
            evaluation.evaluation().getRequirements().isEmpty()
                && criteria.contains(evaluation.evaluation().criterion());
    List<Decisions.EvaluationEntry> currentEvaluations =
        listCurrent(candidate).stream()
            .filter(
                refersToRequirement.or(
                    sharesCriterion.and(evaluation -> !evaluation.isFavourable())))
            .toList();
    Set<RecordRow> currentRows =
        currentEvaluations.stream().map(Decisions.EvaluationEntry::row).collect(Collectors.toSet());
    return new RequirementStatus(
        decisions.records().payload(requirement, Requirement.class),
        currentEvaluations,
        allEvaluations.stream()
            .filter(
                refersToRequirement.or(sharesCriterion.and(DeliveryAssessor::requiresDisclosure)))
            .filter(evaluation -> !currentRows.contains(evaluation.row()))
            .toList());
  }

  /**
   * Whether a delivery must disclose the evaluation even if it refers to none of the requirements.
   */
  private static boolean requiresDisclosure(Decisions.EvaluationEntry evaluation) {
    Procedure procedure = evaluation.readProcedure();
    return !evaluation.isFavourable()
        || procedure.reason() != null
        || procedure.testChanges() != null;
  }

  private List<Decisions.EvaluationEntry> listCurrent(RecordRow candidate) {
    return currentByCandidate.computeIfAbsent(candidate, attemptHistory::listCurrent);
  }
}
