package dev.deedbook.kernel;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.payload.Summary;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.table.DigestTable;
import dev.deedbook.table.PagedLongArray;
import dev.deedbook.table.SlotMap;
import dev.deedbook.table.TableSet;
import org.jspecify.annotations.Nullable;

/** The tables of a history: a row for each record, and slots for the active records. */
final class RecordTables {
  final DigestTable ids;
  final PagedLongArray rowWords;
  final PagedLongArray kindFields;
  final PagedLongArray dependentEdges;
  final PagedLongArray counters;
  final SlotMap slots;

  // The words of the counters table.
  static final int RETRACTED_COUNT = 0;
  static final int TAINTED_COUNT = 1;
  static final int STANDING_COMPUTED_COUNT = 2;

  RecordTables(TableSet tables) {
    ids = new DigestTable(tables, "records");
    rowWords = tables.openArray("rows");
    kindFields = tables.openArray("facts");
    dependentEdges = tables.openArray("edges");
    counters = tables.openArray("counters");
    slots = new SlotMap(tables, "slots");
  }

  int size() {
    return ids.size() / 2;
  }

  RecordRow get(int index) {
    return new RecordRow(this, 2 * index);
  }

  @Nullable RecordRow getOrNull(int index) {
    return index == RecordRow.NONE ? null : get(index);
  }

  @Nullable RecordRow findRow(Digest id) {
    int position = ids.indexOf(id);
    return position == DigestTable.ABSENT ? null : new RecordRow(this, position);
  }

  @Nullable RecordRow findAccepted(Digest id, Kind kind) {
    RecordRow row = findRow(id);
    return row != null && row.isAccepted(kind) && !row.hasFlag(RecordRow.Flag.FOREIGN_SPACE)
        ? row
        : null;
  }

  /** Returns the row for an {@code id} that validation has already resolved. */
  RecordRow getResolved(Digest id) {
    return requireNonNull(findRow(id));
  }

  RecordRow add(PrevalidatedRecord subject, Digest verdictId) {
    KernelRecord record = subject.getRecord();
    var row = new RecordRow(this, ids.add(record.id()));
    ids.add(verdictId);
    row.initialize(subject, intern(record.thread()), intern(record.author().id()));
    return row;
  }

  /** Returns the interned id of a string or a digest. */
  int intern(Object value) {
    return slots.getOrCreateSlot(slots.computeKey(value));
  }

  /** Whether {@code interned} is the result of {@link #intern} for {@code value}. */
  boolean isInterned(int interned, Object value) {
    return interned != RecordRow.NONE && interned == slots.findSlot(slots.computeKey(value));
  }

  /** Returns the active record for {@code key}, or null. */
  @Nullable RecordRow findActive(Digest key) {
    return getOrNull(slots.get(key));
  }

  Digest computeCapabilityKey(String actor, String actionClass, Digest scope) {
    return slots.computeKey("capability", actor, actionClass, scope);
  }

  Digest computeExactApprovalKey(Digest subject) {
    return slots.computeKey("exact approval", subject);
  }

  Digest computeClassApprovalKey(String actionClass, Digest scope, @Nullable String actor) {
    return slots.computeKey("class approval", actionClass, scope, actor);
  }

  Digest computeSummaryKey(Summary summary) {
    return slots.computeKey("summary", summary.computeTopic());
  }

  Digest computeRequirementKey(Digest request, String key) {
    return slots.computeKey("requirement", request, key);
  }

  /** Computes the key of the newest record by {@code actor} in a category, such as "rejected". */
  Digest computeAuthorKey(String category, String actor) {
    return slots.computeKey("author", category, actor);
  }
}
