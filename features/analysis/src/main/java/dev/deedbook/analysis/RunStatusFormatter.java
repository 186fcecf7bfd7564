package dev.deedbook.analysis;

import dev.deedbook.activity.Hop;
import dev.deedbook.activity.RecordedRun;
import dev.deedbook.schedule.Scheduler;
import dev.deedbook.schedule.Scheduler.Step;
import java.util.StringJoiner;

/** Formats the status of a run and of its steps and hops. */
public final class RunStatusFormatter {
  private RunStatusFormatter() {}

  public static String formatStep(Step step) {
    Scheduler.AttemptOutcome outcome = step.outcome();
    return step.task()
        + ": "
        + (outcome != null
            ? formatOutcome(outcome)
            : step.type() == Scheduler.StepType.START ? "started" : "skipped")
        + (step.attempt() > 1 ? " (attempt " + step.attempt() + ")" : "");
  }

  private static String formatOutcome(Scheduler.AttemptOutcome outcome) {
    return outcome.getJsonName().replace('_', ' ');
  }

  /** Formats the status of {@code hop}, with its call count and its artifacts. */
  public static String formatHop(Hop hop) {
    var parts = new StringJoiner(", ");
    Scheduler.AttemptOutcome outcome = hop.getOutcome();
    if (hop.getAttemptCount() > 0) {
      parts.add(
          (outcome == null ? "running or interrupted" : formatOutcome(outcome))
              + (hop.getAttemptCount() > 1 ? " on attempt " + hop.getAttemptCount() : ""));
    }
    parts.add(TextFormatter.formatCount(hop.getCalls().size(), "tool call"));
    hop.getArtifacts().forEach(artifact -> parts.add("produced " + artifact.name()));
    return parts.toString();
  }

  /** Formats the status and the approver of {@code run}. */
  public static String formatRun(RecordedRun run) {
    String approval = run.getApprovalMethod();
    return approval == null
        ? "not approved"
        : (!run.isFinished() ? "unfinished" : run.hasSucceeded() ? "succeeded" : "failed")
            + ", approved by "
            + approval;
  }
}
