package dev.deedbook.analysis;

import dev.deedbook.entry.Content;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A message, a call or a reply of a session. */
sealed interface SessionEvent {
  /**
   * Where an entry is in its session.
   *
   * @param isBySubAgent false for the main agent and its user
   */
  record Origin(long entry, Instant at, boolean isBySubAgent) {}

  Origin origin();

  /** A message that an agent received. */
  record Message(Origin origin, SessionSummary.Message message, @Nullable String directory)
      implements SessionEvent {}

  /**
   * A tool call.
   *
   * @param end its outcome, or null if it is open
   * @param hasSourceEndTime whether the time of {@code end} is the source's own
   * @param isCounted false for a call that the model's provider ran, or a placeholder for a missing
   *     call
   */
  record Call(
      Origin origin,
      @Nullable Origin end,
      boolean hasSourceEndTime,
      AnalyzedCall analyzed,
      boolean isCounted)
      implements SessionEvent {}

  /** A reply of the main agent, whose content is parsed only if it ends a turn. */
  record Reply(Origin origin, @Nullable Content content) implements SessionEvent {}
}
