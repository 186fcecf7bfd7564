package dev.deedbook.kernel;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.payload.Summary;
import dev.deedbook.record.Evidence;
import dev.deedbook.record.Kind;
import dev.deedbook.record.Role;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Reads and writes rules in the specification's JSON form. */
final class RulesFormat {
  private RulesFormat() {}

  static Rules read(MemberReader in) {
    var rules = new Rules.Builder();
    Function<Json, Kind> kind = in.createEnumReader(Kind.values());
    rules.space = in.get("space", Digest::fromJson);
    for (List<Json> pair : in.get("kind_schema_map", pairs -> pairs.asList(Json::asList))) {
      if (pair.size() != 2
          || rules.kinds.put(Digest.fromJson(pair.get(0)), kind.apply(pair.get(1))) != null) {
        throw new JsonException(
            "kind_schema_map: expected pairs of schema and kind, without duplicate schemas");
      }
    }
    rules.signedKinds.addAll(in.get("signature_required_kinds", createSetReader(kind)));
    rules.keys.putAll(in.get("author_keys", createMapReader(name -> name, RulesFormat::readKeys)));
    rules.roles.putAll(
        in.get("author_roles", createMapReader(name -> name, in.createEnumReader(Role.values()))));
    rules.admins.addAll(in.get("admin_retraction_actors", createSetReader(Json::asText)));
    rules.summaryTypes.addAll(
        in.get(
            "allowed_summary_types", createSetReader(in.createEnumReader(Summary.Type.values()))));
    rules.thresholds.putAll(
        in.get(
            "evidence_thresholds",
            createMapReader(
                name -> JsonEnum.parse(Kind.values(), name),
                in.createEnumReader(Evidence.values()))));
    rules.contextRecordsMax = in.get("max_context_records", count -> count.asCount(Rules.U32_MAX));
    rules.minimumBinding =
        in.getOrDefault(
            "min_binding", in.createEnumReader(SourceTree.Binding.values()), rules.minimumBinding);
    rules.selectionNeedsEvaluation =
        in.getOrDefault("selection_requires_evaluation", Json::asBoolean, true);
    rules.reaffirmers.addAll(
        in.getOrDefault("reaffirmation_actors", createSetReader(Json::asText), List.of()));
    rules.consideredMax =
        in.getOrDefault(
            "max_considered", count -> count.asCount(Rules.U32_MAX), rules.consideredMax);
    rules.selectionNeedsApproval =
        in.getOrDefault("selection_requires_approval", Json::asBoolean, false);
    rules.rejectsCompromisedContinuation =
        in.getOrDefault("reject_compromised_continuation", Json::asBoolean, false);
    return rules.build();
  }

  private static List<PublicKey> readKeys(Json array) {
    return createSetReader(key -> new PublicKey(Digest.fromJson(key))).apply(array).stream()
        .sorted()
        .toList();
  }

  private static <T> Function<Json, List<T>> createSetReader(Function<Json, T> item) {
    return array -> {
      List<T> items = array.asList(item);
      if (new HashSet<>(items).size() < items.size()) {
        throw new JsonException("an item appears twice");
      }
      return items;
    };
  }

  private static <K, V> Function<Json, Map<K, V>> createMapReader(
      Function<String, K> key, Function<Json, V> value) {
    return json -> {
      JsonObject object = json.asObject();
      var map = new HashMap<K, V>();
      for (int i = 0; i < object.size(); i++) {
        map.put(key.apply(object.getName(i)), value.apply(object.getValue(i)));
      }
      return map;
    };
  }

  static JsonObject write(Rules.Builder rules) {
    JsonObject.Builder keys = Json.newObject();
    rules.keys.forEach(
        (actor, pinned) -> keys.put(actor, Json.arrayOf(pinned, key -> key.bytes().toJson())));
    JsonObject.Builder roles = Json.newObject();
    rules.roles.forEach(roles::put);
    JsonObject.Builder thresholds = Json.newObject();
    rules.thresholds.forEach((kind, evidence) -> thresholds.put(kind.getJsonName(), evidence));
    return Json.newObject()
        .put("space", rules.space.toJson())
        .put(
            "kind_schema_map",
            Json.arrayOf(
                rules.kinds.entrySet(),
                pair ->
                    Json.arrayOf(pair.getKey().toJson(), Json.of(pair.getValue().getJsonName()))))
        .put(
            "signature_required_kinds",
            Json.arrayOf(rules.signedKinds, kind -> Json.of(kind.getJsonName())))
        .put("author_keys", keys)
        .put("author_roles", roles)
        .put("admin_retraction_actors", Json.arrayOf(rules.admins, Json::of))
        .put(
            "allowed_summary_types",
            Json.arrayOf(rules.summaryTypes, type -> Json.of(type.getJsonName())))
        .put("evidence_thresholds", thresholds)
        .put("max_context_records", rules.contextRecordsMax)
        .put("min_binding", rules.minimumBinding)
        .put("selection_requires_evaluation", rules.selectionNeedsEvaluation)
        .put("reaffirmation_actors", Json.arrayOf(rules.reaffirmers, Json::of))
        .put("max_considered", rules.consideredMax)
        .put("selection_requires_approval", rules.selectionNeedsApproval)
        .put("reject_compromised_continuation", rules.rejectsCompromisedContinuation)
        .build();
  }
}
