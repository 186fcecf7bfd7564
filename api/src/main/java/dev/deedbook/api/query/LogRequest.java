package dev.deedbook.api.query;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.LedgerAccess;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.StreamingOperation;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.metadata.Filter;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lists entries, oldest first. The consumer is never called under the ledger's lock, so a slow
 * consumer does not block writers.
 *
 * @param limit how many of the newest matches to list: 50 by default, and 0 for all
 * @param follow whether to continue with new entries until the thread is interrupted
 */
public record LogRequest(EntryFilter filter, @Nullable Long limit, boolean follow)
    implements StreamingOperation<LogEntry, LogResult> {

  public static final int DEFAULT_LIMIT = 50;
  private static final int ENTRIES_PER_LOCK = 200;
  private static final long POLL_INTERVAL_NANOS = 200_000_000;

  private record Matches(List<Long> entryNumbers, long ledgerSize) {}

  public LogRequest {
    filter = requireNonNullElse(filter, EntryFilter.ALL);
    filter.requireKnownChoices();
    validateLimit(limit);
  }

  private static int validateLimit(@Nullable Long limit) {
    return (int)
        RequestChecks.requireInRange("limit", limit, 0, Integer.MAX_VALUE - 1, DEFAULT_LIMIT);
  }

  @Override
  public LogResult execute(OperationContext context, Consumer<? super LogEntry> itemConsumer)
      throws IOException {
    return execute(context, itemConsumer, _ -> {});
  }

  /**
   * Executes the request, and returns the result of the first listing.
   *
   * @param listingObserver is called after the first listing and after each poll, so that a caller
   *     can flush its output
   */
  public LogResult execute(
      OperationContext context,
      Consumer<? super LogEntry> itemConsumer,
      Consumer<LogResult> listingObserver)
      throws IOException {
    LedgerAccess access = context.getLedger();
    return access.withLedger(ledger -> {
      access.warnOfSpooledEvents(ledger);
      Filter resolved =
          ledger.read(snapshot -> {
            access.warnOfUnknownSigner(snapshot);
            return filter.resolve(snapshot);
          });
      LogResult first = listEntries(ledger, resolved, validateLimit(limit), itemConsumer);
      listingObserver.accept(first);
      LogResult latest = first;
      while (follow && !Thread.interrupted()) {
        LockSupport.parkNanos(POLL_INTERVAL_NANOS);
        latest = listEntries(ledger, resolved.withStartEntry(latest.ledgerSize()), 0, itemConsumer);
        listingObserver.accept(latest);
      }
      return first;
    });
  }

  private static LogResult listEntries(
      Ledger ledger, Filter filter, int limit, Consumer<? super LogEntry> itemConsumer)
      throws IOException {
    Matches matches =
        ledger.read(snapshot ->
            new Matches(
                snapshot.findEntries(limit == 0 ? filter : filter.withLimit(limit + 1)),
                snapshot.getHead().size()));
    int matchCount = matches.entryNumbers.size();
    boolean isTruncated = limit > 0 && matchCount > limit;
    int index = isTruncated ? 1 : 0;
    while (index < matchCount) {
      List<Long> entryNumbers =
          matches.entryNumbers.subList(index, Math.min(matchCount, index + ENTRIES_PER_LOCK));
      List<LogEntry> batch = ledger.read(snapshot -> LogEntry.readBatch(snapshot, entryNumbers));
      batch.forEach(itemConsumer);
      index += batch.size();
    }
    return new LogResult(isTruncated ? limit : matchCount, isTruncated, matches.ledgerSize);
  }
}
