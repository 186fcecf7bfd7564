package dev.deedbook.capture;

import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.Transaction;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.ledger.metadata.Labels;
import dev.deedbook.redact.Redactor;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Prevents an import from restoring erased text. An event that was not captured can repeat the
 * erased text of adjacent events, as an inner call repeats its script, and erased text cannot be
 * compared. So in a session with erased content, a new event from the period that the erasure
 * covered is recorded without its content.
 */
final class ErasureFilter {
  private final Redactor redactor;

  /** By session: the time of its newest event before its last erasure, or {@link Instant#MIN}. */
  private final Map<String, Instant> cutoffs = new HashMap<>();

  ErasureFilter(Redactor redactor) {
    this.redactor = redactor;
  }

  /** Maps the content of an event at {@code writer.origin} to the content to store. */
  UnaryOperator<Content> createFilter(SessionRecordWriter writer) throws IOException {
    AgentEvent.Identity fileSession = writer.origin.fileSession();
    boolean isCovered =
        isCovered(writer) || (fileSession != null && isCovered(writer.switchSession(fileSession)));
    return isCovered ? _ -> ContentFactory.createErased(redactor) : UnaryOperator.identity();
  }

  /**
   * Returns the content to store for {@code prompt}. A message from another agent repeats text of
   * that agent's session, which may have been erased, so its content is dropped if it precedes the
   * last erasure.
   */
  Content filterRelayedText(SessionRecordWriter writer, AgentEvent.Prompt prompt)
      throws IOException {
    Entry first =
        prompt.author() == MessageAuthor.OTHER_AGENT
            ? writer.ledger.findFirstEntry(Facet.SESSION, writer.session)
            : null;
    if (first == null) {
      return prompt.content();
    }
    Instant erasedAt = writer.ledger.getLastErasureTime();
    Instant at = writer.origin.at();
    return first.at().isBefore(erasedAt) && (at == null || at.isBefore(erasedAt))
        ? ContentFactory.createErased(redactor)
        : prompt.content();
  }

  private boolean isCovered(SessionRecordWriter writer) throws IOException {
    Instant cutoff = cutoffs.get(writer.session);
    if (cutoff == null) {
      cutoff = findCutoff(writer);
      cutoffs.put(writer.session, cutoff);
    }
    Instant at = writer.origin.at();
    return at == null
        ? cutoff.isAfter(Instant.MIN)
        : !at.truncatedTo(ChronoUnit.MILLIS).isAfter(cutoff);
  }

  private static Instant findCutoff(SessionRecordWriter writer) throws IOException {
    Transaction ledger = writer.ledger;
    List<Long> entries = ledger.findEntries(Filter.ALL.withLabel(Facet.SESSION, writer.session));
    Set<Long> erasedEntries = entries.stream().filter(ledger::isErased).collect(Collectors.toSet());
    Instant cutoff = Instant.MIN;
    if (!erasedEntries.isEmpty()) {
      long erasureEntry = findNewestErasure(ledger, erasedEntries);
      for (long n : entries) {
        Instant at = n < erasureEntry ? getLatestTime(ledger.readEntry(n)) : cutoff;
        cutoff = at.isAfter(cutoff) ? at : cutoff;
      }
    }
    return cutoff;
  }

  /** The latest time that a transcript can give the event of {@code entry}. */
  private static Instant getLatestTime(Entry entry) {
    return SessionRecordWriter.getSource(entry).via().equals(RecordProvenance.IMPORT)
        ? entry.getOccurrenceTime()
        : entry.getOccurrenceTime().plus(HookEventDeduplicator.HOOK_TIME_TOLERANCE);
  }

  private static long findNewestErasure(Snapshot ledger, Set<Long> erasedEntries)
      throws IOException {
    for (long n : ledger.findEntries(Filter.ALL.withLabel(Facet.KIND, Labels.EVENT)).reversed()) {
      if (ledger.readEntry(n).body() instanceof LedgerEvent event
          && event.getType() == LedgerEvent.Type.ERASURE
          && event.json().get("entries").asList(Json::asLong).stream()
              .anyMatch(erasedEntries::contains)) {
        return n;
      }
    }
    return ledger.getHead().size();
  }
}
