package dev.deedbook.decision;

import static java.util.Objects.requireNonNull;

import dev.deedbook.kernel.RecordRow;
import dev.deedbook.payload.Evaluation;
import dev.deedbook.record.Kind;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The evaluations of a candidate's source. It includes the evaluations of other candidates with the
 * same tree, so that adding a tree again does not clear its failures.
 */
public final class AttemptHistory {
  private record Attempts(
      List<Decisions.EvaluationEntry> all, List<Decisions.EvaluationEntry> current) {}

  private final Decisions decisions;
  private final Map<Integer, List<RecordRow>> candidatesByTreeTag;
  private final Map<String, Attempts> attemptsByTree = new HashMap<>();

  public AttemptHistory(Decisions decisions) {
    this.decisions = decisions;
    candidatesByTreeTag =
        decisions.listAccepted(Kind.CANDIDATE).stream()
            .collect(Collectors.groupingBy(RecordRow::getTreeHash));
  }

  /** Every evaluation, retracted or not, oldest first. */
  List<Decisions.EvaluationEntry> listAll(RecordRow candidate) {
    return readAttempts(candidate).all;
  }

  /** The candidate's own evidence and its tree's current failures, oldest first. */
  List<Decisions.EvaluationEntry> listCurrent(RecordRow candidate) {
    return Stream.concat(
            decisions.listCurrentEvaluations(candidate).stream(),
            readAttempts(candidate).current.stream()
                .filter(entry -> entry.isFailure() && !entry.row().getSubject().equals(candidate)))
        .sorted(Comparator.comparingInt(entry -> entry.row().getIndex()))
        .toList();
  }

  /**
   * Returns the candidate's current favourable evaluations whose criterion has no current failure.
   */
  public Set<RecordRow> findUndisputed(RecordRow candidate) {
    List<Decisions.EvaluationEntry> current = listCurrent(candidate);
    Set<String> failedCriteria =
        current.stream()
            .filter(entry -> !entry.isFavourable())
            .map(entry -> entry.evaluation().criterion())
            .collect(Collectors.toSet());
    return current.stream()
        .filter(entry -> !failedCriteria.contains(entry.evaluation().criterion()))
        .map(Decisions.EvaluationEntry::row)
        .collect(Collectors.toSet());
  }

  /** The failures that {@code evaluation} would supersede if it stated a reason. */
  public List<Decisions.EvaluationEntry> listFailuresNeedingReason(RecordRow evaluation) {
    Evaluation newer = decisions.readEvaluation(evaluation).evaluation();
    return listCurrent(evaluation.getSubject()).stream()
        .filter(entry -> entry.isFailure() && entry.row().getIndex() < evaluation.getIndex())
        .filter(entry -> entry.evaluation().criterion().equals(newer.criterion()))
        .filter(entry -> newer.getRequirements().containsAll(entry.evaluation().getRequirements()))
        .toList();
  }

  private Attempts readAttempts(RecordRow candidate) {
    return attemptsByTree.computeIfAbsent(
        decisions.getSource(candidate).tree(),
        tree -> {
          List<Decisions.EvaluationEntry> all =
              requireNonNull(candidatesByTreeTag.get(candidate.getTreeHash())).stream()
                  .filter(other -> decisions.getSource(other).tree().equals(tree))
                  .flatMap(other -> decisions.listEvaluations(other).stream())
                  .sorted(Comparator.comparingInt(entry -> entry.row().getIndex()))
                  .toList();
          return new Attempts(all, SupersededEvaluationTracker.filterCurrent(all));
        });
  }
}
