package dev.deedbook.spans;

import dev.deedbook.event.AgentEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Arranges the events of spans, which are exported as they end, in the order for recording. */
final class SpanEventSorter {
  private record CallKey(AgentEvent.Identity session, AgentEvent.Identity call) {}

  private SpanEventSorter() {}

  /**
   * Sorts {@code events} by time, stably. A success becomes mere output if the same call later
   * fails or is denied: a framework may report a pause for approval like a success.
   */
  static List<AgentEvent> sortEvents(List<AgentEvent> events) {
    var sorted = new ArrayList<>(events);
    sorted.sort(Comparator.comparing(SpanEventSorter::getTime));
    Map<CallKey, Instant> lastFailureTimes = new HashMap<>();
    for (AgentEvent event : sorted) {
      if (event instanceof AgentEvent.Return result && result.failed()) {
        lastFailureTimes.put(new CallKey(event.origin().session(), result.call()), getTime(event));
      } else if (event instanceof AgentEvent.Denial denial) {
        lastFailureTimes.put(new CallKey(event.origin().session(), denial.call()), getTime(event));
      }
    }
    sorted.replaceAll(event ->
        event instanceof AgentEvent.Return result
                && !result.failed()
                && lastFailureTimes
                    .getOrDefault(new CallKey(event.origin().session(), result.call()), Instant.MIN)
                    .isAfter(getTime(event))
            ? new AgentEvent.Output(result.origin(), result.call(), result.content())
            : event);
    return sorted;
  }

  private static Instant getTime(AgentEvent event) {
    return Objects.requireNonNullElse(event.origin().at(), Instant.EPOCH);
  }
}
