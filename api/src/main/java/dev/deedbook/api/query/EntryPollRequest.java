package dev.deedbook.api.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.metadata.Filter;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the next page of entries, oldest first.
 *
 * @param from the lowest entry number; 0 by default
 * @param timeout how long to wait for a match; zero by default
 */
public record EntryPollRequest(EntryFilter filter, @Nullable Long from, @Nullable Duration timeout)
    implements Operation<EntryPollResult> {

  private static final long POLL_INTERVAL_NANOS = 100_000_000;

  public EntryPollRequest {
    filter = requireNonNullElse(filter, EntryFilter.ALL);
    from = RequestChecks.requireInRange("from", from, 0, Integer.MAX_VALUE, 0);
  }

  @Override
  public EntryPollResult execute(OperationContext context) throws IOException {
    return execute(context, () -> false);
  }

  /** Executes the request, and returns before the timeout once {@code isCancelled} is true. */
  public EntryPollResult execute(OperationContext context, BooleanSupplier isCancelled)
      throws IOException {
    long startNanos = System.nanoTime();
    Duration waitMax = requireNonNullElse(timeout, Duration.ZERO);
    Filter resolved = context.getLedger().read(filter::resolve);
    return context
        .getLedger()
        .withLedger(ledger -> {
          long nextFrom = requireNonNull(from);
          while (true) {
            long start = nextFrom;
            EntryPollResult page = ledger.read(snapshot -> readPage(snapshot, resolved, start));
            if (!page.entries().isEmpty()
                || isCancelled.getAsBoolean()
                || waitMax.compareTo(Duration.ofNanos(System.nanoTime() - startNanos)) <= 0) {
              return page;
            }
            nextFrom = page.nextFrom();
            LockSupport.parkNanos(nextFrom == start ? POLL_INTERVAL_NANOS : 0);
          }
        });
  }

  private static EntryPollResult readPage(Snapshot snapshot, Filter filter, long start)
      throws IOException {
    long ledgerSize = snapshot.getHead().size();
    long end = Math.clamp(ledgerSize, start, start + EntryPageRequest.LIMIT_MAX);
    List<Long> matches = snapshot.findEntries(filter.withStartEntry(start).withEndEntry(end));
    List<LogEntry> entries = LogEntry.readBatch(snapshot, matches);
    return new EntryPollResult(
        entries, entries.size() < matches.size() ? matches.get(entries.size()) : end, ledgerSize);
  }
}
