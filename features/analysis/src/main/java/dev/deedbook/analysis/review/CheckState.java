package dev.deedbook.analysis.review;

import dev.deedbook.analysis.commands.ClaimType;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import org.jspecify.annotations.Nullable;

/**
 * The newest run of one check.
 *
 * @param entry the call that ran it
 * @param counts null unless a test runner reported them
 * @param isPartial whether it selected only some files, packages or tests
 * @param staleBy the entry of the first relevant change after it, or null
 */
public record CheckState(
    long entry,
    ClaimType type,
    String command,
    CheckVerdict result,
    @Nullable TestCounts counts,
    boolean isPartial,
    @Nullable Long staleBy) {
  public JsonObject toJson() {
    return Json.newObject()
        .put("entry", entry)
        .put("type", type)
        .put("command", command)
        .put("result", result)
        .put("counts", counts == null ? Json.NULL : counts.toJson())
        .put("partial", isPartial)
        .put("stale_by", staleBy == null ? Json.NULL : Json.of(staleBy))
        .build();
  }
}
