package dev.deedbook.ledger.index;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.AccessToken;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.entry.SaltedKeys;
import dev.deedbook.json.JsonObject;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.chain.ContentCursor;
import dev.deedbook.ledger.metadata.Correction;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Labels;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Refusal;
import dev.deedbook.payload.Request;
import dev.deedbook.payload.Response;
import dev.deedbook.payload.Result;
import dev.deedbook.payload.Summary;
import dev.deedbook.record.Kind;
import dev.deedbook.table.PagedLongArray;
import dev.deedbook.table.SlotMap;
import dev.deedbook.table.TableSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The offset of each entry, and lookups by name, source key and label. */
public final class EntryCatalog {
  public static final int NONE = -1;

  // The 64-bit fields of an entry. All but the first store their value + 1, so that 0 means none.
  private static final int OFFSET = 0;
  private static final int CONTENT_OFFSET = 1;
  private static final int ROW = 2;
  private static final int OUTCOME_ENTRY = 3;
  private static final int IS_DUPLICATE = 4;
  private static final int WORDS_PER_ENTRY = 5;

  private final PostingLists postings;
  private final PagedLongArray entries;
  private final PagedLongArray entryOfRow;
  private final SlotMap entriesByKey;

  /** How many statements there are, and then the entry of each. */
  private final PagedLongArray statements;

  /** The count of {@link LedgerEvent#isRestriction} entries, and then their numbers. */
  private final PagedLongArray restrictions;

  EntryCatalog(TableSet tables) {
    postings = new PostingLists(tables);
    entries = tables.openArray("entries");
    entryOfRow = tables.openArray("entry-of-row");
    entriesByKey = new SlotMap(tables, "pointers");
    statements = tables.openArray("statements");
    restrictions = tables.openArray("restrictions");
  }

  public PostingLists getPostings() {
    return postings;
  }

  /** Adds {@code entry}, whose record must be the last one in {@code history}. */
  public void add(
      Entry entry,
      @Nullable Payload payload,
      long offset,
      ContentCursor.@Nullable LocatedContent content,
      History history) {
    int n = Math.toIntExact(entry.n());
    entries.set(getWordIndex(n, OFFSET), offset);
    entries.set(getWordIndex(n, CONTENT_OFFSET), content == null ? 0 : content.offset() + 1);
    RecordBody recorded = entry.getRecordBody();
    Payload accepted = recorded != null && recorded.verdict().isAccepted() ? payload : null;
    Map<Facet, String> ownLabels =
        Labels.of(entry, accepted, content == null ? null : content.content());
    int action = NONE;
    if (recorded != null) {
      RecordRow row = history.getRow(history.size() - 1);
      entries.set(getWordIndex(n, ROW), row.getIndex() + 1L);
      entryOfRow.set(row.getIndex(), n);
      addSource(recorded.source(), accepted, content == null ? null : content.content(), n);
      if (Labels.isStatement(entry, accepted)) {
        statements.set(statements.getAndAdd(0, 1) + 1, n);
      }
      if ((accepted instanceof Result || accepted instanceof Refusal)
          && row.getSubject().getKind() == Kind.ACTION) {
        action = getEntryNumber(row.getSubject());
        entries.set(getWordIndex(action, OUTCOME_ENTRY), n + 1L);
      }
      Correction correction = Correction.read(recorded.record(), accepted);
      if (correction != null && accepted instanceof Summary summary) {
        action = applyCorrection(correction, requireNonNull(history.findRow(summary.subject())), n);
      }
    } else {
      addName((LedgerEvent) entry.body(), n, history);
      addPolicy((LedgerEvent) entry.body(), n);
      if (((LedgerEvent) entry.body()).isRestriction()) {
        restrictions.set(restrictions.getAndAdd(0, 1) + 1, n);
      }
      AccessToken token = AccessToken.fromEntry(entry);
      if (token != null) {
        entriesByKey.set(entriesByKey.computeKey("token", token.hash()), n);
      }
    }
    String outcome = ownLabels.get(Facet.OUTCOME);
    boolean failure =
        action != NONE
            && (Outcome.FAILED.getJsonName().equals(outcome)
                || Outcome.DENIED.getJsonName().equals(outcome));
    for (Facet facet : Facet.values()) {
      // A correction of a duplicate's outcome is not counted.
      boolean isUncounted = facet == Facet.OUTCOME && accepted instanceof Summary && action == NONE;
      String value = isUncounted ? null : ownLabels.get(facet);
      int label =
          action != NONE && Labels.listInheritedFacets(requireNonNull(recorded)).contains(facet)
              ? postings.getLabel(action, facet)
              : value == null ? PostingLists.NONE : postings.internLabel(facet, value);
      if (label != PostingLists.NONE) {
        postings.add(n, facet, label, accepted instanceof Action, failure);
      }
    }
    postings.addTime(n, entry.getOccurrenceTime());
  }

