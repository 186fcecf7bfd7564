package dev.deedbook.report;

import dev.deedbook.crypto.Digest;
import dev.deedbook.decision.Decisions;
import dev.deedbook.decision.Delivery;
import dev.deedbook.decision.DeliveryAssessor;
import dev.deedbook.decision.RequirementStatus;
import dev.deedbook.decision.TaintTracer;
import dev.deedbook.json.Json;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.payload.Request;
import dev.deedbook.payload.Requirement;
import dev.deedbook.profile.DeliveryClaim;
import dev.deedbook.profile.ProfileDeclaration;
import dev.deedbook.query.Lineage;
import dev.deedbook.record.Kind;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Builds the report data for candidates, taint causes and requirements. Records are referenced by
 * item number.
 */
final class DecisionSection {
  private final Decisions decisions;
  private final History history;
  private final ReportItemCollector items;
  private final DeliveryAssessor assessor;
  private final Map<RecordRow, List<Decisions.EvaluationEntry>> evidence = new LinkedHashMap<>();

  DecisionSection(Decisions decisions, ReportItemCollector items) {
    this.decisions = decisions;
    this.items = items;
    history = decisions.history();
    assessor = new DeliveryAssessor(decisions);
    history
        .listAccepted(Kind.CANDIDATE)
        .forEach(candidate -> evidence.put(candidate, decisions.listCurrentEvaluations(candidate)));
  }

  Json encodeCandidates() {
    return Json.arrayOf(
        evidence.entrySet(),
        candidate -> {
          RecordRow row = candidate.getKey();
          RecordRow selection = row.wasChosen() ? decisions.findSelection(row) : null;
          return Json.newObject()
              .put("n", encodeItemNumber(row))
              .put(
                  "origins",
                  Json.arrayOf(Lineage.listOriginCandidates(row), this::encodeItemNumber))
              .put("evidence", encodeItemNumbers(candidate.getValue()))
              .put(
                  "hasFailure",
                  candidate.getValue().stream().anyMatch(evaluated -> !evaluated.isFavourable()))
              .put(
                  "hasTestChanges",
                  candidate.getValue().stream()
                      .anyMatch(evaluated -> evaluated.readProcedure().testChanges() != null))
              .putIfPresent("choice", selection == null ? null : encodeItemNumber(selection))
              .build();
        });
  }

  /** Returns pairs of an invalidated record and the next record on its path to a retraction. */
  Json encodeCauses() {
    return Json.arrayOf(
        new TaintTracer(decisions).getCauseByRecord().entrySet(),
        cause ->
            Json.arrayOf(encodeItemNumber(cause.getKey()), encodeItemNumber(cause.getValue())));
  }

  /**
   * Returns each request that has active requirements, with the candidates that were evaluated
   * against them.
   */
  Json encodeRequests(List<ProfileDeclaration> declarations) {
    Map<RecordRow, List<RecordRow>> requirements = decisions.groupRequirementsByRequest();
    if (requirements.isEmpty()) {
      return Json.arrayOf();
    }
    var candidatesByRequirement = new HashMap<Digest, Set<RecordRow>>();
    evidence.forEach((candidate, current) -> {
      for (Decisions.EvaluationEntry evaluated : current) {
        for (Digest requirement : evaluated.evaluation().getRequirements()) {
          candidatesByRequirement
              .computeIfAbsent(requirement, _ -> new LinkedHashSet<>())
              .add(candidate);
        }
      }
    });
    var deliveries = new HashMap<RecordRow, Json>();
    DeliveryClaim.SearchResult allClaims = DeliveryClaim.findAll(history, decisions.records());
    // A later choice supersedes a delivery's claim, and is then what a customer verifies.
    Set<RecordRow> deliveredRequests =
        Stream.concat(allClaims.current().stream(), allClaims.superseded().stream())
            .filter(claim -> decisions.isDeliveryClaim(claim.selection()))
            .map(DeliveryClaim::request)
            .collect(Collectors.toSet());
    List<DeliveryClaim> claims =
        allClaims.current().stream()
            .filter(claim -> deliveredRequests.contains(claim.request()))
            .toList();
    for (Delivery delivery : Delivery.assessClaims(decisions, claims, declarations)) {
      deliveries.put(
          delivery.request(),
          Json.newObject()
              .put("candidate", encodeItemNumber(delivery.candidate()))
              .put("hasTestChanges", delivery.hasTestChanges())
              .put("restsOnChangedTests", delivery.dependsOnChangedTests())
              .put("problems", Json.arrayOf(delivery.problems(), Json::of))
              .build());
    }
    return Json.arrayOf(
        requirements.entrySet(),
        request ->
            Json.newObject()
                .put("n", encodeItemNumber(request.getKey()))
                .put(
                    "objective",
                    decisions.records().payload(request.getKey(), Request.class).objective())
                .put(
                    "requirements",
                    Json.arrayOf(
                        request.getValue(),
                        row ->
                            encodeRequirement(
                                row, candidatesByRequirement.getOrDefault(row.getId(), Set.of()))))
                .putIfPresent("delivery", deliveries.get(request.getKey()))
                .build());
  }

  private Json encodeRequirement(RecordRow row, Set<RecordRow> candidates) {
    Requirement requirement = decisions.records().payload(row, Requirement.class);
    return Json.newObject()
        .put("n", encodeItemNumber(row))
        .put("required", requirement.required())
        .put(
            "judged",
            Json.arrayOf(
                candidates,
                candidate -> {
                  RequirementStatus status = assessor.assessRequirement(row, candidate);
                  return Json.newObject()
                      .put("candidate", encodeItemNumber(candidate))
                      .put("met", status.isMet())
                      .put("restsOnChangedTests", status.dependsOnChangedTests())
                      .put("evaluations", encodeItemNumbers(status.evaluations()))
                      .put("attempts", encodeItemNumbers(status.attempts()))
                      .build();
                }))
        .build();
  }

  private Json encodeItemNumbers(List<Decisions.EvaluationEntry> evaluations) {
    return Json.arrayOf(evaluations, evaluated -> encodeItemNumber(evaluated.row()));
  }

  private Json encodeItemNumber(RecordRow row) {
    return Json.of(items.getItemNumber(row));
  }
}
