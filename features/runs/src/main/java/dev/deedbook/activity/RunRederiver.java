package dev.deedbook.activity;

import dev.deedbook.json.JsonException;
import dev.deedbook.payload.Plan;
import dev.deedbook.schedule.Scheduler;
import dev.deedbook.schedule.Scheduler.Step;
import dev.deedbook.schedule.SchedulerVersion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replays a run's recorded outcomes through the scheduler, and compares the derived steps with the
 * recorded ones.
 */
public final class RunRederiver {
  private RunRederiver() {}

  /** Re-derives {@code run} up to its last recorded step. */
  public static Rederivation rederive(RecordedRun run) {
    try {
      Scheduler.Graph graph = run.getGraph();
      if (graph == null) {
        return Rederivation.notAttempted(run.getName() + " has no approved plan");
      }
      if (!SchedulerVersion.IDENTITY.hex().equals(run.getSchedulerIdentity())) {
        return Rederivation.notAttempted(
            run.getName()
                + " names the scheduler "
                + JsonException.quoteExcerpt(String.valueOf(run.getSchedulerIdentity()))
                + ", which this version does not have");
      }
      var scheduler = new Scheduler(graph);
      Rederivation steps = replaySteps(run, scheduler);
      String fault =
          steps.isReproduced() && run.isFinished()
              ? findFinalStateMismatch(run, graph, scheduler)
              : null;
      return fault == null
          ? steps
          : Rederivation.createDiverged(run.getName() + " " + fault, null, "end_differs");
    } catch (JsonException e) {
      return reportMalformed(run.getName(), new MalformedRunException(e));
    } catch (MalformedRunException e) {
      return reportMalformed(run.getName(), e);
    }
  }

  public static Rederivation reportMalformed(String run, MalformedRunException cause) {
    return Rederivation.createDiverged(
        "the scheduler cannot have written the records of " + run + ": " + cause.getMessage(),
        null,
        "malformed_record");
  }

  /** Advances a new {@code scheduler} and compares each start and end. Skips are not recorded. */
  public static Rederivation replaySteps(RecordedRun run, Scheduler scheduler) {
    List<Step> derived = scheduler.getSteps();
    int stepIndex = 0;
    for (RecordedRun.RecordedStep recordedStep : run.getSteps()) {
      Step step = recordedStep.step();
      stepIndex = findNextRecordedStep(derived, stepIndex);
      Scheduler.AttemptOutcome outcome = step.outcome();
      if (stepIndex == derived.size() && outcome != null && scheduler.isRunning(step.task())) {
        scheduler.endAttempt(step.task(), outcome);
      }
      if (stepIndex == derived.size() || !derived.get(stepIndex).equals(step)) {
        return Rederivation.createDiverged(
            "entry "
                + recordedStep.entryNumber()
                + " records "
                + describeStep(step)
                + " in "
                + run.getName()
                + ", but the rules "
                + (stepIndex < derived.size()
                    ? "give " + describeStep(derived.get(stepIndex))
                    : "cannot produce that here"),
            (long) stepIndex,
            "underivable_step");
      }
      stepIndex++;
    }
    stepIndex = findNextRecordedStep(derived, stepIndex);
    return stepIndex < derived.size() && (run.isFinished() || !run.getSteps().isEmpty())
        ? Rederivation.createDiverged(
            "the rules give "
                + describeStep(derived.get(stepIndex))
                + ", which "
                + run.getName()
                + " does not record",
            (long) stepIndex,
            "missing_step")
        : Rederivation.createReproduced(
            "every step of " + run.getName() + " follows from its plan and its outcomes",
            scheduler.computeDigest().hex(),
            List.of());
  }

  private static int findNextRecordedStep(List<Step> steps, int from) {
    int stepIndex = from;
    while (stepIndex < steps.size() && steps.get(stepIndex).type() == Scheduler.StepType.SKIP) {
      stepIndex++;
    }
    return stepIndex;
  }

  private static String describeStep(Step step) {
    return "the "
        + step.type().getJsonName()
        + " of "
        + JsonException.quoteExcerpt(step.task())
        + " (attempt "
        + step.attempt()
        + ")";
  }

  private static @Nullable String findFinalStateMismatch(
      RecordedRun run, Scheduler.Graph graph, Scheduler scheduler) {
    if (!scheduler.isFinished()) {
      return "is recorded as finished while a task was running";
    }
    if (!run.getTasks().stream()
        .map(Plan.Task::id)
        .toList()
        .equals(graph.nodes().stream().map(Scheduler.Node::id).toList())) {
      return "ends with a task list that differs from the approved plan";
    }
    for (Plan.Task task : run.getTasks()) {
      if (task.status() != RunRecordFormat.toProgress(scheduler.getState(task.id()))) {
        return "records "
            + JsonException.quoteExcerpt(task.id())
            + " as "
            + task.status().getJsonName()
            + ", but the rules give "
            + scheduler.getState(task.id()).getJsonName();
      }
    }
    if (run.hasSucceeded() != scheduler.hasSucceeded()) {
      return "records succeeded="
          + run.hasSucceeded()
          + ", but its tasks give succeeded="
          + scheduler.hasSucceeded();
    }
    return scheduler.computeDigest().hex().equals(run.getRecordedDigest())
        ? null
        : "records the digest "
            + JsonException.quoteExcerpt(String.valueOf(run.getRecordedDigest()))
            + ", but its steps give "
            + scheduler.computeDigest().hex();
  }
}
