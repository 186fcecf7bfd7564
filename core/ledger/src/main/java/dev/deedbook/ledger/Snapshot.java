package dev.deedbook.ledger;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.AccessToken;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.KeyRotation;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.entry.LedgerHeader;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.json.Hex;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.RecordSource;
import dev.deedbook.kernel.Rejection;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.index.EntryCatalog;
import dev.deedbook.ledger.index.IndexedEntryReader;
import dev.deedbook.ledger.index.LedgerIndex;
import dev.deedbook.ledger.index.PostingLists;
import dev.deedbook.ledger.metadata.Corrections;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.ledger.metadata.LabelCounts;
import dev.deedbook.ledger.metadata.Labels;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.record.Kind;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.store.StorageView;
import dev.deedbook.tlog.Anchor;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A consistent view of a ledger, served from its index. Each returned entry has been checked
 * against the sealed tree. The view and its rows are valid only inside the callback that received
 * it.
 */
public sealed class Snapshot permits Transaction {
  private static final int PREFIX_DIGITS_MIN = 4;

  final LedgerIndex index;
  final StorageView stored;
  private final IndexedEntryReader entries;

  Snapshot(LedgerIndex index, StorageView stored) {
    this.index = index;
    this.stored = stored;
    entries = new IndexedEntryReader(index, stored);
  }

  Snapshot(Snapshot other) {
    index = other.index;
    stored = other.stored;
    entries = other.entries;
  }

  /** Whether the ledger ends at {@code head}, or did so earlier. */
  final boolean hadHead(Head head) {
    return head.size() >= 1
        && head.size() <= index.getChain().size()
        && getEntryHash(head.size() - 1).equals(head.hash());
  }

  public final LedgerHeader getHeader() {
    return index.getChain().getHeader();
  }

  public final Head getHead() {
    return new Head(index.getChain().size(), index.getChain().getLastHash());
  }

  /** Returns the latest checkpoint, which does not cover a transaction's uncommitted entries. */
  public final Checkpoint getCheckpoint() {
    return requireNonNull(index.getCheckpoint());
  }

  /** Returns the ledger's current signing key. */
  public final PublicKey getSigner() {
    return index.getChain().getSigner();
  }

  /** Lists the ledger's signing keys, oldest first. */
  public final List<PublicKey> listSigners() {
    return index.getChain().listSigners();
  }

  public final List<KeyRotation> listRotations() throws IOException {
    var rotations = new ArrayList<KeyRotation>();
    for (int number = 1; number <= index.getChain().getKeyHistory().getRotationCount(); number++) {
      Entry entry = readEntry(index.getChain().getKeyHistory().getRotationEntry(number));
      rotations.add(KeyRotation.read(entry.n(), entry.prev(), ((LedgerEvent) entry.body()).json()));
    }
    return rotations;
  }

  public final boolean isRevoked(PublicKey key) {
    return index.getChain().getKeyHistory().getRevocationEntry(key) != 0;
  }

  public final boolean isErased(Entry entry) {
    return isErased(entry.n());
  }

  public final boolean isErased(long n) {
    return index.getChain().getErasures().isErased(n);
  }

  /** Returns the current state of the token with {@code hash}, or null. */
  public final @Nullable AccessToken findToken(Digest hash) throws IOException {
    int n = index.getCatalog().findTokenEntry(hash);
    return n == EntryCatalog.NONE ? null : AccessToken.fromEntry(readEntry(n));
  }

  /** Lists the current state of every token. */
  public final List<AccessToken> listTokens() throws IOException {
    var tokens = new LinkedHashMap<Digest, AccessToken>();
    for (long n : findEntries(Filter.ALL.withLabel(Facet.KIND, Labels.EVENT))) {
      Optional.ofNullable(AccessToken.fromEntry(readEntry(n)))
          .ifPresent(token -> tokens.put(token.hash(), token));
    }
    return List.copyOf(tokens.values());
  }

