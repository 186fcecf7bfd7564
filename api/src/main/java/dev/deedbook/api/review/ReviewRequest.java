package dev.deedbook.api.review;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.analysis.SessionReader;
import dev.deedbook.analysis.commands.ProjectChecks;
import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.LedgerAccess;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.ProjectChecksLoader;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.StreamingOperation;
import dev.deedbook.api.query.EntryFilter;
import dev.deedbook.entry.Entry;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reviews sessions, and delivers each to the consumer outside the ledger's lock. The default is the
 * last session. Sessions that are not named come in the order of their start times.
 *
 * @param sessions each an id, a unique prefix of one, or "last"
 * @param filter selects the sessions that have a matching entry
 * @param all whether to review every session
 * @param limit how many of the newest selected sessions to review; null or 0 for all
 */
@GenerateBuilder
public record ReviewRequest(
    List<String> sessions, EntryFilter filter, boolean all, @Nullable Long limit)
    implements StreamingOperation<ReviewedSession, ReviewResult> {
  public ReviewRequest {
    sessions = List.copyOf(requireNonNullElse(sessions, List.of()));
    filter = requireNonNullElse(filter, EntryFilter.ALL);
    filter.requireKnownChoices();
    RequestChecks.require(!all || sessions.isEmpty(), "give either SESSION or --all, not both");
    RequestChecks.requireInRange("limit", limit, 0, Integer.MAX_VALUE, 0);
  }

  /** Reviews the one session that {@code reference} identifies. */
  public static Operation<ReviewedSession> forSession(String reference) {
    return context -> {
      var reviewed = new ArrayList<ReviewedSession>();
      new ReviewRequest(List.of(reference), EntryFilter.ALL, false, null)
          .execute(context, reviewed::add);
      return reviewed.getFirst();
    };
  }

  @Override
  public ReviewResult execute(
      OperationContext context, Consumer<? super ReviewedSession> itemConsumer) throws IOException {
    ProjectChecks projectChecks = ProjectChecksLoader.load(context);
    LedgerAccess access = context.getLedger();
    return access.withLedger(ledger -> {
      access.warnOfSpooledEvents(ledger);
      List<String> selected =
          ledger.read(snapshot -> {
            access.warnOfUnknownSigner(snapshot);
            return selectSessions(snapshot);
          });
      return new ReviewPipeline(ledger, projectChecks, itemConsumer).reviewSessions(selected);
    });
  }

  private List<String> selectSessions(Snapshot snapshot) throws IOException {
    Filter entries = filter.resolve(snapshot).withLimit(1);
    String filterSession = filter.session();
    var candidates = new LinkedHashSet<String>();
    for (String reference : sessions) {
      candidates.add(SessionReader.resolveSession(snapshot, reference));
    }
    if (filterSession != null) {
      String session = SessionReader.resolveSession(snapshot, filterSession);
      if (sessions.isEmpty()) {
        candidates.add(session);
      }
      candidates.retainAll(Set.of(session));
    } else if (sessions.isEmpty()) {
      boolean isDefault = !all && limit == null && filter.equals(EntryFilter.ALL);
      candidates.addAll(
          isDefault
              ? List.of(SessionReader.resolveSession(snapshot, "last"))
              : listSessions(snapshot));
    }
    List<String> selected =
        candidates.stream()
            .filter(session ->
                filter.equals(EntryFilter.ALL)
                    || !snapshot.findEntries(entries.withLabel(Facet.SESSION, session)).isEmpty())
            .toList();
    return limit == null || limit == 0
        ? selected
        : selected.subList((int) Math.max(0, selected.size() - limit), selected.size());
  }

  private static List<String> listSessions(Snapshot snapshot) throws IOException {
    record SessionStart(String session, Instant time, long entry) {}
    var starts = new ArrayList<SessionStart>();
    for (String session :
        snapshot.findMostFrequentLabels(Facet.SESSION, Integer.MAX_VALUE).keySet()) {
      Entry first = snapshot.findFirstEntry(Facet.SESSION, session);
      if (first != null) {
        starts.add(new SessionStart(session, first.getOccurrenceTime(), first.n()));
      }
    }
    return starts.stream()
        .sorted(Comparator.comparing(SessionStart::time).thenComparingLong(SessionStart::entry))
        .map(SessionStart::session)
        .toList();
  }
}
