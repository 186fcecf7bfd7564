package dev.deedbook.decision;

import dev.deedbook.kernel.History;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Commit;
import dev.deedbook.ledger.Transaction;
import dev.deedbook.payload.Retraction;
import dev.deedbook.record.Kind;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records that retractions newly taint or compromise, and the selections that need repair. */
public record RetractionImpact(
    List<Commit> commits,
    List<RecordRow> retracted,
    List<RecordRow> tainted,
    List<RecordRow> compromised,
    List<Repair> repairs) {
  /**
   * An unsound selection that has not been reaffirmed.
   *
   * @param soundEvaluations the winners' favourable evaluations that are still sound
   * @param blocker why the selection should not be reaffirmed, or null
   */
  public record Repair(
      RecordRow selection,
      List<Decisions.EvaluationEntry> soundEvaluations,
      @Nullable String blocker) {}

  /** Commits {@code retractions} and returns their impact. */
  public static RetractionImpact commitRetractions(
      Transaction transaction, List<Proposal> retractions) throws IOException {
    History history = transaction.history();
    var targets = new ArrayList<RecordRow>();
    for (Proposal retraction : retractions) {
      RecordRow target = history.findRow(((Retraction) retraction.getPayload()).target());
      if (target != null) {
        targets.add(target);
      }
    }
    List<RecordRow> dependents = findUntaintedDependents(targets);
    boolean affectsLineage =
        Stream.concat(targets.stream(), dependents.stream())
            .anyMatch(row -> row.getKind() == Kind.CANDIDATE || row.getKind() == Kind.SELECTION);
    Decisions decisions = Decisions.of(transaction);
    List<RecordRow> soundCandidates =
        !affectsLineage
            ? List.of()
            : decisions.listUnretracted(Kind.CANDIDATE).stream()
                .filter(row -> !history.standing().isCompromised(row))
                .toList();
    var commits = new ArrayList<Commit>();
    for (Proposal retraction : retractions) {
      commits.add(transaction.commit(retraction));
    }
    List<Repair> repairs = !affectsLineage ? List.of() : listRepairs(decisions);
    return new RetractionImpact(
        commits,
        targets.stream().filter(RecordRow::isRetracted).toList(),
        dependents.stream().filter(RecordRow::isTainted).toList(),
        soundCandidates.stream().filter(history.standing()::isCompromised).toList(),
        repairs);
  }

  private static List<RecordRow> findUntaintedDependents(List<RecordRow> targets) {
    var dependents = new TreeSet<>(Comparator.comparingInt(RecordRow::getIndex));
    for (var pending = new ArrayDeque<>(targets); !pending.isEmpty(); ) {
      pending.remove().getDependents().stream()
          .filter(dependent -> !dependent.isTainted() && dependents.add(dependent))
          .forEach(pending::add);
    }
    return List.copyOf(dependents);
  }

  /**
   * The selections to reaffirm, oldest first. Of a chain of reaffirmations, only the last is
   * listed.
   */
  public static List<Repair> listRepairs(Decisions decisions) {
    History history = decisions.history();
    return history.listAccepted(Kind.SELECTION).stream()
        .filter(selection ->
            !selection.isSound() && !selection.isReplaced() && !selection.winners().isEmpty())
        .filter(selection ->
            !decisions.isDeliveryClaim(selection) || selection.winners().getFirst().wasContinued())
        .map(selection -> createRepair(decisions, selection))
        .toList();
  }

  private static Repair createRepair(Decisions decisions, RecordRow selection) {
    var soundEvaluations = new ArrayList<Decisions.EvaluationEntry>();
    String blocker = null;
    for (RecordRow winner : selection.winners()) {
      List<Decisions.EvaluationEntry> evidence = decisions.listCurrentEvaluations(winner);
      evidence.stream()
          .filter(Decisions.EvaluationEntry::isFavourable)
          .forEach(soundEvaluations::add);
      String disqualification =
          evidence.stream()
              .filter(decisions::disqualifiesCandidate)
              .map(Decisions.EvaluationEntry::describe)
              .findFirst()
              .orElse(null);
      String problem =
          !winner.isSound()
              ? " is itself retracted or tainted"
              : disqualification != null
                  ? " has " + disqualification
                  : evidence.stream().noneMatch(Decisions.EvaluationEntry::isFavourable)
                      ? " has no evaluation left"
                      : null;
      blocker = problem == null ? blocker : "its winner " + decisions.getLabel(winner) + problem;
    }
    return new Repair(selection, soundEvaluations, blocker);
  }
}
