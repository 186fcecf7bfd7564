package dev.deedbook.api.review;

import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.OperationResult;
import dev.deedbook.json.Json;

/**
 * The totals of a review.
 *
 * @param alarmSessionCount the number of sessions with a claim that is contradicted, stale or has
 *     no evidence
 */
public record ReviewResult(long sessionCount, long alarmSessionCount) implements OperationResult {
  @Override
  public Json toJson() {
    return Json.newObject()
        .put("sessions", sessionCount)
        .put("sessions_with_alarm", alarmSessionCount)
        .build();
  }

  @Override
  public int getExitCode() {
    return alarmSessionCount == 0 ? ExitCodes.OK : 3;
  }
}
