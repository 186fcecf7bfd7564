package dev.deedbook.api.query;

import dev.deedbook.analysis.EntryView;
import dev.deedbook.analysis.SessionReader;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.ProjectChecksLoader;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.entry.Entry;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.metadata.Facet;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads one entry, or the summary of one session.
 *
 * @param id a record id, a name, an entry number as "@12", a session id, a unique prefix of either
 *     id, or "last" for the newest session, else the newest entry
 * @param scope restricts what {@code id} refers to; null for either
 */
public record ShowRequest(String id, @Nullable Scope scope) implements Operation<ShowResult> {

  /** What an id may refer to. */
  public enum Scope implements JsonEnum.SnakeCase {
    ENTRY,
    SESSION
  }

  public ShowRequest {
    RequestChecks.requirePresent(id, "id");
  }

  @Override
  public ShowResult execute(OperationContext context) throws IOException {
    return context
        .getLedger()
        .read(snapshot ->
            switch (scope) {
              case null -> readEntryOrSession(context, snapshot);
              case ENTRY -> readEntry(snapshot, resolveEntryNumber(snapshot, id));
              case SESSION ->
                  readSession(context, snapshot, SessionReader.resolveSession(snapshot, id));
            });
  }

  /**
   * The number of the entry that {@code reference} identifies.
   *
   * @throws OperationFailedException if there is no such entry
   */
  public static long resolveEntryNumber(Snapshot snapshot, String reference)
      throws LedgerException {
    Long number = Snapshot.parseEntryReference(reference);
    RecordRow row = number != null ? null : snapshot.findRecord(reference);
    if (row != null) {
      return snapshot.getEntryNumber(row);
    }
    if (number == null || number >= snapshot.getHead().size()) {
      throw new OperationFailedException(
          "no entry has the id, name or number " + JsonException.quoteExcerpt(reference));
    }
    return number;
  }

  private ShowResult readEntryOrSession(OperationContext context, Snapshot snapshot)
      throws IOException {
    if (id.equals("last")) {
      String session = snapshot.findLatestSession();
      return session != null
          ? readSession(context, snapshot, session)
          : readEntry(snapshot, snapshot.getHead().size() - 1);
    }
    Long number = Snapshot.parseEntryReference(id);
    if (number != null) {
      return readEntry(snapshot, number);
    }
    RecordRow row =
        snapshot.getLabelCounts(Facet.SESSION, id).entryCount() > 0
            ? null
            : snapshot.findRecord(id);
    if (row != null) {
      return readEntry(snapshot, snapshot.getEntryNumber(row));
    }
    String session = SessionReader.findSession(snapshot, id);
    if (session == null) {
      throw new OperationFailedException(
          "no record or session is called "
              + JsonException.quoteExcerpt(id)
              + ". `deedbook log` lists them");
    }
    return readSession(context, snapshot, session);
  }

  private static ShowResult readSession(OperationContext context, Snapshot snapshot, String session)
      throws IOException {
    return new ShowResult.OfSession(
        SessionReader.read(snapshot, session, ProjectChecksLoader.load(context)));
  }

  private static ShowResult readEntry(Snapshot snapshot, long number) throws IOException {
    EntryView view = EntryView.read(snapshot, number);
    Entry outcome = snapshot.findOutcomeEntry(view.entry());
    return new ShowResult.OfEntry(
        view, outcome == null ? null : Long.valueOf(outcome.n()), snapshot.isErased(view.entry()));
  }
}
