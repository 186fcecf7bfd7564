package dev.deedbook.decision;

import dev.deedbook.crypto.Digest;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.payload.Evaluation;
import dev.deedbook.payload.Grade;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Determines which evaluations of one criterion are current, iterating from newest to oldest.
 *
 * <p>A newer evaluation supersedes an older one, with three exceptions. An evaluation for a
 * requirement stays current until a newer one covers that requirement or fails the whole criterion.
 * A pass does not supersede a score. A failure stays current until a newer evaluation has the same
 * procedure or states a reason.
 */
final class SupersededEvaluationTracker {
  /** The requirements and outcomes that a set of evaluations covers. */
  private static final class Coverage {
    private final Set<Digest> requirements = new HashSet<>();
    private boolean hasEvaluation;
    private boolean hasNonPassEvaluation;
    private boolean failsCriterion;

    void add(Decisions.EvaluationEntry entry) {
      Evaluation evaluation = entry.evaluation();
      hasEvaluation = true;
      hasNonPassEvaluation |= !evaluation.isPassed();
      failsCriterion |= evaluation.getRequirements().isEmpty() && !entry.isFavourable();
      requirements.addAll(evaluation.getRequirements());
    }

    boolean covers(Evaluation older) {
      if (older.getRequirements().isEmpty()) {
        return older.grade() instanceof Grade.Score ? hasNonPassEvaluation : hasEvaluation;
      }
      return failsCriterion || requirements.containsAll(older.getRequirements());
    }
  }

  private final Coverage current = new Coverage();
  private final Coverage withReason = new Coverage();
  private final Map<String, Coverage> byProcedure = new HashMap<>();

  private SupersededEvaluationTracker() {}

  /**
   * Returns the {@code evaluations} that are sound and that no newer one supersedes. Both lists are
   * oldest first. A failure that is only tainted still supersedes a pass, so an old pass never
   * becomes current again without a retraction.
   */
  static List<Decisions.EvaluationEntry> filterCurrent(
      List<Decisions.EvaluationEntry> evaluations) {
    var byCriterion = new HashMap<String, SupersededEvaluationTracker>();
    var currentEntries = new ArrayList<Decisions.EvaluationEntry>();
    for (Decisions.EvaluationEntry entry : evaluations.reversed()) {
      RecordRow row = entry.row();
      if (!row.isRetracted()
          && (row.isSound() || !entry.isFavourable())
          && byCriterion
              .computeIfAbsent(
                  entry.evaluation().criterion(), _ -> new SupersededEvaluationTracker())
              .addOlder(entry)
          && row.isSound()) {
        currentEntries.add(entry);
      }
    }
    return currentEntries.reversed();
  }

  /** Adds an evaluation that is older than all added so far, and returns whether it is current. */
  private boolean addOlder(Decisions.EvaluationEntry entry) {
    Evaluation evaluation = entry.evaluation();
    Coverage sameProcedure =
        byProcedure.computeIfAbsent(entry.getProcedureKey(), _ -> new Coverage());
    boolean isSuperseded =
        entry.isFailure()
            ? sameProcedure.covers(evaluation) || withReason.covers(evaluation)
            : current.covers(evaluation);
    if (!isSuperseded) {
      current.add(entry);
    }
    if (entry.row().isSound() && (entry.isFavourable() || entry.isFailure())) {
      sameProcedure.add(entry);
      if (entry.readProcedure().reason() != null) {
        withReason.add(entry);
      }
    }
    return !isSuperseded;
  }
}
