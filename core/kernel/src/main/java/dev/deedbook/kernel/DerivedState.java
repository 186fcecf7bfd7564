package dev.deedbook.kernel;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.CodePointOrder;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Approval;
import dev.deedbook.payload.Capability;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Request;
import dev.deedbook.payload.Requirement;
import dev.deedbook.payload.Summary;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.record.Ref;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The state of a history in the specification's JSON form, whose hash a {@link ReplayCheckpoint}
 * stores. Validation does not need it, so it is computed on demand.
 */
final class DerivedState {
  private static final List<String> SET_MEMBERS =
      List.of(
          "accepted_records",
          "active_requests",
          "open_actions",
          "replaced_records",
          "retracted_records",
          "tainted_records");
  private static final List<String> MAP_MEMBERS =
      List.of(
          "active_capabilities",
          "valid_approvals",
          "class_approvals",
          "action_to_request",
          "active_summaries",
          "request_open_action_count",
          "usage_counts",
          "active_plans",
          "response_turns",
          "capability_index",
          "exact_approval_index",
          "class_approval_index",
          "epistemic_dependents",
          "requirement_keys",
          "requirement_index");

  private final History history;
  private final Map<String, Map<Json, Json>> members = new HashMap<>();
  private final Map<Digest, Set<Digest>> dependents = new HashMap<>();
  private final Map<Digest, Set<String>> requirementKeys = new HashMap<>();

  private DerivedState(History history) {
    this.history = history;
  }

  static JsonObject computeState(History history, RecordSource records) {
    var state = new DerivedState(history);
    for (RecordRow row : history.filterRows(RecordRow::isAccepted)) {
      state.addRecord(row, records.read(row));
    }
    state.dependents.forEach((id, ids) ->
        state
            .getMember("epistemic_dependents")
            .put(id.toJson(), Json.arrayOf(ids, Digest::toJson)));
    state.requirementKeys.forEach((id, keys) ->
        state.getMember("requirement_keys").put(id.toJson(), Json.arrayOf(keys, Json::of)));
    UsageCounts.countUsages(history, records)
        .forEach((use, counts) ->
            state
                .getMember("usage_counts")
                .put(Json.arrayOf(use.used().toJson(), Json.of(use.role())), counts.toJson()));
    JsonObject.Builder json = Json.newObject().put("applied_up_to", history.getNextTime() - 1);
    SET_MEMBERS.forEach(
        name -> json.put(name, Json.arrayOf(state.getMember(name).keySet(), id -> id)));
    MAP_MEMBERS.forEach(name ->
        json.put(
            name,
            Json.arrayOf(
                state.getMember(name).entrySet(),
                pair -> Json.arrayOf(pair.getKey(), pair.getValue()))));
    return json.build();
  }

  private Map<Json, Json> getMember(String name) {
    return members.computeIfAbsent(name, _ -> new TreeMap<>(DerivedState::compareKeys));
  }

  /** Keys are hashes, strings, nulls and tuples of those. */
  private static int compareKeys(Json left, Json right) {
    if (left instanceof Json.Integral) {
      return Long.compare(left.asLong(), right.asLong());
    }
    if (!(left instanceof Json.Array)) {
      return CodePointOrder.compare(left.asTextOrNull(), right.asTextOrNull());
    }
    return Arrays.compare(
        left.asList().toArray(new Json[0]),
        right.asList().toArray(new Json[0]),
        DerivedState::compareKeys);
  }

  private void putIf(boolean condition, String name, Json key, Json value) {
    if (condition) {
      getMember(name).put(key, value);
    }
  }

  private void addRecord(RecordRow row, KernelRecord record) {
    Json id = record.id().toJson();
    putIf(true, "accepted_records", id, id);
    putIf(row.isReplaced(), "replaced_records", id, id);
    putIf(row.isRetracted(), "retracted_records", id, id);
    putIf(row.isTainted(), "tainted_records", id, id);
    putIf(row.isOpen(), row.getKind() == Kind.REQUEST ? "active_requests" : "open_actions", id, id);
    for (Ref ref : record.refs()) {
      if (ref.type().isDependency()) {
        dependents.computeIfAbsent(ref.target(), _ -> new TreeSet<>()).add(record.id());
      }
    }
    switch (Payload.of(record)) {
      case Request request -> addRequest(row, id);
      case Action action -> putIf(true, "action_to_request", id, action.request().toJson());
      case Summary summary ->
          putIf(isActive(row), "active_summaries", summary.computeTopic().toJson(), id);
      case Capability capability ->
          addAuthority(
              row,
              "active_capabilities",
              "capability_index",
              Json.arrayOf(
                  Json.of(capability.actor()),
                  Json.of(capability.actionClass()),
                  capability.scope().toJson()));
      case Approval approval when approval.subject() != null ->
          addAuthority(
              row,
              "valid_approvals",
              "exact_approval_index",
              Digest.toJsonOrNull(approval.subject()));
      case Approval approval ->
          addAuthority(
              row,
              "class_approvals",
              "class_approval_index",
              Json.arrayOf(
                  Json.of(approval.actionClass()),
                  approval.scope().toJson(),
                  Json.of(approval.actor())));
      case Requirement requirement -> addRequirement(row, id, requirement.key());
      default -> {}
    }
  }

  private boolean isActive(RecordRow row) {
    return history.getTables().slots.get(row.getIntField(RecordRow.KindField.SLOT))
        == row.getIndex();
  }

  private void addRequest(RecordRow row, Json id) {
    long openActions = row.getField(RecordRow.KindField.REQUEST_OPEN_ACTIONS);
    putIf(openActions > 0, "request_open_action_count", id, Json.of(openActions));
    putIf(row.getNextTurn() > 0, "response_turns", id, Json.of(row.getNextTurn()));
    RecordRow plan = row.getRow(RecordRow.KindField.REQUEST_PLAN);
    if (plan != null) {
      getMember("active_plans").put(id, plan.getId().toJson());
    }
  }

  private void addAuthority(RecordRow row, String activeMember, String indexMember, Json key) {
    putIf(isActive(row), activeMember, key, row.getId().toJson());
    putIf(!row.hasFlag(RecordRow.Flag.CONSUMED), indexMember, row.getId().toJson(), key);
  }

  private void addRequirement(RecordRow row, Json id, String key) {
    Digest request = row.getSubject().getId();
    getMember("requirement_index").put(id, Json.arrayOf(request.toJson(), Json.of(key)));
    if (isActive(row)) {
      requirementKeys
          .computeIfAbsent(request, _ -> new TreeSet<>(CodePointOrder::compare))
          .add(key);
    }
  }
}
