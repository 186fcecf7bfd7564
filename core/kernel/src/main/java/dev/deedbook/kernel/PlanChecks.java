package dev.deedbook.kernel;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonException;
import dev.deedbook.payload.Plan;
import dev.deedbook.record.Kind;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Ref;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Validates that the tasks of a plan form an acyclic graph and match its status. */
final class PlanChecks {
  private PlanChecks() {}

  static @Nullable Rejection checkPlan(ValidationContext context, Plan plan) {
    Rejection rejection =
        context.checkSingleRef(
            Ref.Type.CAUSE, plan.request(), ReasonCode.REQUEST_MISSING, "request_id");
    if (rejection != null) {
      return rejection;
    }
    RecordRow request = context.findOpenRow(plan.request(), Kind.REQUEST);
    if (request == null) {
      return context.createMissingRequestRejection(plan.request());
    }
    String problem = findGraphProblem(plan.tasks());
    for (int i = 0; problem == null && i < plan.tasks().size(); i++) {
      problem = findResultProblem(context, plan.tasks().get(i), request);
    }
    if (problem != null) {
      return context.createRejection(ReasonCode.INVALID_PAYLOAD, "tasks", problem);
    }
    Plan.Status implied = Plan.deriveStatus(plan.tasks());
    return plan.status() == implied
        ? null
        : context.createRejection(
            ReasonCode.INVALID_PAYLOAD,
            "status",
            "expected "
                + implied.getJsonName()
                + " from the tasks, found "
                + plan.status().getJsonName());
  }

  private static @Nullable String findGraphProblem(List<Plan.Task> tasks) {
    if (tasks.isEmpty()) {
      return "a plan needs at least one task";
    }
    var dependentsByTask = new HashMap<String, List<String>>();
    var inDegrees = new HashMap<String, Integer>();
    var ready = new ArrayDeque<String>();
    for (Plan.Task task : tasks) {
      if (dependentsByTask.put(task.id(), new ArrayList<>()) != null) {
        return "two tasks have the id " + JsonException.quoteExcerpt(task.id());
      }
      inDegrees.put(task.id(), task.dependsOn().size());
      if (task.dependsOn().isEmpty()) {
        ready.add(task.id());
      }
    }
    for (Plan.Task task : tasks) {
      if (!dependentsByTask.keySet().containsAll(task.dependsOn())
          || !dependentsByTask.keySet().containsAll(task.inputsFrom())) {
        return "task "
            + JsonException.quoteExcerpt(task.id())
            + " names a task that is not in the plan";
      }
      task.dependsOn()
          .forEach(dependency -> requireNonNull(dependentsByTask.get(dependency)).add(task.id()));
    }
    int sortedCount = 0;
    for (; !ready.isEmpty(); sortedCount++) {
      for (String dependent : requireNonNull(dependentsByTask.get(ready.remove()))) {
        if (inDegrees.merge(dependent, -1, Integer::sum) == 0) {
          ready.add(dependent);
        }
      }
    }
    return sortedCount == tasks.size() ? null : "the dependencies form a cycle";
  }

  private static @Nullable String findResultProblem(
      ValidationContext context, Plan.Task task, RecordRow request) {
    Digest resultId = task.result();
    if (resultId == null) {
      return null;
    }
    if (task.status() != Plan.TaskStatus.DONE && task.status() != Plan.TaskStatus.FAILED) {
      return "task "
          + JsonException.quoteExcerpt(task.id())
          + " cites a result, but is neither done nor failed";
    }
    RecordRow result = context.rows().findAccepted(resultId, Kind.RESULT);
    return result != null
            && context.isInSameThread(result)
            && result.getSubject().getSubject().equals(request)
        ? null
        : "task "
            + JsonException.quoteExcerpt(task.id())
            + " cites "
            + resultId.toShortHex()
            + ", which is not an accepted Result for this request";
  }
}
