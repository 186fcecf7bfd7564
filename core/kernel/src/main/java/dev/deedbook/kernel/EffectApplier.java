package dev.deedbook.kernel;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.crypto.Digest;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Approval;
import dev.deedbook.payload.Candidate;
import dev.deedbook.payload.Capability;
import dev.deedbook.payload.Evaluation;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Plan;
import dev.deedbook.payload.Refusal;
import dev.deedbook.payload.Request;
import dev.deedbook.payload.Requirement;
import dev.deedbook.payload.Response;
import dev.deedbook.payload.Result;
import dev.deedbook.payload.Retraction;
import dev.deedbook.payload.Selection;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.payload.Summary;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.record.Ref;
import dev.deedbook.table.SlotMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Applies the state changes of an accepted record. */
@SuppressWarnings("EnumOrdinal") // Rows are a cache, never a stored format.
final class EffectApplier {
  private static final Capability.Mode[] MODES = Capability.Mode.values();

  private final RecordTables rows;
  private final Standing standing;

  EffectApplier(RecordTables rows, Standing standing) {
    this.rows = rows;
    this.standing = standing;
  }

  static Capability.Mode getCapabilityMode(RecordRow capability) {
    return MODES[capability.getIntField(RecordRow.KindField.CAPABILITY_MODE)];
  }

  void applyEffects(RecordRow row, KernelRecord record, Payload payload) {
    row.setFlag(RecordRow.Flag.ACCEPTED, true);
    boolean requiresExactApproval = false;
    for (Ref ref : record.refs()) {
      if (ref.type() == Ref.Type.CAUSE) {
        continue;
      }
      RecordRow target = rows.getResolved(ref.target());
      if (ref.type() == Ref.Type.REPLACE) {
        target.setFlag(RecordRow.Flag.REPLACED, true);
        continue;
      }
      target.addDependent(row);
      requiresExactApproval |=
          ref.type() == Ref.Type.REQUIRE && target.hasFlag(RecordRow.Flag.EXACT);
      if (target.isRetracted() || target.isTainted()) {
        markTainted(row);
      }
    }
    if (requiresExactApproval) {
      consumeApproval(record, payload);
    }
    switch (record.kind()) {
      case REQUEST -> applyRequest(row, (Request) payload);
      case ACTION -> applyAction(row, (Action) payload);
      case RESPONSE -> applyResponse((Response) payload);
      case RESULT -> applyResult(row, (Result) payload);
      case REFUSAL -> closeSubject(row, ((Refusal) payload).target());
      case CAPABILITY -> applyCapability(row, (Capability) payload);
      case APPROVAL -> applyApproval(row, (Approval) payload);
      case SUMMARY ->
          row.setFields(List.of(), activateRecord(row, rows.computeSummaryKey((Summary) payload)));
      case PLAN -> applyPlan(row, (Plan) payload);
      case RETRACTION -> applyRetraction(row, (Retraction) payload);
      case REQUIREMENT -> applyRequirement(row, record, (Requirement) payload);
      case CANDIDATE -> applyCandidate(row, record, (Candidate) payload);
      case EVALUATION -> row.setSubject(rows.getResolved(((Evaluation) payload).candidate()));
      case SELECTION -> applySelection(row, record, (Selection) payload);
      case USAGE, VERDICT -> {}
    }
  }

  private void consumeApproval(KernelRecord record, Payload payload) {
    String author = record.author().id();
    Digest subject =
        payload instanceof Action action
            ? action.computeApprovalSubject(author)
            : payload instanceof Selection selection
                ? selection.computeApprovalSubject(author, record.findReplacedId())
                : null;
    RecordRow approval =
        subject == null ? null : rows.findActive(rows.computeExactApprovalKey(subject));
    if (approval != null && record.hasRef(Ref.require(approval.getId()))) {
      approval.setFlag(RecordRow.Flag.CONSUMED, true);
      rows.slots.set(approval.getIntField(RecordRow.KindField.SLOT), SlotMap.EMPTY);
    }
  }

