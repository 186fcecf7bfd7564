package dev.deedbook.run;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.activity.DataClass;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.schedule.Scheduler.Graph;
import dev.deedbook.schedule.Scheduler.Node;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A validated plan.
 *
 * @param workingDirectory the working directory of the tasks
 * @param depthMax the maximum nesting depth of runs, counting this one
 * @param dataClass null to inherit that of the delegating task
 */
public record RunPlan(
    String name,
    Path workingDirectory,
    int parallel,
    int depthMax,
    @Nullable DeclaredDataClass dataClass,
    List<Task> tasks) {
  /** A data class and the line of the plan file that declares it. */
  public record DeclaredDataClass(DataClass value, int line) {}

  /**
   * One task.
   *
   * @param check a command that must succeed after {@code command}, or an empty list
   * @param timeout for the command and the check together
   * @param model the model that the plan declares for the task
   */
  public record Task(
      Node node,
      List<String> command,
      List<String> check,
      Duration timeout,
      List<String> produces,
      @Nullable DeclaredDataClass dataClass,
      @Nullable String model) {
    public String getId() {
      return node.id();
    }

    /** Formats {@code command} for display, without the shell prefix. */
    public static String formatCommand(List<String> command) {
      return command.size() == 3 && command.subList(0, 2).equals(PlanParser.SHELL_PREFIX)
          ? command.get(2)
          : String.join(" ", command);
    }

    JsonObject toJson() {
      return Json.newObject()
          .put("id", getId())
          .put("run", Json.arrayOf(command, Json::of))
          .put("needs", Json.arrayOf(node.dependencies(), Json::of))
          .put("check", Json.arrayOf(check, Json::of))
          .put("timeout_seconds", timeout.toSeconds())
          .put("retries", node.retries())
          .put("produces", Json.arrayOf(produces, Json::of))
          .putIfPresent("data_class", dataClass == null ? null : dataClass.value.getJsonName())
          .putIfPresent("model", model)
          .build();
    }
  }

  public Graph toGraph() {
    return new Graph(parallel, tasks.stream().map(Task::node).toList());
  }

  /**
   * Returns the effective data class. Throws if the plan declares a less strict class than {@code
   * parent}, or a task a less strict one than the plan.
   */
  DataClass resolveDataClass(@Nullable DataClass parent) throws LedgerException {
    DataClass effective = resolveDeclaredClass(dataClass, parent, "the task that runs this plan");
    for (Task task : tasks) {
      resolveDeclaredClass(task.dataClass, effective, "the plan");
    }
    return effective;
  }

  private static DataClass resolveDeclaredClass(
      @Nullable DeclaredDataClass declared, @Nullable DataClass parent, String parentDescription)
      throws LedgerException {
    if (declared != null && parent != null && declared.value.isLessStrictThan(parent)) {
      throw LedgerException.createRefused(
          "line "
              + declared.line
              + ": the data class "
              + declared.value.getJsonName()
              + " is less strict than "
              + parent.getJsonName()
              + ", the class of "
              + parentDescription);
    }
    return declared != null ? declared.value : requireNonNullElse(parent, DataClass.DEFAULT);
  }

  JsonObject toJson() {
    return Json.newObject()
        .put("name", name)
        .put("cwd", workingDirectory.toString())
        .put("parallel", parallel)
        .put("max_depth", depthMax)
        .putIfPresent("data_class", dataClass == null ? null : dataClass.value.getJsonName())
        .put("tasks", Json.arrayOf(tasks, Task::toJson))
        .build();
  }
}