  /** Returns the entry of the Action whose outcome entry {@code n} now is, or {@link #NONE}. */
  private int applyCorrection(Correction correction, RecordRow subject, int n) {
    int entry = getEntryNumber(subject);
    if (entry == NONE || !subject.isAccepted()) {
      return NONE;
    }
    if (correction instanceof Correction.OfOutcome && subject.getKind() == Kind.ACTION) {
      discardOutcome(findOutcomeEntry(entry));
      entries.set(getWordIndex(entry, OUTCOME_ENTRY), n + 1L);
      return isDuplicate(entry) ? NONE : entry;
    }
    if (correction instanceof Correction.OfAuthor corrected) {
      relabel(subject, Facet.ACTOR, corrected.author());
    } else if (correction instanceof Correction.OfSession corrected) {
      relabel(subject, Facet.SESSION, corrected.session());
      if (corrected.key() != null) {
        entriesByKey.set(
            entriesByKey.computeKey("key", corrected.session(), corrected.key()), entry);
      }
    } else if (correction instanceof Correction.Duplicate && !isDuplicate(entry)) {
      entries.set(getWordIndex(entry, IS_DUPLICATE), 1);
      if (subject.getKind() == Kind.ACTION) {
        postings.adjustCounts(entry, true, -1);
        discardOutcome(findOutcomeEntry(entry));
      }
    }
    return NONE;
  }

  private void relabel(RecordRow row, Facet facet, String label) {
    int entry = getEntryNumber(row);
    boolean isCall = row.getKind() == Kind.ACTION;
    int count = (isCall ? !isDuplicate(entry) : isFailure(entry)) ? 1 : 0;
    postings.adjustCounts(entry, isCall, -count);
    postings.relabel(entry, facet, postings.internLabel(facet, label));
    postings.adjustCounts(entry, isCall, count);
  }

  /** Stops counting the outcome in {@code entry}, which may be {@link #NONE}. */
  private void discardOutcome(int entry) {
    if (entry != NONE) {
      postings.adjustCounts(entry, false, isFailure(entry) ? -1 : 0);
      postings.clearOutcome(entry);
    }
  }

  private boolean isFailure(int entry) {
    return hasOutcomeLabel(entry, Outcome.FAILED) || hasOutcomeLabel(entry, Outcome.DENIED);
  }

  private boolean hasOutcomeLabel(int entry, Outcome outcome) {
    int label = postings.getLabel(entry, Facet.OUTCOME);
    return label != PostingLists.NONE
        && label == postings.findLabel(Facet.OUTCOME, outcome.getJsonName());
  }

  /** The outcome of the Action in {@code actionEntry}, after corrections. */
  public Outcome getOutcome(long actionEntry) {
    int outcomeEntry = findOutcomeEntry(actionEntry);
    for (Outcome outcome : Outcome.values()) {
      if (outcomeEntry != NONE && hasOutcomeLabel(outcomeEntry, outcome)) {
        return outcome;
      }
    }
    return Outcome.OPEN;
  }

  public boolean isDuplicate(long n) {
    return entries.get(getWordIndex(n, IS_DUPLICATE)) != 0;
  }

  /** The first entry of any session that has this source key, or {@link #NONE}. */
  public int findFirstEntryWithKey(@Nullable String tokenActor, String key) {
    return entriesByKey.get(getSharedKey(tokenActor, key));
  }

  private Digest getSharedKey(@Nullable String tokenActor, String key) {
    return entriesByKey.computeKey("key in any session", tokenActor, key);
  }

