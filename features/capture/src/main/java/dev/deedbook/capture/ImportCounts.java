package dev.deedbook.capture;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.util.List;

/**
 * Counts the distinct events that a {@link ImportRecorder} processed, including those of sub-agents
 * and those that the ledger already contained.
 *
 * @param failedCount failed results plus denials
 * @param openCallCount calls with no outcome
 * @param orphanResultCount outcomes with no call
 * @param correctionCount correction records that were appended
 */
public record ImportCounts(
    long promptCount,
    long toolCallCount,
    long failedCount,
    long deniedCount,
    long openCallCount,
    long orphanResultCount,
    long hostedCallCount,
    long correctionCount,
    List<String> sessions) {
  public JsonObject.Builder addToJson(JsonObject.Builder json) {
    return json.put("sessions", Json.arrayOf(sessions, Json::of))
        .put("prompts", promptCount)
        .put("tool_calls", toolCallCount)
        .put("failed", failedCount)
        .put("denied", deniedCount)
        .put("unanswered", openCallCount)
        .put("orphan_results", orphanResultCount)
        .put("hosted_calls", hostedCallCount)
        .put("corrections", correctionCount);
  }
}
