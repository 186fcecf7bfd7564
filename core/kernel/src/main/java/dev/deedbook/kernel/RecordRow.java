package dev.deedbook.kernel;

import dev.deedbook.crypto.Digest;
import dev.deedbook.record.Evidence;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.record.Schema;
import dev.deedbook.table.PagedLongArray;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The derived state of one record in a {@link History}. It is a live view that reflects later
 * retractions.
 */
public final class RecordRow {
  /** The state flags of a record, one bit each. */
  enum Flag {
    ACCEPTED,
    RETRACTED,
    TAINTED,
    REPLACED,
    FOREIGN_SPACE,
    /** A request that is active, or an action that has no outcome yet. */
    OPEN,
    /** An external action. */
    EXTERNAL,
    /** A result that lists artifacts. */
    ARTIFACTS,
    /** An approval of one exact subject. The next flag is set once that approval is used. */
    EXACT,
    CONSUMED,
    /** The flags of candidates. */
    MANIFEST_BOUND,
    COMPROMISED,
    CONSIDERED,
    CHOSEN,
    CONTINUED;

    @SuppressWarnings("EnumOrdinal") // Rows are a cache, never a stored format.
    final int bit = 1 << (FLAGS_SHIFT + ordinal());
  }

  /**
   * The offsets of the kind-specific fields. A row is stored as its index, and an absent value as
   * -1.
   */
  enum KindField {
    REQUEST_SCOPE(0),
    REQUEST_TURNS(1),
    REQUEST_OPEN_ACTIONS(2),
    REQUEST_PLAN(3),
    /** The slot of a capability, approval, summary or requirement. */
    SLOT(0),
    EXPIRY(1),
    CAPABILITY_MODE(2),
    APPROVAL_SCOPE(2),
    APPROVAL_ACTOR(3),
    REQUIREMENT_REQUEST(1),
    CANDIDATE_ANCHOR(0),
    CANDIDATE_PARENT(1),
    SELECTION_OBJECTIVE(0),
    SELECTION_REPLACED(1),
    SELECTION_FIRST(2),
    SELECTION_LAST_REPLACEMENT(3),
    SELECTION_PREVIOUS_REPLACEMENT(4),
    /**
     * The lengths of the lists that follow the fields: a candidate's sources and a selection's
     * winners.
     */
    CANDIDATE_SOURCES(2),
    SELECTION_WINNERS(5);

    final int offset;

    KindField(int offset) {
      this.offset = offset;
    }
  }

  static final int NONE = -1;

  // A row's three words: thread and bits, author and link, tree hash and newest dependent.
  static final int WORD_COUNT = 3;
  private static final int EVIDENCE_SHIFT = 4;
  private static final int SCHEMA_SHIFT = 7;
  private static final int FLAGS_SHIFT = 12;
  private static final Kind[] KINDS = Kind.values();
  private static final Evidence[] EVIDENCE = Evidence.values();
  private static final Schema[] SCHEMAS = Schema.values();

  private final RecordTables rows;
  private final int position;
  private final long baseOffset;

  /** Positions count records and verdicts from 0. A verdict shares the words of its subject. */
  RecordRow(RecordTables rows, int position) {
    this.rows = rows;
    this.position = position;
    baseOffset = (long) getIndex() * WORD_COUNT;
  }

  @SuppressWarnings("EnumOrdinal") // Rows are a cache, never a stored format.
  void initialize(PrevalidatedRecord prevalidated, int thread, int author) {
    Schema schema = prevalidated.getSchema();
    KernelRecord record = prevalidated.getRecord();
    int bits =
        record.kind().ordinal()
            | record.evidence().ordinal() << EVIDENCE_SHIFT
            | (schema == null ? 0 : schema.ordinal() + 1) << SCHEMA_SHIFT;
    rows.rowWords.set(baseOffset, PagedLongArray.packInts(thread, bits));
    rows.rowWords.set(baseOffset + 1, PagedLongArray.packInts(author, NONE));
  }

  /**
   * Returns the zero-based index of this record, excluding verdicts. A verdict has the index of its
   * subject.
   */
  public int getIndex() {
    return position >> 1;
  }

