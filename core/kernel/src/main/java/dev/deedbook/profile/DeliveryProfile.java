package dev.deedbook.profile;

import dev.deedbook.crypto.Digest;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.RecordSource;
import dev.deedbook.payload.Artifact;
import dev.deedbook.payload.Candidate;
import dev.deedbook.payload.Evaluation;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Requirement;
import dev.deedbook.payload.Result;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code delivery-receipt-v1}: a candidate passed each requirement, with evaluators other than its
 * producer.
 */
final class DeliveryProfile {
  private final RecordSource records;
  private final ClauseResult coreClause;
  private final Map<RecordRow, Map<RecordRow, String>> requiredKeys = new HashMap<>();
  private final Map<Digest, Set<String>> artifactsByThread = new HashMap<>();

  DeliveryProfile(History history, RecordSource records, ClauseResult coreClause) {
    this.records = records;
    this.coreClause = coreClause;
    for (RecordRow row : history.listAccepted(Kind.REQUIREMENT)) {
      Requirement requirement = records.payload(row, Requirement.class);
      if (requirement.required() && !row.isRetracted()) {
        requiredKeys
            .computeIfAbsent(row.getSubject(), _ -> new LinkedHashMap<>())
            .put(row, requirement.key());
      }
    }
    for (RecordRow row : history.filterRows(RecordRow::hasArtifacts)) {
      KernelRecord record = records.read(row);
      artifactsByThread
          .computeIfAbsent(record.thread(), _ -> new HashSet<>())
          .addAll(collectIdentities(((Result) Payload.of(record)).artifacts()));
    }
  }

  List<ClauseResult> evaluateClauses(DeliveryClaim.SearchResult found) {
    List<DeliveryClaim> claims = found.current();
    if (claims.isEmpty()) {
      return IntStream.range(0, 8)
          .mapToObj(number ->
              new ClauseResult(
                  "D" + number,
                  false,
                  number > 0
                      ? "no claim to evaluate"
                      : "no delivery claim: no accepted Selected selection whose used"
                          + " evaluations bind to requirements of exactly one request"))
          .toList();
    }
    var summary = new StringJoiner("; ");
    claims.forEach(claim ->
        summary.add(
            "claim "
                + claim.selection().getId().toShortHex()
                + " for request "
                + claim.request().getId().toShortHex()));
    if (!found.superseded().isEmpty()) {
      summary.add(
          "superseded: "
              + found.superseded().stream()
                  .map(claim -> claim.selection().getId().toShortHex())
                  .collect(Collectors.joining(", ")));
    }
    return List.of(
        new ClauseResult("D0", true, summary.toString()),
        checkAllClaims("D1", claims, this::checkCoverage),
        checkAllClaims("D2", claims, this::checkNoFailure),
        checkAllClaims("D3", claims, this::checkBinding),
        checkAllClaims("D4", claims, this::checkIndependence),
        checkAllClaims("D5", claims, DeliveryProfile::checkDeciders),
        coreClause,
        checkAllClaims("D7", claims, DeliveryProfile::checkSoundness));
  }

  private record ClaimCheckResult(boolean passed, String detail) {
    static ClaimCheckResult fromProblems(
        List<String> problems, String prefix, String separator, String successDetail) {
      return new ClaimCheckResult(
          problems.isEmpty(),
          problems.isEmpty() ? successDetail : prefix + String.join(separator, problems));
    }
  }

  private static ClauseResult checkAllClaims(
      String id, List<DeliveryClaim> claims, Function<DeliveryClaim, ClaimCheckResult> check) {
    boolean passed = true;
    var detail = new StringJoiner("; ");
    for (DeliveryClaim claim : claims) {
      ClaimCheckResult finding = check.apply(claim);
      passed &= finding.passed;
      detail.add(claim.selection().getId().toShortHex() + ": " + finding.detail);
    }
    return new ClauseResult(id, passed, detail.toString());
  }

  private Map<RecordRow, String> getRequiredKeys(DeliveryClaim claim) {
    return requiredKeys.getOrDefault(claim.request(), Map.of());
  }

  private ClaimCheckResult checkCoverage(DeliveryClaim claim) {
    var covered = new HashSet<Digest>();
    for (DeliveryClaim.UsedEvaluation usedEvaluation : claim.evaluations()) {
      if (usedEvaluation.evaluation().isPassed() && !usedEvaluation.row().isRetracted()) {
        covered.addAll(usedEvaluation.evaluation().getRequirements());
      }
    }
    List<String> uncovered =
        getRequiredKeys(claim).entrySet().stream()
            .filter(required -> !covered.contains(required.getKey().getId()))
            .map(Map.Entry::getValue)
            .toList();
    return ClaimCheckResult.fromProblems(
        uncovered,
        "uncovered ",
        ", ",
        getRequiredKeys(claim).size() + " required requirement(s) covered");
  }