  private void applyRequest(RecordRow row, Request request) {
    row.setFlag(RecordRow.Flag.OPEN, true);
    row.setFields(List.of(), rows.intern(request.scope()), 0, 0, RecordRow.NONE);
  }

  private void applyAction(RecordRow row, Action action) {
    RecordRow request = rows.getResolved(action.request());
    row.setFlag(RecordRow.Flag.OPEN, true);
    row.setFlag(RecordRow.Flag.EXTERNAL, action.mode() == Action.Mode.EXTERNAL);
    row.setSubject(request);
    request.setField(
        RecordRow.KindField.REQUEST_OPEN_ACTIONS,
        request.getField(RecordRow.KindField.REQUEST_OPEN_ACTIONS) + 1);
  }

  private void applyResponse(Response response) {
    RecordRow request = rows.getResolved(response.request());
    request.setField(RecordRow.KindField.REQUEST_TURNS, request.getNextTurn() + 1);
    if (response.closesRequest()) {
      markClosed(request);
    }
  }

  private void applyResult(RecordRow row, Result result) {
    row.setFlag(RecordRow.Flag.ARTIFACTS, result.artifacts() != null);
    closeSubject(row, result.action());
  }

  private void closeSubject(RecordRow row, Digest targetId) {
    RecordRow target = rows.getResolved(targetId);
    row.setSubject(target);
    markClosed(target);
  }

  private static void markClosed(RecordRow row) {
    row.setFlag(RecordRow.Flag.OPEN, false);
    if (row.getKind() == Kind.REQUEST) {
      row.setField(RecordRow.KindField.REQUEST_PLAN, RecordRow.NONE);
    } else if (row.getKind() == Kind.ACTION) {
      RecordRow request = row.getSubject();
      request.setField(
          RecordRow.KindField.REQUEST_OPEN_ACTIONS,
          request.getField(RecordRow.KindField.REQUEST_OPEN_ACTIONS) - 1);
    }
  }

  /**
   * Makes {@code row} the active record for {@code key}, replacing any other, and returns the slot.
   */
  private int activateRecord(RecordRow row, Digest key) {
    int slot = rows.slots.getOrCreateSlot(key);
    rows.slots.set(slot, row.getIndex());
    return slot;
  }

  private void applyCapability(RecordRow row, Capability capability) {
    int slot =
        activateRecord(
            row,
            rows.computeCapabilityKey(
                capability.actor(), capability.actionClass(), capability.scope()));
    row.setFields(
        List.of(),
        slot,
        requireNonNullElse(capability.expiry(), (long) RecordRow.NONE),
        capability.mode().ordinal());
  }

  private void applyApproval(RecordRow row, Approval approval) {
    Digest subject = approval.subject();
    String actor = approval.actor();
    Digest key =
        subject != null
            ? rows.computeExactApprovalKey(subject)
            : rows.computeClassApprovalKey(
                requireNonNull(approval.actionClass()), approval.scope(), actor);
    row.setFlag(RecordRow.Flag.EXACT, subject != null);
    row.setFields(
        List.of(),
        activateRecord(row, key),
        requireNonNullElse(approval.expiry(), (long) RecordRow.NONE),
        rows.intern(approval.scope()),
        actor == null ? RecordRow.NONE : rows.intern(actor));
  }

  private void applyPlan(RecordRow row, Plan plan) {
    RecordRow request = rows.getResolved(plan.request());
    row.setSubject(request);
    request.setField(
        RecordRow.KindField.REQUEST_PLAN,
        plan.status() == Plan.Status.RUNNING ? row.getIndex() : RecordRow.NONE);
  }

  private void applyRequirement(RecordRow row, KernelRecord record, Requirement requirement) {
    Digest request = record.listTargets(Ref.Type.CAUSE).getFirst();
    row.setFields(
        List.of(),
        activateRecord(row, rows.computeRequirementKey(request, requirement.key())),
        rows.getResolved(request).getIndex());
  }

