package dev.deedbook.analysis;

import static java.util.Objects.requireNonNull;

import dev.deedbook.activity.ActivityReader;
import dev.deedbook.analysis.commands.ProjectChecks;
import dev.deedbook.analysis.review.SessionReview;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.ledger.metadata.Outcome;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A session that has been read but not analyzed. A snapshot serves one thread and blocks writers,
 * so {@link #read} only buffers each call's outcome, and {@link #complete} does the rest on any
 * thread.
 */
public final class DeferredReview {
  private static final int PREFETCH_ENTRY_COUNT = 512;

  /** Beyond this, outputs are analyzed while the session is read, which bounds the heap. */
  private static final long BUFFERED_BYTES_MAX = 16 << 20;

  private record BufferedOutcome(
      EntrySource.OutcomeConsumer consumer,
      Outcome outcome,
      @Nullable Entry entry,
      @Nullable Content content) {}

  private static final class BufferingSource implements EntrySource {
    private final Deque<BufferedOutcome> outcomes = new ArrayDeque<>();
    private long bufferedByteCount;
    private @Nullable EntrySource snapshotSource;
    private @Nullable BufferedOutcome currentOutcome;

    @Override
    public @Nullable Content readContent(Entry entry) throws IOException {
      return currentOutcome != null
          ? currentOutcome.content()
          : requireNonNull(snapshotSource).readContent(entry);
    }

    @Override
    public void findOutcome(Entry action, OutcomeConsumer consumer) throws IOException {
      requireNonNull(snapshotSource)
          .findOutcome(
              action,
              (outcome, entry) -> {
                Content content = entry == null ? null : readContent(entry);
                bufferedByteCount += content == null ? 0 : content.getByteCount();
                outcomes.add(new BufferedOutcome(consumer, outcome, entry, content));
              });
    }

    void deliverOutcomes() throws IOException {
      while (!outcomes.isEmpty()) {
        BufferedOutcome buffered = outcomes.remove();
        currentOutcome = buffered;
        buffered.consumer().accept(buffered.outcome(), buffered.entry());
      }
      currentOutcome = null;
      bufferedByteCount = 0;
    }
  }

  private final String session;
  private final BufferingSource source = new BufferingSource();
  private final SessionReader reader;

  private DeferredReview(Snapshot ledger, String session, ProjectChecks projectChecks) {
    this.session = session;
    reader = new SessionReader(source, ledger.getCorrections(), projectChecks);
  }

  /** Reads an existing session or run. The result does not use {@code ledger} any more. */
  public static DeferredReview read(Snapshot ledger, String session, ProjectChecks projectChecks)
      throws IOException {
    var review = new DeferredReview(ledger, session, projectChecks);
    review.source.snapshotSource = EntrySource.of(ledger);
    List<Long> entryNumbers =
        ledger.findEntries(
            Filter.ALL.withLabel(ActivityReader.selectFacet(ledger, session), session));
    for (int start = 0; start < entryNumbers.size(); start += PREFETCH_ENTRY_COUNT) {
      List<Long> batch =
          entryNumbers.subList(start, Math.min(entryNumbers.size(), start + PREFETCH_ENTRY_COUNT));
      ledger.prefetch(batch);
      for (long n : batch) {
        Entry entry = ledger.readEntry(n);
        review.reader.addEntry(entry, requireNonNull(entry.getRecordBody()));
      }
      if (review.source.bufferedByteCount > BUFFERED_BYTES_MAX) {
        review.source.deliverOutcomes();
      }
    }
    review.source.snapshotSource = null;
    return review;
  }

  /** Returns the same review as {@link SessionReader#review}. Call it once. */
  public SessionReview complete() throws IOException {
    source.deliverOutcomes();
    return reader.replayEvents().createReview(session);
  }
}