  private ClaimCheckResult checkNoFailure(DeliveryClaim claim) {
    Set<Digest> required =
        getRequiredKeys(claim).keySet().stream().map(RecordRow::getId).collect(Collectors.toSet());
    List<String> failures =
        claim.evaluations().stream()
            .filter(usedEvaluation ->
                !usedEvaluation.evaluation().isPassed()
                    && !Collections.disjoint(
                        required, usedEvaluation.evaluation().getRequirements()))
            .map(usedEvaluation ->
                usedEvaluation.row().getId().toShortHex()
                    + " "
                    + usedEvaluation.evaluation().grade().toQueryString())
            .toList();
    return ClaimCheckResult.fromProblems(
        failures, "non-passing ", ", ", "every used evaluation of a required requirement passed");
  }

  private ClaimCheckResult checkBinding(DeliveryClaim claim) {
    var problems = new ArrayList<String>();
    RecordRow candidate = claim.findCandidate();
    if (candidate == null) {
      problems.add("chooses " + claim.selection().winners().size() + " candidates");
    }
    Set<String> candidateArtifacts =
        candidate == null
            ? Set.of()
            : collectIdentities(records.payload(candidate, Candidate.class).artifacts());
    Set<String> threadArtifacts =
        candidate == null ? Set.of() : artifactsByThread.getOrDefault(claim.thread(), Set.of());
    if (countV1Evaluations(claim) > 0) {
      problems.add(countV1Evaluations(claim) + " evaluation(s) without an evidence set (v1 shape)");
    }
    for (DeliveryClaim.UsedEvaluation usedEvaluation : claim.evaluations()) {
      Evaluation.ExtendedDetails details = usedEvaluation.evaluation().details();
      if (details == null) {
        continue;
      }
      String id = usedEvaluation.row().getId().toShortHex();
      if (!usedEvaluation.row().getSubject().equals(candidate)) {
        problems.add(id + " judges another candidate");
      }
      if (details.evidence().isEmpty()) {
        problems.add(id + " has no evidence");
      }
      details.evidence().stream()
          .map(Artifact::getIdentity)
          .filter(cited -> !candidateArtifacts.contains(cited) && !threadArtifacts.contains(cited))
          .forEach(cited -> problems.add(id + " cites " + cited + " which is not on the record"));
    }
    return ClaimCheckResult.fromProblems(
        problems,
        "",
        "; ",
        claim.evaluations().size()
            + " evaluation(s) bound to the chosen candidate, evidence on the record");
  }

  private ClaimCheckResult checkIndependence(DeliveryClaim claim) {
    RecordRow candidate = claim.findCandidate();
    if (candidate == null) {
      return new ClaimCheckResult(false, "no single claimed candidate");
    }
    String producer = records.read(candidate).author().id();
    List<String> selfEvaluationIds =
        claim.evaluations().stream()
            .filter(usedEvaluation -> usedEvaluation.author().equals(producer))
            .map(usedEvaluation -> usedEvaluation.row().getId().toShortHex())
            .toList();
    String prefix = "producer " + ClauseResult.quoteActorId(producer);
    return ClaimCheckResult.fromProblems(
        selfEvaluationIds,
        prefix + " authored evaluation(s) ",
        ", ",
        prefix + ", every evaluator distinct");
  }

  private static ClaimCheckResult checkDeciders(DeliveryClaim claim) {
    var notes = new ArrayList<String>();
    if (countV1Evaluations(claim) > 0) {
      notes.add(countV1Evaluations(claim) + " evaluation(s) carry no decider binding (v1 shape)");
    }
    Evaluation.Basis weakest = Evaluation.Basis.RECOMPUTED;
    for (DeliveryClaim.UsedEvaluation usedEvaluation : claim.evaluations()) {
      Evaluation.ExtendedDetails details = usedEvaluation.evaluation().details();
      if (details != null
          && (details.decider().procedureHash() == null || details.decider().inputHash() == null)) {
        notes.add(
            usedEvaluation.row().getId().toShortHex() + " lacks procedure_hash or input_hash");
      }
      if (details != null && details.basis() == Evaluation.Basis.DECLARED) {
        weakest = details.basis();
      }
    }
    boolean passed = notes.isEmpty();
    notes.add("weakest basis " + weakest.getJsonName());
    return new ClaimCheckResult(passed, String.join("; ", notes));
  }

  private static ClaimCheckResult checkSoundness(DeliveryClaim claim) {
    RecordRow selection = claim.selection();
    return new ClaimCheckResult(
        selection.isSound(),
        selection.isSound()
            ? "sound, untainted"
            : "unsound"
                + (selection.isTainted() ? ", tainted" : "")
                + (selection.isRetracted() ? ", retracted" : ""));
  }

  private static long countV1Evaluations(DeliveryClaim claim) {
    return claim.evaluations().stream()
        .filter(usedEvaluation -> usedEvaluation.evaluation().details() == null)
        .count();
  }

  private static Set<String> collectIdentities(@Nullable List<Artifact> artifacts) {
    return artifacts == null
        ? Set.of()
        : artifacts.stream().map(Artifact::getIdentity).collect(Collectors.toSet());
  }
}
