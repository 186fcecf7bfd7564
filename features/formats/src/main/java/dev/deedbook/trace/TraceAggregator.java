package dev.deedbook.trace;

import dev.deedbook.activity.DataClass;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonObject;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes the values of an aggregate record from its ordered members. The two hashes are computed
 * as in Bernstein.
 */
record TraceAggregator(List<JsonObject> members) {
  private static final List<String> MODES_WEAKEST_FIRST =
      List.of("declared", "silent", "advisory", "enforce");

  static TraceAggregator of(List<TrustRecord> records) {
    return new TraceAggregator(records.stream().map(TrustRecord::json).toList());
  }

  private List<Json> collectValues(String member, String part) {
    return members.stream().map(record -> record.get(member).get(part)).toList();
  }

  JsonObject computePolicy() {
    return Json.newObject()
        .put("bundle_hash", computeBundleHash())
        .put("enforcement_mode", findWeakestMode())
        .build();
  }

  String computeBundleHash() {
    return TrustRecord.hashJson(Json.arrayOf(collectValues("policy", "bundle_hash"), hash -> hash));
  }

  private String findWeakestMode() {
    return MODES_WEAKEST_FIRST.stream()
        .filter(mode -> collectValues("policy", "enforcement_mode").contains(Json.of(mode)))
        .findFirst()
        .orElseThrow();
  }

  /** Returns the combined transcript, or null unless every member has one. */
  @Nullable Json computeTranscript() {
    List<Json> hashes = collectValues("tool_transcript", "hash");
    List<Json> counts = collectValues("tool_transcript", "call_count");
    return hashes.contains(Json.NULL) || counts.contains(Json.NULL)
        ? null
        : Json.newObject()
            .put("hash", TrustRecord.hashJson(Json.arrayOf(hashes, hash -> hash)))
            .put("call_count", counts.stream().mapToLong(Json::asLong).sum())
            .build();
  }

  /** Returns the model if all members have the same one, otherwise the unknown model. */
  Json findCommonModel() {
    List<Json> models = members.stream().map(record -> record.get("model")).distinct().toList();
    return models.size() == 1 ? models.getFirst() : TraceClaimBuilder.createUnknownModel();
  }

  DataClass findStrictestClass() {
    return members.stream()
        .map(record -> JsonEnum.parse(DataClass.values(), record.get("data_class").asText()))
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }
}