  /** Returns the first entry that has {@code label} for {@code facet}, or null. */
  public final @Nullable Entry findFirstEntry(Facet facet, String label) throws IOException {
    int labelId = index.getCatalog().getPostings().findLabel(facet, label);
    return getLabelCounts(facet, label).entryCount() == 0
        ? null
        : readEntry(index.getCatalog().getPostings().getFirstEntry(labelId));
  }

  /** Returns the number of bytes of {@code part} that the checkpoint covers. */
  public final long getSealedLength(LedgerPart part) {
    return index.getChain().getEndOffset(part);
  }

  /**
   * Reads up to {@code lengthMax} sealed bytes from {@code offset}. The caller must verify them.
   */
  public final byte[] readSealedBytes(LedgerPart part, long offset, int lengthMax)
      throws IOException {
    if (part == LedgerPart.CONTENT && index.getChain().getErasures().getPendingCount() > 0) {
      throw new IOException("an erasure is under way");
    }
    try (InputStream in = stored.open(part, Math.min(offset, getSealedLength(part)))) {
      return in.readNBytes(Math.clamp(getSealedLength(part) - offset, 0, lengthMax));
    }
  }

  /**
   * Returns the RFC 6962 inclusion proof of entry {@code n} in the tree of {@code size} entries.
   */
  public final List<Digest> proveInclusion(long n, long size) {
    return index.getChain().getTree().proveInclusion(n, size);
  }

  /**
   * Returns the RFC 6962 consistency proof from {@code oldSize}, which must be positive, to {@code
   * size}.
   */
  public final List<Digest> proveConsistency(long oldSize, long size) {
    return index.getChain().getTree().proveConsistency(oldSize, size);
  }

  /**
   * Lists the anchors of this history's checkpoints, smallest first. Their attestations are not
   * verified.
   */
  public final List<Anchor> listAnchors() throws IOException {
    return stored.readAnchors().values().stream()
        .map(Anchor::read)
        .filter(anchor ->
            anchor.checkpoint().size() <= index.getChain().size()
                && anchor
                    .checkpoint()
                    .root()
                    .equals(index.getChain().getTree().computeRoot(anchor.checkpoint().size())))
        .toList();
  }

  /** Returns the kernel's rules, verdicts, taint and standing. The caller must not modify them. */
  public final History history() {
    return index.getChain().getHistory();
  }

  /** Reads whole records. It throws {@link UncheckedIOException} where other methods throw. */
  public final RecordSource records() {
    return entries.createRecordReader();
  }

  public final Entry readEntry(long n) throws IOException {
    if (n < 0 || n >= index.getChain().size()) {
      throw LedgerException.createRefused(
          "there is no entry " + n + ": the last is " + (index.getChain().size() - 1));
    }
    return entries.readEntry(n);
  }

  /** Decodes the existing {@code entryNumbers} on all cores, so that reading them next is fast. */
  public final void prefetch(List<Long> entryNumbers) throws IOException {
    entries.prefetch(entryNumbers);
  }

  /** Returns the hash of the existing entry {@code n}, without reading the entry. */
  public final Digest getEntryHash(long n) {
    return index.getChain().getTree().getLeafHash(n);
  }

  public final Entry readEntryOf(RecordRow row) throws IOException {
    return readEntry(getEntryNumber(row));
  }

  public final long getEntryNumber(RecordRow row) {
    return index.getCatalog().getEntryNumber(row);
  }

  /**
   * Returns the row of the record in entry {@code n}, or null if that entry is an event or does not
   * exist.
   */
  public final @Nullable RecordRow findRowAt(long n) {
    int number =
        n < 0 || n >= index.getChain().size()
            ? EntryCatalog.NONE
            : index.getCatalog().getRowIndex(n);
    return number == EntryCatalog.NONE ? null : history().getRow(number);
  }

  /**
   * An entry's content, checked against its commitment. Null if it has none, or it was lost or
   * erased.
   */
  public final @Nullable Content readContent(Entry entry) throws IOException {
    return entries.readContent(entry);
  }