  private void addKey(RecordProvenance source, String key, @Nullable Payload accepted, int n) {
    entriesByKey.set(entriesByKey.computeKey("key", source.session(), key), n);
    if (accepted instanceof Request || accepted instanceof Action || accepted instanceof Response) {
      RecordProvenance.Caller caller = source.caller();
      int slot =
          entriesByKey.getOrCreateSlot(getSharedKey(caller == null ? null : caller.actor(), key));
      if (entriesByKey.get(slot) == SlotMap.EMPTY) {
        entriesByKey.set(slot, n);
      }
    }
  }

  private void addSource(
      @Nullable RecordProvenance source,
      @Nullable Payload accepted,
      @Nullable Content content,
      int n) {
    if (source != null && source.key() != null) {
      addKey(source, source.key(), accepted, n);
      String revealed = SaltedKeys.unmaskKey(source.key(), content);
      if (!revealed.equals(source.key())) {
        addKey(source, revealed, accepted, n);
      }
    }
    if (accepted instanceof Request) {
      entriesByKey.set(
          entriesByKey.computeKey(
              "request",
              source == null ? null : source.session(),
              source == null ? null : source.agent()),
          n);
    }
  }

  private void addName(LedgerEvent event, int n, History history) {
    String name = event.json().get("name").asTextOrNull();
    Digest id = Digest.fromHexOrNull(String.valueOf(event.json().get("record").asTextOrNull()));
    RecordRow row =
        event.getType() == LedgerEvent.Type.NAME && name != null && id != null
            ? history.findRow(id)
            : null;
    if (row != null) {
      entriesByKey.set(entriesByKey.computeKey("named", name), getEntryNumber(row));
      entriesByKey.set(entriesByKey.computeKey("name of", id), n);
    }
  }

  private void addPolicy(LedgerEvent event, int n) {
    if (event.getType() == LedgerEvent.Type.POLICY
        && event.json().get("files") instanceof JsonObject files) {
      entriesByKey.set(entriesByKey.computeKey("policy", Digest.sha256(files).hex()), n);
    }
  }

  public int findTokenEntry(Digest hash) {
    return entriesByKey.get(entriesByKey.computeKey("token", hash));
  }

  public int findPolicyEntry(Digest bundle) {
    return entriesByKey.get(entriesByKey.computeKey("policy", bundle.hex()));
  }

  public List<Long> listStatementEntries() {
    int count = statements.getInt(0);
    return new java.util.AbstractList<>() {
      @Override
      public Long get(int index) {
        return statements.get(Objects.checkIndex(index, count) + 1L);
      }

      @Override
      public int size() {
        return count;
      }
    };
  }

  /** The entries that erase content, or revoke a key or a token. */
  public List<Long> listRestrictions() {
    return LongStream.rangeClosed(1, restrictions.get(0)).mapToObj(restrictions::get).toList();
  }

  private static long getWordIndex(long n, int field) {
    return n * WORDS_PER_ENTRY + field;
  }

  long getEntryOffset(long n) {
    return entries.get(getWordIndex(n, OFFSET));
  }

  long getContentOffset(long n) {
    return entries.get(getWordIndex(n, CONTENT_OFFSET)) - 1;
  }

  public int getRowIndex(long n) {
    return entries.getInt(getWordIndex(n, ROW)) - 1;
  }

  public int findOutcomeEntry(long actionEntry) {
    return entries.getInt(getWordIndex(actionEntry, OUTCOME_ENTRY)) - 1;
  }

  public int getEntryNumber(RecordRow row) {
    return entryOfRow.getInt(row.getIndex());
  }

  public int findEntryWithKey(@Nullable String session, String key) {
    return entriesByKey.get(entriesByKey.computeKey("key", session, key));
  }

  public int findLatestRequest(@Nullable String session, @Nullable String agent) {
    return entriesByKey.get(entriesByKey.computeKey("request", session, agent));
  }

  public int findEntryByName(String name) {
    return entriesByKey.get(entriesByKey.computeKey("named", name));
  }

  public int findNameEvent(Digest id) {
    return entriesByKey.get(entriesByKey.computeKey("name of", id));
  }
}
