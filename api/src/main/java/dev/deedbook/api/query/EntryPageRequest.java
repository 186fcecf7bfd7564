package dev.deedbook.api.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.ledger.Snapshot;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads one page of entries, newest first. A page of large entries may be shorter than its limit.
 *
 * @param before only entries with a lower number are listed
 * @param limit at most {@link #LIMIT_MAX}, and 100 by default
 */
public record EntryPageRequest(EntryFilter filter, @Nullable Long before, @Nullable Long limit)
    implements Operation<EntryPageResult> {

  public static final int LIMIT_MAX = 1000;
  private static final int DEFAULT_LIMIT = 100;

  public EntryPageRequest {
    filter = requireNonNullElse(filter, EntryFilter.ALL);
    before =
        RequestChecks.requireInRange("before", before, 0, Integer.MAX_VALUE, Integer.MAX_VALUE);
    limit = RequestChecks.requireInRange("limit", limit, 1, LIMIT_MAX, DEFAULT_LIMIT);
  }

  @Override
  public EntryPageResult execute(OperationContext context) throws IOException {
    return context.getLedger().read(this::readPage);
  }

  private EntryPageResult readPage(Snapshot snapshot) throws IOException {
    int pageSize = requireNonNull(limit).intValue();
    List<Long> matches =
        snapshot
            .findEntries(
                filter
                    .resolve(snapshot)
                    .withEndEntry(requireNonNull(before))
                    .withLimit(pageSize + 1))
            .reversed();
    List<LogEntry> entries =
        LogEntry.readBatch(snapshot, matches.subList(0, Math.min(pageSize, matches.size())));
    return new EntryPageResult(
        entries, entries.size() < matches.size() ? matches.get(entries.size() - 1) : null);
  }
}
