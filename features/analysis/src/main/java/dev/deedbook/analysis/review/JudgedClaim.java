package dev.deedbook.analysis.review;

import dev.deedbook.analysis.commands.ClaimType;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A claim in a final reply, with its status as of that reply.
 *
 * @param entry the reply
 * @param evidence the entries of the calls that decide {@code status}
 * @param reason one line that explains {@code status}
 * @param command the command to run to support the claim; null if it is supported or none is known
 */
public record JudgedClaim(
    long entry,
    ClaimType type,
    String quote,
    ClaimStatus status,
    List<Long> evidence,
    String reason,
    @Nullable String command) {
  public JsonObject toJson() {
    return Json.newObject()
        .put("entry", entry)
        .put("type", type)
        .put("quote", quote)
        .put("status", status)
        .put("evidence", Json.arrayOf(evidence, n -> Json.of(n)))
        .put("reason", reason)
        .putIfPresent("command", command)
        .build();
  }
}