  public final Corrections getCorrections() {
    return new Corrections(history(), records());
  }

  /** The outcome of an action after corrections. It reads no entry. */
  public final Outcome getOutcome(RecordRow action) {
    return index.getCatalog().getOutcome(getEntryNumber(action));
  }

  /**
   * The first request, action or response of any session that arrived under {@code key}, or null.
   *
   * @param tokenActor the actor of the token that it arrived through, or null for none
   */
  public final @Nullable RecordRow findFirstWithKey(@Nullable String tokenActor, String key) {
    return findRowAt(index.getCatalog().findFirstEntryWithKey(tokenActor, key));
  }

  /**
   * The result or refusal that ended an action, or the newest correction of that. Null if there is
   * neither.
   */
  public final @Nullable Entry findOutcomeEntry(Entry action) throws IOException {
    int n = index.getCatalog().findOutcomeEntry(action.n());
    return n == EntryCatalog.NONE ? null : readEntry(n);
  }

  /**
   * Returns the record with the source key {@code key} in {@code session}, or null. See {@link
   * RecordProvenance}.
   */
  public final @Nullable RecordRow findBySourceKey(@Nullable String session, String key) {
    return findRowAt(index.getCatalog().findEntryWithKey(session, key));
  }

  /** The newest accepted request of an agent in a session, or null. */
  public final @Nullable RecordRow findLatestRequest(
      @Nullable String session, @Nullable String agent) {
    return findRowAt(index.getCatalog().findLatestRequest(session, agent));
  }

  /**
   * Lists the entry numbers of the actions that declare their actor, in order. Access by index
   * takes constant time.
   */
  public final List<Long> listStatementEntries() {
    return index.getCatalog().listStatementEntries();
  }

  /** The files of a stored policy. */
  public final JsonObject readPolicy(Digest bundle) throws IOException {
    int n = index.getCatalog().findPolicyEntry(bundle);
    if (n == EntryCatalog.NONE) {
      throw LedgerException.createRefused("the policy " + bundle.toShortHex() + " is not stored");
    }
    return ((LedgerEvent) readEntry(n).body()).json().get("files").asObject();
  }

  /** The name that was last given to a record, or null. */
  public final @Nullable String findName(RecordRow row) throws IOException {
    int n = index.getCatalog().findNameEvent(row.getId());
    return n == EntryCatalog.NONE
        ? null
        : ((LedgerEvent) readEntry(n).body()).json().get("name").asText();
  }

  /**
   * Finds a record by its id, a unique prefix of four or more digits, a given name, or its entry
   * number as "@12". Returns null if there is none.
   *
   * @throws LedgerException if {@code reference} is an ambiguous prefix
   */
  public final @Nullable RecordRow findRecord(String reference) throws LedgerException {
    Long entryNumber = parseEntryReference(reference);
    if (entryNumber != null) {
      return findRowAt(entryNumber);
    }
    RecordRow named = findRowAt(index.getCatalog().findEntryByName(reference));
    return named != null ? named : findRecord(history(), reference);
  }

  /** Finds a record by its id or a unique prefix, where there are no names or entry numbers. */
  public static @Nullable RecordRow findRecord(History history, String reference)
      throws LedgerException {
    Digest id = Digest.fromHexOrNull(reference);
    if (id != null || !isIdPrefix(reference)) {
      return id == null ? null : history.findRow(id);
    }
    List<RecordRow> rows = history.findByIdPrefix(reference);
    if (rows.size() > 1) {
      throw LedgerException.createRefused(
          reference + " is a prefix of the ids of " + rows.size() + " records; give more digits");
    }
    return rows.isEmpty() ? null : rows.getFirst();
  }

  /** The entry number in a reference such as "@12", which need not exist. Null for any other. */
  public static @Nullable Long parseEntryReference(String reference) {
    return reference.matches("@[0-9]{1,18}") ? Long.valueOf(reference.substring(1)) : null;
  }

