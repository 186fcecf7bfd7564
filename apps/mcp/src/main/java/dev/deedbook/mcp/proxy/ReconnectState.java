package dev.deedbook.mcp.proxy;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Where and when to reconnect to one SSE stream. Not thread-safe. */
final class ReconnectState {
  private static final Duration DEFAULT_DELAY = Duration.ofMillis(500);
  private static final Duration BACKOFF_MAX = Duration.ofSeconds(30);

  private @Nullable String lastEventId;
  private Duration retryDelay = DEFAULT_DELAY;
  private int failureCount;

  /**
   * An event without {@code id} or {@code retry} keeps the earlier value. An empty id resets it.
   */
  void update(SseReader.Event event) {
    String id = event.id();
    if (id != null) {
      lastEventId = id.isEmpty() ? null : id;
    }
    Duration retry = event.retry();
    if (retry != null) {
      retryDelay = retry;
    }
  }

  void recordFailure() {
    failureCount++;
  }

  void resetFailures() {
    failureCount = 0;
  }

  /** The number of consecutive attempts that did not open the stream. */
  int getFailureCount() {
    return failureCount;
  }

  @Nullable String getLastEventId() {
    return lastEventId;
  }

  /** The server's {@code retry}, or an exponential backoff after failures if that is longer. */
  Duration getDelay() {
    if (failureCount == 0) {
      return retryDelay;
    }
    long backoffMillis =
        Math.min(DEFAULT_DELAY.toMillis() << Math.min(failureCount, 16), BACKOFF_MAX.toMillis());
    return Duration.ofMillis(Math.max(backoffMillis, retryDelay.toMillis()));
  }
}