  public Digest getId() {
    return rows.ids.getKey(position);
  }

  private int getBits() {
    return isVerdict() ? 0 : rows.rowWords.getInt(baseOffset);
  }

  private boolean isVerdict() {
    return (position & 1) != 0;
  }

  public Kind getKind() {
    return isVerdict() ? Kind.VERDICT : KINDS[getBits() & 0xf];
  }

  Evidence getEvidence() {
    return EVIDENCE[getBits() >> EVIDENCE_SHIFT & 0x7];
  }

  /** Returns the schema, or null if the specification does not define it. */
  public @Nullable Schema getSchema() {
    int stored = getBits() >> SCHEMA_SHIFT & 0x1f;
    return stored == 0 ? null : SCHEMAS[stored - 1];
  }

  public boolean isAccepted() {
    return hasFlag(Flag.ACCEPTED);
  }

  public boolean isAccepted(Kind kind) {
    return isAccepted() && getKind() == kind;
  }

  public boolean isRetracted() {
    return hasFlag(Flag.RETRACTED);
  }

  /**
   * Whether this record depends on a retracted record, through any chain of Use and Require
   * references.
   */
  public boolean isTainted() {
    return hasFlag(Flag.TAINTED);
  }

  public boolean isReplaced() {
    return hasFlag(Flag.REPLACED);
  }

  /**
   * Whether this record is accepted, and neither retracted nor tainted. Unlike {@link
   * Standing#isCompromised}, ignores a candidate's lineage.
   */
  public boolean isSound() {
    return isAccepted() && !isRetracted() && !isTainted();
  }

  /** Whether this record is an active request, or an action with no outcome yet. */
  public boolean isOpen() {
    return hasFlag(Flag.OPEN);
  }

  /** Whether this record is an accepted result that lists artifacts. */
  public boolean hasArtifacts() {
    return hasFlag(Flag.ARTIFACTS);
  }

  /** Returns the ids of {@code rows} in byte order. */
  public static List<Digest> toSortedIds(List<RecordRow> rows) {
    var ids = new ArrayList<Digest>(rows.size());
    for (RecordRow row : rows) {
      ids.add(row.getId());
    }
    ids.sort(null);
    return ids;
  }

  public boolean isManifestBound() {
    return hasFlag(Flag.MANIFEST_BOUND);
  }

  /** Computes a 32-bit hash of a Git tree id. Collisions are possible. */
  public static int computeTreeHash(String tree) {
    return tree.hashCode();
  }

  /**
   * The {@link #computeTreeHash} of an accepted candidate, so that a search by tree need not read
   * every candidate.
   */
  public int getTreeHash() {
    return PagedLongArray.unpackHigh(rows.rowWords.get(baseOffset + 2));
  }

  void setTree(String tree) {
    rows.rowWords.set(
        baseOffset + 2,
        PagedLongArray.packInts(computeTreeHash(tree), rows.rowWords.getInt(baseOffset + 2)));
  }

  /** Whether an accepted selection considered this candidate. */
  public boolean wasConsidered() {
    return hasFlag(Flag.CONSIDERED);
  }

  /** Whether an accepted selection chose this candidate. */
  public boolean wasChosen() {
    return hasFlag(Flag.CHOSEN);
  }

  /** Whether an accepted candidate has this one as its parent. */
  public boolean wasContinued() {
    return hasFlag(Flag.CONTINUED);
  }

  /**
   * Returns the subject of an accepted record: the request of an action, a plan or a requirement,
   * the action of a result, the candidate of an evaluation, or the target of a refusal or a
   * retraction.
   */
  public RecordRow getSubject() {
    return rows.get(
        getKind() == Kind.REQUIREMENT ? getIntField(KindField.REQUIREMENT_REQUEST) : getLink());
  }

  /** The selection that an accepted candidate continues from, or null. */
  public @Nullable RecordRow getAnchor() {
    return getRow(KindField.CANDIDATE_ANCHOR);
  }

  /** The candidate that an accepted candidate continues, or null. */
  public @Nullable RecordRow getParent() {
    return getRow(KindField.CANDIDATE_PARENT);
  }