  static boolean isIdPrefix(String text) {
    return text.length() >= PREFIX_DIGITS_MIN
        && text.length() <= 2 * Digest.BYTES
        && Hex.decode(text + text) != null;
  }

  /** As {@link #findRecord}, but throws if there is none. */
  public final RecordRow resolve(String reference) throws LedgerException {
    RecordRow row = findRecord(reference);
    if (row == null) {
      throw LedgerException.createRefused(
          "no record has the id, name or entry number "
              + JsonException.quoteExcerpt(reference)
              + ". `deedbook log` lists them");
    }
    return row;
  }

  /** Returns the numbers of the entries that match {@code filter}, oldest first. */
  public final List<Long> findEntries(Filter filter) {
    int size = Math.toIntExact(index.getChain().size());
    if (!Outcome.OPEN.getJsonName().equals(filter.labels().get(Facet.OUTCOME))) {
      return index.getCatalog().getPostings().findEntries(filter, size, n -> true);
    }
    var labels = new HashMap<>(filter.labels());
    labels.remove(Facet.OUTCOME);
    labels.putIfAbsent(Facet.KIND, "action");
    Filter actions = filter.withLabels(labels);
    return index.getCatalog().getPostings().findEntries(actions, size, this::isOpenAction);
  }

  private boolean isOpenAction(int n) {
    RecordRow row = findRowAt(n);
    return row != null
        && row.getKind() == Kind.ACTION
        && !index.getCatalog().isDuplicate(n)
        && (row.isOpen()
            || (row.isAccepted()
                && getCorrections().mayExist()
                && getOutcome(row) == Outcome.OPEN));
  }

  /**
   * Returns the labels of {@code entry}, including those that an outcome inherits from its action.
   */
  public final Map<Facet, String> readLabels(Entry entry) throws IOException {
    return entries.readLabels(entry);
  }

  public final LabelCounts getLabelCounts(Facet facet, String label) {
    return index
        .getCatalog()
        .getPostings()
        .getCounts(index.getCatalog().getPostings().findLabel(facet, label));
  }

  public final int countLabels(Facet facet) {
    return index.getCatalog().getPostings().countLabels(facet);
  }

  /** Returns up to {@code limit} labels of {@code facet}, the most frequent first. */
  public final Map<String, LabelCounts> findMostFrequentLabels(Facet facet, int limit)
      throws IOException {
    PostingLists postings = index.getCatalog().getPostings();
    var labels = new ArrayList<>(postings.listLabels(facet).reversed());
    labels.sort((left, right) ->
        Long.compare(
            postings.getCounts(right).entryCount(), postings.getCounts(left).entryCount()));
    var countsByLabel = new LinkedHashMap<String, LabelCounts>();
    for (int label : labels.subList(0, Math.min(limit, labels.size()))) {
      countsByLabel.put(
          readLabels(readEntry(postings.getFirstEntry(label))).getOrDefault(facet, "(erased)"),
          postings.getCounts(label));
    }
    return countsByLabel;
  }

  /** The session that was written to last, or null. */
  public final @Nullable String findLatestSession() throws IOException {
    int newest = index.getCatalog().getPostings().getLastEntry(Facet.SESSION);
    return newest == EntryCatalog.NONE ? null : readLabels(readEntry(newest)).get(Facet.SESSION);
  }

  /** Returns the first verdict that {@code rules} would change, or null if they preserve all. */
  public final @Nullable Rejection findVerdictConflict(Rules rules) throws IOException {
    return history().preservesVerdictsUnder(rules)
        ? null
        : entries.createRecordReader().findVerdictConflict(rules);
  }

  /** When the newest erasure was recorded, or {@link Instant#MIN}. */
  public final Instant getLastErasureTime() throws IOException {
    long newest = index.getChain().getErasures().getLastErasureEntry();
    return newest == 0 ? Instant.MIN : readEntry(newest).at();
  }
}
