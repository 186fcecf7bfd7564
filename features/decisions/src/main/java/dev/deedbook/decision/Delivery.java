package dev.deedbook.decision;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.ReplayVerifier;
import dev.deedbook.payload.Requirement;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.profile.ClauseResult;
import dev.deedbook.profile.DeliveryClaim;
import dev.deedbook.profile.ProfileDeclaration;
import dev.deedbook.profile.ProfileEvaluator;
import dev.deedbook.propose.Draft;
import dev.deedbook.propose.Propose;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Whether a candidate meets a request. It is stricter than {@code delivery-receipt-v1}: the
 * candidate must be sound, and no current evaluation may contradict the ones that a claim cites.
 *
 * @param otherFailures unfavourable evaluations that refer to no requirement, and so do not block
 *     the delivery
 * @param otherAttempts the evaluations outside {@code requirements} that failed, state a reason or
 *     found changed tests, whether or not they still count
 * @param problems the reasons that block the delivery; empty if there are none
 */
public record Delivery(
    Decisions decisions,
    RecordRow request,
    String objective,
    RecordRow candidate,
    String candidateLabel,
    SourceTree source,
    boolean isSound,
    List<RequirementStatus> requirements,
    List<String> otherFailures,
    List<Decisions.EvaluationEntry> otherAttempts,
    List<String> problems) {

  private static final String INDENT = " ".repeat(13);

  /** Compares a candidate's current evaluations with a request's unretracted requirements. */
  public static Delivery assess(Decisions decisions, RecordRow request, RecordRow candidate) {
    return new DeliveryAssessor(decisions).assess(request, candidate, List.of());
  }

  /** Returns the newest current delivery claim of any request, or null. */
  public static @Nullable DeliveryClaim findNewestClaim(Decisions decisions) {
    List<DeliveryClaim> claims =
        DeliveryClaim.findAll(decisions.history(), decisions.records()).current();
    return claims.isEmpty() ? null : claims.getLast();
  }

  /** Assesses a recorded claim, including the clauses of the delivery profile. */
  public static Delivery assessClaim(
      Decisions decisions, DeliveryClaim claim, List<ProfileDeclaration> declarations) {
    return assessClaims(decisions, List.of(claim), declarations).getFirst();
  }

  /** Like {@link #assessClaim} for each of {@code claims}, in one pass over the history. */
  public static List<Delivery> assessClaims(
      Decisions decisions, List<DeliveryClaim> claims, List<ProfileDeclaration> declarations) {
    var assessor = new DeliveryAssessor(decisions);
    Function<DeliveryClaim, List<ClauseResult>> clausesByClaim =
        new ProfileEvaluator(
                ReplayVerifier.Result.of(decisions.history()), decisions.records(), declarations)
            .createDeliveryEvaluator();
    return claims.stream()
        .map(claim ->
            assessor.assess(
                claim.request(),
                claim.selection().winners().getFirst(),
                clausesByClaim.apply(claim)))
        .toList();
  }

  /** The evaluations that a claim cites: those of every requirement that is met. */
  public List<Digest> listEvidenceIds() {
    return requirements.stream()
        .filter(RequirementStatus::isMet)
        .flatMap(status -> status.evaluations().stream())
        .map(evaluation -> evaluation.row().getId())
        .distinct()
        .sorted()
        .toList();
  }

  public Draft createClaim() {
    return Propose.selection(Decisions.DELIVERY_OBJECTIVE, List.of(candidate.getId()))
        .choose(List.of(candidate.getId()), listEvidenceIds());
  }

  public List<String> formatLines() {
    Digest manifest = source.manifest();
    var lines =
        new ArrayList<>(
            List.of(
                "Request      " + objective,
                "Candidate    "
                    + candidateLabel
                    + ", "
                    + (isSound ? "sound" : "COMPROMISED")
                    + ", Git tree "
                    + source.tree()
                    + (manifest == null ? " (as reported)" : "")));
    var formatter = new EvaluationFormatter(decisions, candidate);
    for (RequirementStatus status : requirements) {
      Requirement requirement = status.requirement();
      lines.add(
          (status.isMet()
                  ? "  met        "
                  : requirement.required() ? "  NOT MET    " : "  optional   ")
              + requirement.key()
              + ": "
              + requirement.description());
      CheckConstraints constraints = CheckConstraints.read(requirement);
      if (!constraints.command().isEmpty()) {
        lines.add(INDENT + "pinned command: " + CommandLine.format(constraints.command()));
      }
      constraints.describeProtection().forEach(path -> lines.add(INDENT + "protected: " + path));
      if (status.evaluations().isEmpty()) {
        lines.add(INDENT + status.describe());
      }
      status
          .evaluations()
          .forEach(evaluation -> lines.addAll(formatter.formatLines(INDENT, evaluation)));
      status
          .attempts()
          .forEach(evaluation ->
              lines.addAll(formatter.formatLines(INDENT + "other attempt: ", evaluation)));
    }
    otherAttempts.forEach(evaluation ->
        lines.addAll(
            formatter.formatLines("  also       outside these requirements: ", evaluation)));
    return lines;
  }

  /** Whether a requirement's check found that the candidate changed the tests that evaluate it. */
  public boolean hasTestChanges() {
    return requirements.stream()
        .flatMap(status -> status.evaluations().stream())
        .anyMatch(evaluation -> evaluation.readProcedure().testChanges() != null);
  }

  /** Whether a requirement is met only with tests that the candidate changed. */
  public boolean dependsOnChangedTests() {
    return requirements.stream().anyMatch(RequirementStatus::dependsOnChangedTests);
  }

  public JsonObject toJson() {
    var formatter = new EvaluationFormatter(decisions, candidate);
    Digest manifest = source.manifest();
    return Json.newObject()
        .put("accepted", problems.isEmpty())
        .put("request", request.getId().hex())
        .put("objective", objective)
        .put("candidate", candidate.getId().hex())
        .put("standing", isSound ? "sound" : "compromised")
        .put("tree", source.tree())
        .put("manifest", manifest == null ? null : manifest.hex())
        .put("requirements", Json.arrayOf(requirements, status -> toJson(status, formatter)))
        .put("tests_changed", hasTestChanges())
        .put("other_failures", Json.arrayOf(otherFailures, Json::of))
        .put("other_attempts", Json.arrayOf(otherAttempts, formatter::toJson))
        .put("problems", Json.arrayOf(problems, Json::of))
        .build();
  }

  private static Json toJson(RequirementStatus status, EvaluationFormatter formatter) {
    Requirement requirement = status.requirement();
    CheckConstraints constraints = CheckConstraints.read(requirement);
    return Json.newObject()
        .put("key", requirement.key())
        .put("description", requirement.description())
        .put("required", requirement.required())
        .put(
            "command",
            constraints.command().isEmpty() ? null : CommandLine.format(constraints.command()))
        .put("protected", Json.arrayOf(constraints.protectedPaths(), Json::of))
        .put("base", constraints.base())
        .put("met", status.isMet())
        .put("evaluations", Json.arrayOf(status.evaluations(), formatter::toJson))
        .put("attempts", Json.arrayOf(status.attempts(), formatter::toJson))
        .build();
  }
}