  /** The candidates and evaluations that an accepted candidate derives from, ordered by id. */
  public List<RecordRow> getSources() {
    return getRows(KindField.CANDIDATE_SOURCES);
  }

  /** The candidates that an accepted selection chose. */
  public List<RecordRow> winners() {
    return getRows(KindField.SELECTION_WINNERS);
  }

  /** The turn that the next response to an accepted request must have. */
  public long getNextTurn() {
    return getField(KindField.REQUEST_TURNS);
  }

  /** The accepted records that Use or Require this one, newest first. */
  public List<RecordRow> getDependents() {
    var dependents = new ArrayList<RecordRow>();
    for (int edge = isVerdict() ? 0 : rows.rowWords.getInt(baseOffset + 2);
        edge != 0;
        edge = rows.dependentEdges.getInt(edge)) {
      dependents.add(rows.get(PagedLongArray.unpackHigh(rows.dependentEdges.get(edge))));
    }
    return dependents;
  }

  /**
   * Adds a dependent if this record is accepted, since no other record can be retracted or tainted.
   */
  void addDependent(RecordRow dependent) {
    if (isAccepted()) {
      int edge = rows.dependentEdges.allocate(1);
      rows.dependentEdges.set(
          edge,
          PagedLongArray.packInts(dependent.getIndex(), rows.rowWords.getInt(baseOffset + 2)));
      rows.rowWords.set(baseOffset + 2, PagedLongArray.packInts(getTreeHash(), edge));
    }
  }

  boolean hasFlag(Flag flag) {
    return (getBits() & flag.bit) != 0;
  }

  void setFlag(Flag flag, boolean value) {
    if (hasFlag(flag) != value) {
      rows.rowWords.set(baseOffset, rows.rowWords.get(baseOffset) ^ flag.bit);
    }
  }

  int getInternedThread() {
    return PagedLongArray.unpackHigh(rows.rowWords.get(baseOffset));
  }

  int getInternedAuthor() {
    return PagedLongArray.unpackHigh(rows.rowWords.get(baseOffset + 1));
  }

  private int getLink() {
    return rows.rowWords.getInt(baseOffset + 1);
  }

  void setSubject(RecordRow subject) {
    rows.rowWords.set(
        baseOffset + 1, PagedLongArray.packInts(getInternedAuthor(), subject.getIndex()));
  }

  /** Stores the kind-specific fields in the order of their offsets, followed by {@code list}. */
  void setFields(List<RecordRow> list, long... fields) {
    int firstOffset = rows.kindFields.allocate(fields.length + list.size());
    rows.rowWords.set(baseOffset + 1, PagedLongArray.packInts(getInternedAuthor(), firstOffset));
    for (int i = 0; i < fields.length; i++) {
      rows.kindFields.set((long) firstOffset + i, fields[i]);
    }
    for (int i = 0; i < list.size(); i++) {
      rows.kindFields.set((long) firstOffset + fields.length + i, list.get(i).getIndex());
    }
  }

  long getField(KindField field) {
    return rows.kindFields.get((long) getLink() + field.offset);
  }

  int getIntField(KindField field) {
    return (int) getField(field);
  }

  @Nullable RecordRow getRow(KindField field) {
    return rows.getOrNull(getIntField(field));
  }

  private List<RecordRow> getRows(KindField lengthField) {
    var list = new ArrayList<RecordRow>();
    for (long i = 1; i <= getField(lengthField); i++) {
      list.add(rows.get(rows.kindFields.getInt((long) getLink() + lengthField.offset + i)));
    }
    return list;
  }

  void setField(KindField field, long value) {
    rows.kindFields.set((long) getLink() + field.offset, value);
  }

  boolean hasExpiredAt(long time) {
    return getField(KindField.EXPIRY) != NONE && time >= getField(KindField.EXPIRY);
  }

  /** Returns the kind and the short id, for messages. */
  @Override
  public String toString() {
    return getKind().getJsonName() + " " + getId().toShortHex();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RecordRow that && position == that.position;
  }

  @Override
  public int hashCode() {
    return position;
  }
}
