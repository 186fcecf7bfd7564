package dev.deedbook.api.review;

import dev.deedbook.analysis.review.SessionReview;
import dev.deedbook.api.OperationResult;
import dev.deedbook.entry.Timestamps;
import dev.deedbook.json.Json;
import java.time.Instant;
import java.util.List;

/**
 * The review of one session.
 *
 * @param start the time of its first entry
 * @param feedback what the stop hook returned to the agent, oldest first
 */
public record ReviewedSession(SessionReview review, Instant start, List<RecordedFeedback> feedback)
    implements OperationResult {
  @Override
  public Json toJson() {
    return review.toJson().toBuilder()
        .put("start", Timestamps.format(start))
        .put("feedback", Json.arrayOf(feedback, RecordedFeedback::toJson))
        .build();
  }
}
