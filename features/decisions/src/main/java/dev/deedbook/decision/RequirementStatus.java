package dev.deedbook.decision;

import dev.deedbook.payload.Requirement;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A candidate's status for one requirement.
 *
 * @param evaluations the current evaluations
 * @param attempts the evaluations that are superseded, retracted or otherwise not current
 */
public record RequirementStatus(
    Requirement requirement,
    List<Decisions.EvaluationEntry> evaluations,
    List<Decisions.EvaluationEntry> attempts) {

  public boolean isMet() {
    return evaluations.stream().allMatch(entry -> entry.evaluation().isPassed())
        && hasConformingPass();
  }

  private boolean hasConformingPass() {
    CheckConstraints constraints = CheckConstraints.read(requirement);
    return evaluations.stream()
        .anyMatch(entry ->
            entry.evaluation().isPassed() && constraints.isSatisfiedBy(entry.readProcedure()));
  }

  /** Whether a pass depends on changed tests, and was not repeated with the original ones. */
  public boolean dependsOnChangedTests() {
    return evaluations.stream().anyMatch(Decisions.EvaluationEntry::dependsOnChangedTests);
  }

  /**
   * Describes the status without any command or path, so that a report without content may show it.
   */
  public String describe() {
    if (evaluations.isEmpty()) {
      return "not evaluated";
    }
    String outcomes =
        evaluations.stream().map(EvaluationFormatter::describe).collect(Collectors.joining("; "));
    if (isMet() || evaluations.stream().noneMatch(entry -> entry.evaluation().isPassed())) {
      return outcomes;
    }
    return outcomes
        + (hasConformingPass()
            ? " (a pass supersedes a failure only by the same criterion, and with the same command or a stated reason)"
            : " (no pass is by the command and the protected files that the requirement pins)");
  }
}
