package dev.deedbook.activity;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.payload.Plan;
import dev.deedbook.payload.Result;
import dev.deedbook.schedule.Scheduler;
import dev.deedbook.schedule.Scheduler.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run as read from its records, which need not follow the scheduling rules. */
public final class RecordedRun {
  private final String name;
  private final List<RecordedStep> steps = new ArrayList<>();
  private final Map<Digest, Plan> plans = new HashMap<>();
  private Json approvedParams = Json.NULL;
  private @Nullable Plan lastPlan;
  private @Nullable Result finalResult;

  /** The start or end of an attempt, with its record id and entry number. */
  public record RecordedStep(Step step, Digest recordId, long entryNumber) {}

  RecordedRun(String name) {
    this.name = name;
  }

  void addPlan(Digest id, Plan plan) {
    plans.put(id, plan);
    lastPlan = plan;
  }

  void setApprovedParams(Json params) {
    approvedParams = params;
  }

  void add(RecordedStep step) {
    steps.add(step);
  }

  void setFinalResult(Result result) {
    finalResult = result;
  }

  /** Returns the id of the outermost run, or for a delegated run the path of the delegating hop. */
  public String getName() {
    return name;
  }

  public List<RecordedStep> getSteps() {
    return Collections.unmodifiableList(steps);
  }

  /** Returns "prompt", "flag" or "delegation", or null if the run was never approved. */
  public @Nullable String getApprovalMethod() {
    return approvedParams.get("approved").asTextOrNull();
  }

  /** Returns the record id of the delegating attempt, or null for an outermost run. */
  public @Nullable String getCredential() {
    return approvedParams.get("delegated_by").asTextOrNull();
  }

  /** Returns the recorded scheduler identifier. */
  public @Nullable String getSchedulerIdentity() {
    return approvedParams.get("scheduler").asTextOrNull();
  }

  /** Returns the approved graph, or null if there is none. */
  public Scheduler.@Nullable Graph getGraph() {
    Plan plan =
        plans.get(Digest.fromHexOrNull(String.valueOf(approvedParams.get("plan").asTextOrNull())));
    if (plan == null) {
      return null;
    }
    Iterator<Json> retries = approvedParams.get("retries").asList().iterator();
    if (approvedParams.get("retries").asList().size() != plan.tasks().size()) {
      throw new MalformedRunException(
          "`retries` has "
              + approvedParams.get("retries").asList().size()
              + " items, expected one for each of "
              + plan.tasks().size()
              + " tasks");
    }
    return new Scheduler.Graph(
        (int) approvedParams.get("parallel").asCount(Integer.MAX_VALUE),
        plan.tasks().stream()
            .map(task ->
                new Scheduler.Node(
                    task.id(), task.dependsOn(), (int) retries.next().asCount(Integer.MAX_VALUE)))
            .toList());
  }

  /** Returns the ordered outcomes, which are the scheduler's only input besides the graph. */
  public Json getOutcomes() {
    return Json.arrayOf(
        steps.stream().map(RecordedStep::step).filter(step -> step.outcome() != null).toList(),
        step -> Json.newObject().put("task", step.task()).put("outcome", step.outcome()).build());
  }

  /** Returns the tasks of the newest Plan record. */
  public List<Plan.Task> getTasks() {
    return lastPlan == null ? List.of() : lastPlan.tasks();
  }

  public boolean isFinished() {
    return finalResult != null;
  }

  public boolean hasSucceeded() {
    return finalResult != null && finalResult.status() == Result.Status.SUCCESS;
  }

  /** Returns the recorded digest of the steps, or null if the run has not finished. */
  public @Nullable String getRecordedDigest() {
    return finalResult == null ? null : Json.parse(finalResult.output()).get("steps").asText();
  }
}
