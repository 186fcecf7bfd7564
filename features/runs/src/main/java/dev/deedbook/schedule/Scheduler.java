package dev.deedbook.schedule;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Decides which task starts when. It uses no clock, file or randomness, so the same graph and
 * ordered outcomes give the same steps. Not thread-safe.
 *
 * <p>Whenever fewer than {@code parallel} tasks are running, the first ready task in graph order
 * starts. A task is ready once all its dependencies have succeeded. A failed task is ready again
 * while it has retries left; after that, its transitive dependents are skipped. An interrupted
 * attempt is repeated and consumes no retry.
 *
 * <p>These rules are frozen: see {@link SchedulerVersion#IDENTITY}.
 */
public final class Scheduler {
  /** How an attempt ended. */
  public enum AttemptOutcome implements JsonEnum.SnakeCase {
    SUCCEEDED,
    FAILED,
    TIMED_OUT,
    CHECK_FAILED,
    ARTIFACT_MISSING,
    INTERRUPTED
  }

  /** The state of a task. */
  public enum State implements JsonEnum.SnakeCase {
    WAITING,
    RUNNING,
    SUCCEEDED,
    FAILED,
    SKIPPED
  }

  /** The type of a step. */
  public enum StepType implements JsonEnum.SnakeCase {
    START,
    END,
    SKIP
  }

  /** The scheduling parameters of a task. */
  public record Node(String id, List<String> dependencies, int retries) {}

  /** An acyclic graph of tasks with distinct ids, in which every dependency exists. */
  public record Graph(int parallel, List<Node> nodes) {
    public Json toJson() {
      return Json.newObject()
          .put("parallel", parallel)
          .put(
              "tasks",
              Json.arrayOf(
                  nodes,
                  node ->
                      Json.newObject()
                          .put("id", node.id)
                          .put("needs", Json.arrayOf(node.dependencies, Json::of))
                          .put("retries", node.retries)
                          .build()))
          .build();
    }
  }

  /**
   * One step.
   *
   * @param attempt from 1, or 0 for a task that is skipped
   * @param outcome null unless the step is an end
   */
  public record Step(StepType type, String task, int attempt, @Nullable AttemptOutcome outcome) {
    public Json toJson() {
      return Json.newObject()
          .put("step", type)
          .put("task", task)
          .put("attempt", attempt)
          .putIfPresent("outcome", outcome == null ? null : outcome.getJsonName())
          .build();
    }
  }

  private static final class TaskState {
    final Node node;
    final int graphIndex;
    final List<TaskState> dependents = new ArrayList<>();
    State state = State.WAITING;
    int attempt = 1;
    int unmetDependencyCount;

    TaskState(Node node, int position) {
      this.node = node;
      this.graphIndex = position;
      unmetDependencyCount = node.dependencies.size();
    }
  }

  private final int parallel;
  private final Map<String, TaskState> tasks = new HashMap<>();
  private final Queue<TaskState> ready =
      new PriorityQueue<>(Comparator.comparingInt((TaskState taskState) -> taskState.graphIndex));
  private final List<Step> steps = new ArrayList<>();
  private int runningCount;
  private int succeededCount;
  private int failedOrSkippedCount;

  /** Creates a scheduler and starts the first ready tasks. */
  public Scheduler(Graph graph) {
    parallel = graph.parallel;
    for (Node node : graph.nodes) {
      tasks.put(node.id, new TaskState(node, tasks.size()));
    }
    for (Node node : graph.nodes) {
      TaskState taskState = getTask(node.id);
      node.dependencies.forEach(dependency -> getTask(dependency).dependents.add(taskState));
      if (taskState.unmetDependencyCount == 0) {
        ready.add(taskState);
      }
    }
    startReadyTasks();
  }

  private TaskState getTask(String task) {
    return requireNonNull(tasks.get(task));
  }

  /** Ends the running {@code task}, and returns the new steps, starting with that end. */
  public List<Step> endAttempt(String task, AttemptOutcome outcome) {
    if (!isRunning(task)) {
      throw new IllegalStateException(task + " is not running");
    }
    int first = steps.size();
    TaskState taskState = getTask(task);
    steps.add(new Step(StepType.END, task, taskState.attempt, outcome));
    runningCount--;
    if (outcome == AttemptOutcome.SUCCEEDED) {
      taskState.state = State.SUCCEEDED;
      succeededCount++;
      for (TaskState dependent : taskState.dependents) {
        if (--dependent.unmetDependencyCount == 0) {
          ready.add(dependent);
        }
      }
    } else if (outcome == AttemptOutcome.INTERRUPTED
        || taskState.attempt <= taskState.node.retries) {
      taskState.state = State.WAITING;
      taskState.attempt += outcome == AttemptOutcome.INTERRUPTED ? 0 : 1;
      ready.add(taskState);
    } else {
      taskState.state = State.FAILED;
      failedOrSkippedCount++;
      skipDependents(taskState);
    }
    startReadyTasks();
    return List.copyOf(steps.subList(first, steps.size()));
  }

  private void skipDependents(TaskState failed) {
    for (var queue = new ArrayDeque<>(failed.dependents); !queue.isEmpty(); ) {
      TaskState taskState = queue.remove();
      if (taskState.state == State.WAITING) {
        taskState.state = State.SKIPPED;
        failedOrSkippedCount++;
        steps.add(new Step(StepType.SKIP, taskState.node.id, 0, null));
        queue.addAll(taskState.dependents);
      }
    }
  }

  private void startReadyTasks() {
    for (; runningCount < parallel && !ready.isEmpty(); runningCount++) {
      TaskState taskState = ready.remove();
      taskState.state = State.RUNNING;
      steps.add(new Step(StepType.START, taskState.node.id, taskState.attempt, null));
    }
  }

  public boolean isRunning(String task) {
    return tasks.containsKey(task) && getState(task) == State.RUNNING;
  }

  public State getState(String task) {
    return getTask(task).state;
  }

  /** Returns the number of tasks that have succeeded, exhausted their retries or been skipped. */
  public int getFinishedTaskCount() {
    return succeededCount + failedOrSkippedCount;
  }

  public boolean isFinished() {
    return runningCount == 0;
  }

  public boolean hasSucceeded() {
    return succeededCount == tasks.size();
  }

  /** Returns a live view of all steps so far. */
  public List<Step> getSteps() {
    return Collections.unmodifiableList(steps);
  }

  /** The SHA-256 of the RFC 8785 form of the steps. */
  public Digest computeDigest() {
    return Digest.sha256(Json.arrayOf(steps, Step::toJson));
  }
}
