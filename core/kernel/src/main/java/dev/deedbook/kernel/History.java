package dev.deedbook.kernel;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonException;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Ref;
import dev.deedbook.record.SpecVersion;
import dev.deedbook.record.Verdict;
import dev.deedbook.table.TableSet;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The derived state of a sequence of validated records: one {@link RecordRow} each, and no
 * payloads. It validates the next record, whether new or replayed. Not thread-safe.
 */
public final class History {
  private static final String REJECTED = "rejected";

  private final RecordTables rows;
  private final Standing standing;
  private final EffectApplier effectApplier;
  private final SpecVersion spec;
  private Rules rules;

  /** An empty history on the heap. */
  public History(Rules rules, SpecVersion spec) {
    this(rules, spec, new TableSet());
  }

  /** The history that these tables hold. */
  public History(Rules rules, SpecVersion spec, TableSet tables) {
    this.rules = rules;
    this.spec = spec;
    rows = new RecordTables(tables);
    standing = new Standing(rows);
    effectApplier = new EffectApplier(rows, standing);
  }

  public Rules getRules() {
    return rules;
  }

  public SpecVersion getSpecVersion() {
    return spec;
  }

  /**
   * Sets the rules for later records. The caller must ensure that earlier verdicts remain valid.
   */
  public void setRules(Rules amended) {
    rules = amended;
  }

  /**
   * Whether {@code amended} is known to give every existing record the same verdict: it only adds
   * actors, keys or administrators, for ids on which no verdict depended. If false, only a replay
   * can decide.
   */
  public boolean preservesVerdictsUnder(Rules amended) {
    return size() == 0
        || rules.areExtendedBy(
            amended, actor -> rows.findActive(rows.computeAuthorKey(REJECTED, actor)) != null);
  }

  /** Returns the number of records, excluding verdicts. */
  public int size() {
    return rows.size();
  }

  public long getNextTime() {
    return rows.ids.size() + 1L;
  }

  public RecordRow getRow(int index) {
    return rows.get(Objects.checkIndex(index, size()));
  }

  /** The record or verdict with this id, or null. */
  public @Nullable RecordRow findRow(Digest id) {
    return rows.findRow(id);
  }

  /**
   * Returns the records, excluding verdicts, whose ids start with the lower-case digits {@code
   * hex}.
   */
  public List<RecordRow> findByIdPrefix(String hex) {
    return rows.ids.findByPrefix(hex).stream()
        .filter(position -> position % 2 == 0)
        .map(position -> rows.get(position / 2))
        .toList();
  }

  /** The id of the verdict on a record. */
  public Digest getVerdictId(RecordRow row) {
    return rows.ids.getKey(2 * row.getIndex() + 1);
  }

  /** The id of the last verdict, or zeros if there is none. */
  public Digest getLastId() {
    return size() == 0 ? Digest.ZERO : getVerdictId(getRow(size() - 1));
  }

  /** The accepted records of one kind, oldest first. */
  public List<RecordRow> listAccepted(Kind kind) {
    return filterRows(row -> row.isAccepted(kind));
  }

  /** Returns the records that match a predicate, oldest first. */
  public List<RecordRow> filterRows(Predicate<RecordRow> predicate) {
    var selected = new ArrayList<RecordRow>();
    for (int index = 0, size = size(); index < size; index++) {
      RecordRow row = rows.get(index);
      if (predicate.test(row)) {
        selected.add(row);
      }
    }
    return selected;
  }

  public long getRetractedCount() {
    return rows.counters.get(RecordTables.RETRACTED_COUNT);
  }

  public long getTaintedCount() {
    return rows.counters.get(RecordTables.TAINTED_COUNT);
  }

  public Standing standing() {
    return standing;
  }

  /**
   * Returns the active capability of {@code actor} for {@code actionClass} in {@code scope}, or
   * null.
   */
  public @Nullable RecordRow findCapability(String actor, String actionClass, Digest scope) {
    return rows.findActive(rows.computeCapabilityKey(actor, actionClass, scope));
  }

  /** Returns the active requirement of {@code request} with {@code key}, or null. */
  public @Nullable RecordRow findRequirement(Digest request, String key) {
    return rows.findActive(rows.computeRequirementKey(request, key));
  }

  /** The records of one kind that an accepted record Uses, accepted or not. */
  public List<RecordRow> listUsedRows(KernelRecord record, Kind kind) {
    return record.listTargets(Ref.Type.USE).stream()
        .map(rows::getResolved)
        .filter(row -> row.getKind() == kind)
        .toList();
  }

