package dev.deedbook.kernel;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonException;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Approval;
import dev.deedbook.payload.Retraction;
import dev.deedbook.record.Kind;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Ref;
import org.jspecify.annotations.Nullable;

/** Validates the authorization of actions, approvals and retractions. */
final class AuthorityChecks {
  private AuthorityChecks() {}

  static @Nullable Rejection checkAction(ValidationContext context, Action action) {
    RecordTables rows = context.rows();
    RecordRow request = context.findOpenRow(action.request(), Kind.REQUEST);
    if (request == null) {
      return context.createMissingRequestRejection(action.request());
    }
    if (!rows.isInterned(request.getIntField(RecordRow.KindField.REQUEST_SCOPE), action.scope())) {
      return context.createRejection(
          ReasonCode.INVALID_PAYLOAD,
          "scope",
          "expected the scope of " + request + ", found " + action.scope().toShortHex());
    }
    RecordRow capability =
        rows.findActive(
            rows.computeCapabilityKey(context.getAuthorId(), action.actionClass(), action.scope()));
    if (capability == null
        || !capability.isSound()
        || capability.hasExpiredAt(context.record().time())) {
      return context.createRejection(
          ReasonCode.CAPABILITY_MISSING,
          "action_class",
          "the author has no active Capability for "
              + JsonException.quoteExcerpt(action.actionClass())
              + " in this scope");
    }
    Rejection rejection =
        switch (EffectApplier.getCapabilityMode(capability)) {
          case DENY ->
              context.createRejection(
                  ReasonCode.CAPABILITY_DENIED,
                  "action_class",
                  capability + " denies " + JsonException.quoteExcerpt(action.actionClass()));
          case ASK -> checkActionApproval(context, action);
          case AUTO -> null;
        };
    return rejection != null ? rejection : checkAuthorityRef(context, capability);
  }

  /** Tries an exact approval, then a class approval for this actor, then one for any actor. */
  private static @Nullable Rejection checkActionApproval(ValidationContext context, Action action) {
    RecordTables rows = context.rows();
    long time = context.record().time();
    RecordRow exactApproval =
        findExactApproval(context, action.computeApprovalSubject(context.getAuthorId()));
    if (exactApproval != null
        && rows.isInterned(
            exactApproval.getIntField(RecordRow.KindField.APPROVAL_SCOPE), action.scope())
        && !exactApproval.hasExpiredAt(time)) {
      return checkAuthorityRef(context, exactApproval);
    }
    RecordRow classApproval =
        rows.findActive(
            rows.computeClassApprovalKey(
                action.actionClass(), action.scope(), context.getAuthorId()));
    if (classApproval == null || !classApproval.isSound()) {
      classApproval =
          rows.findActive(rows.computeClassApprovalKey(action.actionClass(), action.scope(), null));
    }
    if (classApproval == null || !classApproval.isSound()) {
      return context.createRejection(
          ReasonCode.APPROVAL_MISSING,
          "action_class",
          "the Capability requires an Approval, and no active, unused Approval matches");
    }
    return classApproval.hasExpiredAt(time)
        ? context.createRejection(
            ReasonCode.APPROVAL_EXPIRED, "time", classApproval + " has expired")
        : checkAuthorityRef(context, classApproval);
  }

  /** Returns the unused, sound approval of {@code subject} for the record's author, or null. */
  static @Nullable RecordRow findExactApproval(ValidationContext context, Digest subject) {
    RecordRow approval = context.rows().findActive(context.rows().computeExactApprovalKey(subject));
    return approval != null
            && approval.isSound()
            && context
                .rows()
                .isInterned(
                    approval.getIntField(RecordRow.KindField.APPROVAL_ACTOR), context.getAuthorId())
        ? approval
        : null;
  }

  private static @Nullable Rejection checkAuthorityRef(
      ValidationContext context, RecordRow authority) {
    return context.record().hasRef(Ref.require(authority.getId()))
        ? null
        : context.createRejection(
            ReasonCode.AUTHORITY_REF_MISSING,
            "refs",
            "missing a Require reference to the authorizing " + authority);
  }

  static @Nullable Rejection checkApproval(ValidationContext context, Approval approval) {
    if ((approval.subject() == null) == (approval.actionClass() == null)) {
      return context.createRejection(
          ReasonCode.INVALID_PAYLOAD,
          "target_action",
          "exactly one of target_action and action_class must be set");
    }
    return approval.subject() != null && approval.actor() == null
        ? context.createRejection(
            ReasonCode.INVALID_PAYLOAD, "actor_id", "an approval of one action must name its actor")
        : null;
  }

  static @Nullable Rejection checkRetraction(ValidationContext context, Retraction retraction) {
    Rejection rejection =
        context.checkSingleRef(
            Ref.Type.CAUSE, retraction.target(), ReasonCode.INVALID_PAYLOAD, "target_id");
    if (rejection != null) {
      return rejection;
    }
    RecordRow target = context.rows().getResolved(retraction.target());
    if (!target.isAccepted() || target.getKind() == Kind.RETRACTION) {
      return context.createRejection(
          ReasonCode.INVALID_PAYLOAD,
          "target_id",
          target + " cannot be retracted: it is a verdict, a retraction or a rejected record");
    }
    return context.rows().isInterned(target.getInternedAuthor(), context.getAuthorId())
            || context.rules().getAdmins().contains(context.getAuthorId())
        ? null
        : context.createRejection(
            ReasonCode.AUTHOR_ROLE_INVALID,
            "author.id",
            "only its own author or an administrator may retract " + target);
  }
}
