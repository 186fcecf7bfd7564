package dev.deedbook.kernel;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonException;
import dev.deedbook.payload.Approval;
import dev.deedbook.payload.Capability;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Plan;
import dev.deedbook.payload.Summary;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Schema;
import org.jspecify.annotations.Nullable;

/** Validates Replace references: at most one, to an accepted record with the same key. */
final class ReplacementChecks {
  private ReplacementChecks() {}

  static @Nullable Rejection checkReplacement(ValidationContext context) {
    KernelRecord record = context.record();
    Digest replaced = record.findReplacedId();
    if (replaced == null) {
      return null;
    }
    if (record.listTargets(Ref.Type.REPLACE).size() > 1) {
      return context.createRejection(
          ReasonCode.INVALID_PAYLOAD, "refs", "a record may Replace at most one other");
    }
    Schema schema =
        switch (record.kind()) {
          case SUMMARY -> Schema.SUMMARY;
          case CAPABILITY -> Schema.CAPABILITY;
          case APPROVAL -> Schema.APPROVAL;
          case PLAN -> Schema.PLAN;
          case SELECTION -> Schema.SELECTION;
          default -> null;
        };
    if (schema == null) {
      return context.createRejection(
          ReasonCode.REPLACEMENT_INVALID, "refs", "this kind of record cannot Replace another");
    }
    RecordRow target = context.rows().findAccepted(replaced, record.kind());
    if (target == null) {
      return context.createRejection(
          ReasonCode.REPLACEMENT_INVALID,
          "refs",
          replaced.toShortHex() + " is not an accepted " + record.kind().getJsonName());
    }
    try {
      // The canonical form is checked later, so a key mismatch determines the reason code.
      return schema == Schema.SELECTION
              || hasSameKey(Payload.decodeLeniently(schema, record.data()), target, context.rows())
          ? null
          : context.createRejection(
              ReasonCode.REPLACEMENT_INVALID,
              "data",
              "the payload has another subject than the replaced " + target);
    } catch (JsonException e) {
      return context.createRejection(
          ReasonCode.INVALID_PAYLOAD, "data", String.valueOf(e.getMessage()));
    }
  }

  private static boolean hasSameKey(Payload payload, RecordRow target, RecordTables rows) {
    if (payload instanceof Plan plan) {
      return target.getSubject().getId().equals(plan.request());
    }
    Digest key;
    if (payload instanceof Capability capability) {
      key =
          rows.computeCapabilityKey(
              capability.actor(), capability.actionClass(), capability.scope());
    } else if (payload instanceof Approval approval) {
      key = computeApprovalKey(approval, target, rows);
    } else {
      key = rows.computeSummaryKey((Summary) payload);
    }
    return key != null && rows.slots.findSlot(key) == target.getIntField(RecordRow.KindField.SLOT);
  }

  private static @Nullable Digest computeApprovalKey(
      Approval approval, RecordRow target, RecordTables rows) {
    Digest subject = approval.subject();
    String actionClass = approval.actionClass();
    if (target.hasFlag(RecordRow.Flag.EXACT)) {
      return subject != null
              && rows.isInterned(
                  target.getIntField(RecordRow.KindField.APPROVAL_SCOPE), approval.scope())
          ? rows.computeExactApprovalKey(subject)
          : null;
    }
    return actionClass == null
        ? null
        : rows.computeClassApprovalKey(actionClass, approval.scope(), approval.actor());
  }
}
