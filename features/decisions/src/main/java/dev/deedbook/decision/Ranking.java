package dev.deedbook.decision;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.payload.Grade;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Candidates ranked by one criterion. A candidate is eligible only if none of its current
 * evaluations, by any criterion, disqualifies it or depends on tests that it changed.
 *
 * @param winners the winner, or all that tie; empty if no candidate is eligible
 */
public record Ranking(List<RankedCandidate> candidates, List<RecordRow> winners) {
  /**
   * One candidate.
   *
   * @param evidence the evaluations that determined its rank
   * @param score its score by the criterion, if it has one
   * @param exclusionReason why it is not eligible, or null
   */
  public record RankedCandidate(
      RecordRow candidate,
      List<Decisions.EvaluationEntry> evidence,
      @Nullable BigDecimal score,
      @Nullable String exclusionReason) {
    /** Lists the test changes that the candidate's checks detected. */
    public List<TestChanges> listTestChanges() {
      return evidence.stream()
          .map(entry -> entry.readProcedure().testChanges())
          .filter(Objects::nonNull)
          .distinct()
          .toList();
    }
  }

  public static Ranking rank(
      Decisions decisions, List<RecordRow> candidates, String criterion, boolean lowestWins) {
    return rank(decisions, candidates, criterion, lowestWins, List.of());
  }

  /**
   * Ranks {@code candidates} by {@code criterion}.
   *
   * @param reviewed the candidates that are eligible even if they pass only with tests that they
   *     changed
   */
  public static Ranking rank(
      Decisions decisions,
      List<RecordRow> candidates,
      String criterion,
      boolean lowestWins,
      List<Digest> reviewed) {
    List<RankedCandidate> assessed =
        candidates.stream()
            .map(candidate ->
                assessCandidate(
                    decisions, candidate, criterion, reviewed.contains(candidate.getId())))
            .toList();
    Comparator<BigDecimal> order =
        lowestWins ? Comparator.reverseOrder() : Comparator.naturalOrder();
    BigDecimal bestScore =
        assessed.stream()
            .filter(rankedCandidate -> rankedCandidate.exclusionReason == null)
            .map(RankedCandidate::score)
            .filter(Objects::nonNull)
            .max(order)
            .orElse(null);
    List<RankedCandidate> ranked =
        assessed.stream()
            .map(rankedCandidate ->
                bestScore != null
                        && rankedCandidate.exclusionReason == null
                        && rankedCandidate.score == null
                    ? new RankedCandidate(
                        rankedCandidate.candidate,
                        rankedCandidate.evidence,
                        null,
                        "it has no score")
                    : rankedCandidate)
            .toList();
    return new Ranking(
        ranked,
        ranked.stream()
            .filter(rankedCandidate ->
                rankedCandidate.exclusionReason == null
                    && (bestScore == null
                        || bestScore.compareTo(requireNonNull(rankedCandidate.score)) == 0))
            .map(RankedCandidate::candidate)
            .toList());
  }

  private static RankedCandidate assessCandidate(
      Decisions decisions, RecordRow candidate, String criterion, boolean isReviewed) {
    List<Decisions.EvaluationEntry> evidence =
        decisions.listCurrentEvaluations(candidate).stream()
            .filter(entry ->
                entry.isFavourable()
                    || decisions.disqualifiesCandidate(entry)
                    || entry.evaluation().criterion().equals(criterion))
            .toList();
    List<Decisions.EvaluationEntry> criterionEvaluations =
        evidence.stream()
            .filter(entry -> entry.evaluation().criterion().equals(criterion))
            .toList();
    BigDecimal score =
        criterionEvaluations.stream()
            .map(entry -> entry.evaluation().grade())
            .filter(Grade.Score.class::isInstance)
            .map(grade -> ((Grade.Score) grade).toBigDecimal())
            .reduce((earlier, later) -> later)
            .orElse(null);
    String exclusionReason =
        evidence.stream()
            .filter(entry -> !entry.isFavourable())
            .map(Decisions.EvaluationEntry::describe)
            .findFirst()
            .orElse(criterionEvaluations.isEmpty() ? "it was not evaluated by " + criterion : null);
    if (exclusionReason == null
        && !isReviewed
        && evidence.stream().anyMatch(Decisions.EvaluationEntry::dependsOnChangedTests)) {
      exclusionReason = "it changed the tests that judge it";
    }
    if (!decisions.isSound(candidate)) {
      exclusionReason = candidate.isRetracted() ? "it is retracted" : "it is compromised";
    }
    return new RankedCandidate(candidate, evidence, score, exclusionReason);
  }

  /** Every evaluation that the ranking used. */
  public List<Digest> listEvidenceIds() {
    return candidates.stream()
        .flatMap(rankedCandidate -> rankedCandidate.evidence.stream())
        .map(entry -> entry.row().getId())
        .toList();
  }
}