  private void applyRetraction(RecordRow row, Retraction retraction) {
    RecordRow target = rows.getResolved(retraction.target());
    row.setSubject(target);
    if (!target.isRetracted()) {
      target.setFlag(RecordRow.Flag.RETRACTED, true);
      rows.counters.getAndAdd(RecordTables.RETRACTED_COUNT, 1);
      standing.invalidateFrom(target);
      var pending = new ArrayDeque<>(target.getDependents());
      while (!pending.isEmpty()) {
        RecordRow dependent = pending.remove();
        if (markTainted(dependent)) {
          standing.invalidateFrom(dependent);
          pending.addAll(dependent.getDependents());
        }
      }
    }
    // As in the reference verifier, a second retraction of a requirement frees its key even if a
    // later requirement has that key.
    boolean isActiveAuthority =
        (target.getKind() == Kind.CAPABILITY || target.getKind() == Kind.APPROVAL)
            && rows.slots.get(target.getIntField(RecordRow.KindField.SLOT)) == target.getIndex();
    if (isActiveAuthority || target.getKind() == Kind.REQUIREMENT) {
      rows.slots.set(target.getIntField(RecordRow.KindField.SLOT), SlotMap.EMPTY);
    }
  }

  /** Marks {@code row} as tainted, and returns whether the flag changed. */
  private boolean markTainted(RecordRow row) {
    if (row.isTainted()) {
      return false;
    }
    row.setFlag(RecordRow.Flag.TAINTED, true);
    rows.counters.getAndAdd(RecordTables.TAINTED_COUNT, 1);
    return true;
  }

  private void applyCandidate(RecordRow row, KernelRecord record, Candidate candidate) {
    List<RecordRow> causes = resolveRows(record.listTargets(Ref.Type.CAUSE));
    Digest parentId = candidate.parent();
    row.setTree(candidate.source().tree());
    row.setFlag(
        RecordRow.Flag.MANIFEST_BOUND, candidate.source().binding() == SourceTree.Binding.MANIFEST);
    if (parentId != null) {
      RecordRow parent = rows.getResolved(parentId);
      parent.setFlag(RecordRow.Flag.CONTINUED, true);
      row.setFields(List.of(), causes.getFirst().getIndex(), parent.getIndex(), 0);
    } else {
      List<RecordRow> sources =
          candidate.basis() == Candidate.Basis.DERIVATION ? causes : List.of();
      row.setFields(sources, RecordRow.NONE, RecordRow.NONE, sources.size());
    }
  }

  private void applySelection(RecordRow row, KernelRecord record, Selection selection) {
    List<RecordRow> winners = resolveRows(selection.getWinners());
    for (RecordRow candidate : resolveRows(selection.considered())) {
      candidate.setFlag(RecordRow.Flag.CONSIDERED, true);
    }
    for (RecordRow winner : winners) {
      winner.setFlag(RecordRow.Flag.CHOSEN, true);
    }
    row.setFields(
        winners,
        rows.intern(selection.objective()),
        RecordRow.NONE,
        row.getIndex(),
        RecordRow.NONE,
        RecordRow.NONE,
        winners.size());
    Digest replacedId = record.findReplacedId();
    if (replacedId != null) {
      RecordRow replaced = rows.getResolved(replacedId);
      row.setField(RecordRow.KindField.SELECTION_REPLACED, replaced.getIndex());
      row.setField(
          RecordRow.KindField.SELECTION_FIRST,
          replaced.getField(RecordRow.KindField.SELECTION_FIRST));
      row.setField(
          RecordRow.KindField.SELECTION_PREVIOUS_REPLACEMENT,
          replaced.getField(RecordRow.KindField.SELECTION_LAST_REPLACEMENT));
      replaced.setField(RecordRow.KindField.SELECTION_LAST_REPLACEMENT, row.getIndex());
      standing.invalidateFrom(row);
    }
  }

  private List<RecordRow> resolveRows(List<Digest> ids) {
    var resolved = new ArrayList<RecordRow>(ids.size());
    for (Digest id : ids) {
      resolved.add(rows.getResolved(id));
    }
    return resolved;
  }
}