  /** The accepted selections with this objective, oldest first. */
  public List<RecordRow> listSelections(String objective) {
    int interned = rows.slots.findSlot(rows.slots.computeKey(objective));
    return filterRows(row ->
        row.isAccepted(Kind.SELECTION)
            && row.getIntField(RecordRow.KindField.SELECTION_OBJECTIVE) == interned);
  }

  /**
   * Returns a function from an accepted record to its author's id, which is always in the rules.
   */
  public Function<RecordRow, String> createAuthorLookup() {
    var actorsByInternedId = new HashMap<Integer, String>();
    rules
        .getRoles()
        .keySet()
        .forEach(actor ->
            actorsByInternedId.put(rows.slots.findSlot(rows.slots.computeKey(actor)), actor));
    return row -> requireNonNull(actorsByInternedId.get(row.getInternedAuthor()));
  }

  public boolean isAuthoredBy(RecordRow row, String author) {
    return rows.isInterned(row.getInternedAuthor(), author);
  }

  /** Whether the record of {@code row} belongs to {@code thread}. */
  public boolean isInThread(RecordRow row, Digest thread) {
    return rows.isInterned(row.getInternedThread(), thread);
  }

  /** The SHA-256 of all ids in order, verdicts included. */
  public Digest computeHeadHash() {
    MessageDigest hash = Digest.newSha256();
    for (int position = 0, size = rows.ids.size(); position < size; position++) {
      hash.update(rows.ids.getKey(position).toBytes());
    }
    return Digest.fromBytes(hash.digest());
  }

  /**
   * Creates the next record from {@code proposal}, without appending it. An actor that is not in
   * the rules gets the first role that may write the kind, and is then rejected as unknown.
   *
   * @throws JsonException if the payload is not Unicode text, or exceeds a limit
   */
  public PrevalidatedRecord draftRecord(Proposal proposal) {
    return RecordDrafter.draftRecord(proposal, this);
  }

  /**
   * Validates {@code subject} as the next record, and returns the rejection or null. Does not
   * change the history.
   */
  public @Nullable Rejection validateRecord(PrevalidatedRecord subject) {
    KernelRecord record = subject.getRecord();
    return record.kind() == Kind.VERDICT
        ? VerdictChecks.checkVerdict(subject, null, rules, rows)
        : RecordValidator.validateRecord(new ValidationContext(subject, record, rules, rows), spec);
  }

  /**
   * Appends a record with the verdict that {@link #validateRecord} returned, now or in an earlier
   * replay.
   */
  public RecordRow appendRecord(PrevalidatedRecord subject, Verdict verdict, Digest verdictId) {
    KernelRecord record = subject.getRecord();
    RecordRow row = rows.add(subject, verdictId);
    row.setFlag(RecordRow.Flag.FOREIGN_SPACE, !record.space().equals(rules.getSpace()));
    if (verdict.isAccepted()) {
      effectApplier.applyEffects(row, record, requireNonNull(subject.getPayload()));
    } else {
      rows.slots.set(rows.computeAuthorKey(REJECTED, record.author().id()), row.getIndex());
    }
    return row;
  }

  /**
   * Appends a stored record if validation reproduces its stored verdict. Otherwise returns the
   * mismatch.
   */
  public @Nullable Rejection replayRecord(
      PrevalidatedRecord subject, Verdict storedVerdict, Digest verdictId) {
    KernelRecord record = subject.getRecord();
    if (record.time() != getNextTime()) {
      return createTimeRejection(record, getNextTime());
    }
    if (!subject.hasValidId()) {
      return RecordValidator.createIdRejection(record);
    }
    if (record.kind() == Kind.VERDICT || !record.space().equals(rules.getSpace())) {
      return Rejection.of(
          record,
          ReasonCode.INVALID_PAYLOAD,
          "space",
          "expected a record other than a verdict, in the space of the rules");
    }
    Rejection rejection = validateRecord(subject);
    if (rejection == null && !storedVerdict.isSameAs(Verdict.ACCEPT)) {
      return Rejection.of(
          record,
          ReasonCode.INVALID_PAYLOAD,
          "verdict",
          "the stored verdict is " + storedVerdict + ", but the rules accept the record");
    }
    if (rejection != null && !storedVerdict.isSameAs(Verdict.reject(rejection.reason()))) {
      return new Rejection(
          rejection.reason(),
          rejection.explanation() + "; but the stored verdict is " + storedVerdict);
    }
    appendRecord(subject, storedVerdict, verdictId);
    return null;
  }

  static Rejection createTimeRejection(KernelRecord record, long expected) {
    return Rejection.of(
        record,
        ReasonCode.INVALID_PAYLOAD,
        "time",
        "expected "
            + expected
            + ", found "
            + Long.toUnsignedString(record.time())
            + ", so a record is missing or out of order");
  }

  RecordTables getTables() {
    return rows;
  }
}
