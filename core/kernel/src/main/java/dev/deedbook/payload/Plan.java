package dev.deedbook.payload;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tasks that an agent plans to execute for a request. Each update repeats all tasks. */
public record Plan(Digest request, List<Task> tasks, Status status) implements Payload {
  /** The status of the plan. */
  public enum Status implements JsonEnum.SnakeCase {
    RUNNING,
    COMPLETED,
    ABANDONED
  }

  /** The status of one task. */
  public enum TaskStatus implements JsonEnum.SnakeCase {
    PENDING,
    RUNNING,
    DONE,
    FAILED,
    SKIPPED
  }

  /** The kind of a task. */
  public enum TaskKind implements JsonEnum.SnakeCase {
    GENERIC,
    INSPECT,
    SEARCH,
    EXTRACT,
    VERIFY,
    WRITE,
    SUMMARIZE
  }

  /** The condition under which a task is done. */
  public enum CompletionCondition implements JsonEnum.SnakeCase {
    TOOL_SUCCESS,
    NON_EMPTY_RESULT,
    CONTENT_RETRIEVED,
    FINAL_RESPONSE
  }

  /** The action to take when a task fails. */
  public enum FailurePolicy implements JsonEnum.SnakeCase {
    CONTINUE,
    ASK_USER,
    ABORT
  }

  /** One step. Its inputs and dependencies are the ids of other tasks. */
  public record Task(
      String id,
      String description,
      TaskKind kind,
      @Nullable String toolHint,
      List<String> inputsFrom,
      @Nullable String produces,
      CompletionCondition doneWhen,
      TaskStatus status,
      @Nullable Digest result,
      List<String> dependsOn,
      FailurePolicy onFailure) {
    public Task {
      inputsFrom = List.copyOf(inputsFrom);
      dependsOn = List.copyOf(dependsOn);
    }

    /** A pending task that aborts the plan if it fails. */
    public static Task of(String id, String description, String... dependsOn) {
      return new Task(
          id,
          description,
          TaskKind.GENERIC,
          null,
          List.of(),
          null,
          CompletionCondition.TOOL_SUCCESS,
          TaskStatus.PENDING,
          null,
          List.of(dependsOn),
          FailurePolicy.ABORT);
    }

    /** Returns a copy with another status, and the id of the Result that ended the task, if any. */
    public Task withStatus(TaskStatus newStatus, @Nullable Digest resultId) {
      return new Task(
          id,
          description,
          kind,
          toolHint,
          inputsFrom,
          produces,
          doneWhen,
          newStatus,
          resultId,
          dependsOn,
          onFailure);
    }

    private static Task read(MemberReader in) {
      return new Task(
          in.getText("id"),
          in.getText("description"),
          in.getOrDefault("kind", in.createEnumReader(TaskKind.values()), TaskKind.GENERIC),
          in.getNullableText("tool_hint"),
          in.getOrDefault("inputs_from", ids -> ids.asList(Json::asText), List.of()),
          in.getNullableText("produces"),
          in.getOrDefault(
              "done_when",
              in.createEnumReader(CompletionCondition.values()),
              CompletionCondition.TOOL_SUCCESS),
          in.getEnum("status", TaskStatus.values()),
          in.getNullable("result_record_id", Digest::fromJson),
          in.getOrDefault("depends_on", ids -> ids.asList(Json::asText), List.of()),
          in.getEnum("on_failure", FailurePolicy.values()));
    }

    private Json toJson() {
      return Json.newObject()
          .put("depends_on", Json.arrayOf(dependsOn, Json::of))
          .put("description", description)
          .put("done_when", doneWhen)
          .put("id", id)
          .put("inputs_from", Json.arrayOf(inputsFrom, Json::of))
          .put("kind", kind)
          .put("on_failure", onFailure)
          .put("produces", produces)
          .put("result_record_id", Digest.toJsonOrNull(result))
          .put("status", status)
          .put("tool_hint", toolHint)
          .build();
    }
  }

  public Plan {
    tasks = List.copyOf(tasks);
  }

  /** Returns the only plan status that is valid for {@code tasks}. */
  public static Status deriveStatus(List<Task> tasks) {
    if (tasks.stream()
        .anyMatch(task -> task.status == TaskStatus.PENDING || task.status == TaskStatus.RUNNING)) {
      return Status.RUNNING;
    }
    return tasks.stream().allMatch(task -> task.status == TaskStatus.DONE)
        ? Status.COMPLETED
        : Status.ABANDONED;
  }

  static Plan read(MemberReader in) {
    return new Plan(
        in.get("request_id", Digest::fromJson),
        in.get("tasks", in.createListReader(Task::read)),
        in.getEnum("status", Status.values()));
  }

  @Override
  public Schema getSchema() {
    return Schema.PLAN;
  }

  @Override
  public List<Ref> getImpliedRefs() {
    return List.of(Ref.cause(request));
  }

  @Override
  public JsonObject toJson() {
    return Json.newObject()
        .put("request_id", request.toJson())
        .put("status", status)
        .put("tasks", Json.arrayOf(tasks, Task::toJson))
        .build();
  }
}
