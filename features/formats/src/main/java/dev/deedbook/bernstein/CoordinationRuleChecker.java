package dev.deedbook.bernstein;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks Bernstein's rules for claiming tasks and recording their outcomes. */
final class CoordinationRuleChecker {
  static final String PLAN_EVENT = "plan.graph.full";

  /** A step that violates a rule. {@code rule} is Bernstein's own name for it. */
  record Violation(long step, String rule, String reason) {}

  private final Map<String, List<String>> dependencies = new HashMap<>();
  private final Set<String> claimed = new HashSet<>();
  private final Set<String> completed = new HashSet<>();
  private boolean planned;
  private @Nullable Violation violation;

  boolean hasPlan() {
    return planned;
  }

  /** Returns the first violation, or null. */
  @Nullable Violation getViolation() {
    return violation;
  }

  void checkRow(JournalRow row) {
    String event = row.getEvent();
    planned |= event.equals(PLAN_EVENT);
    if (violation != null) {
      return;
    }
    String task = JournalRow.toIdentifier(row.json().findMember("task_id"));
    switch (event) {
      case PLAN_EVENT -> {
        // The orchestrator writes "nodes", and the ACP runner writes "tasks".
        getItemsOrEmpty(row.json().get("nodes")).forEach(this::addPlannedTask);
        getItemsOrEmpty(row.json().get("tasks")).forEach(this::addPlannedTask);
      }
      case "task_claimed" -> violation = checkClaim(row.getIndex(), task);
      case "task_completed", "task_verification_failed", "task_retried" ->
          violation = checkOutcome(row.getIndex(), event, task);
      default -> {}
    }
  }

  private static List<Json> getItemsOrEmpty(Json value) {
    return value instanceof Json.Array ? value.asList() : List.of();
  }

  private void addPlannedTask(Json node) {
    String task =
        node instanceof JsonObject object ? JournalRow.toIdentifier(object.findMember("id")) : "";
    if (!task.isEmpty()) {
      dependencies.put(
          task,
          getItemsOrEmpty(node.get("depends_on")).stream().map(JournalRow::toIdentifier).toList());
    }
  }

  private @Nullable Violation checkClaim(long step, String task) {
    if (!dependencies.isEmpty() && !dependencies.containsKey(task)) {
      return createViolation(step, "task_not_in_plan", task, "was claimed, but is not in the plan");
    }
    if (!claimed.add(task)) {
      return createViolation(
          step, "task_already_claimed", task, "was claimed while an earlier claim was open");
    }
    for (String dependency : dependencies.getOrDefault(task, List.of())) {
      if (!completed.contains(dependency)) {
        return createViolation(
            step,
            "dependency_not_completed",
            task,
            "was claimed before " + JsonException.quoteExcerpt(dependency) + " was completed");
      }
    }
    return null;
  }

  private @Nullable Violation checkOutcome(long step, String event, String task) {
    if (!claimed.contains(task)) {
      return createViolation(
          step, "outcome_for_unclaimed_task", task, "was not claimed before " + event);
    }
    if (!event.equals("task_verification_failed")) {
      claimed.remove(task);
    }
    if (event.equals("task_completed")) {
      completed.add(task);
    } else {
      completed.remove(task);
    }
    return null;
  }

  private static Violation createViolation(
      long step, String rule, String task, String description) {
    return new Violation(
        step, rule, "task " + JsonException.quoteExcerpt(task) + " " + description);
  }
}
