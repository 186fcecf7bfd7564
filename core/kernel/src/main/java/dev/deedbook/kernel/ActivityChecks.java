package dev.deedbook.kernel;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonException;
import dev.deedbook.payload.Refusal;
import dev.deedbook.payload.Request;
import dev.deedbook.payload.Response;
import dev.deedbook.payload.Result;
import dev.deedbook.payload.Summary;
import dev.deedbook.payload.Usage;
import dev.deedbook.record.Kind;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Validates requests, responses, results, refusals, usages and summaries. */
final class ActivityChecks {
  private ActivityChecks() {}

  static @Nullable Rejection checkRequest(ValidationContext context, Request request) {
    List<Digest> causes = context.record().listTargets(Ref.Type.CAUSE);
    for (Digest cause : causes) {
      RecordRow parent = context.rows().getResolved(cause);
      if (parent.getKind() != Kind.REQUEST || !context.isInSameThread(parent)) {
        return context.createRejection(
            ReasonCode.INVALID_PAYLOAD,
            "refs",
            "the Cause target " + parent + " is not a Request in this thread");
      }
      if (!parent.isAccepted()) {
        return context.createRejection(
            ReasonCode.REQUEST_MISSING, "refs", "the Cause target " + parent + " was rejected");
      }
    }
    Digest parent = request.parent();
    if (parent != null) {
      return context.checkSingleRef(
          Ref.Type.CAUSE, parent, ReasonCode.INVALID_PAYLOAD, "parent_request_id");
    }
    return causes.isEmpty()
        ? null
        : context.createRejection(
            ReasonCode.INVALID_PAYLOAD,
            "parent_request_id",
            "expected the Cause target " + causes.getFirst().toShortHex() + ", found null");
  }

  static @Nullable Rejection checkResponse(ValidationContext context, Response response) {
    RecordRow request = context.findOpenRow(response.request(), Kind.REQUEST);
    if (request == null) {
      return context.createMissingRequestRejection(response.request());
    }
    if (response.turn() != request.getNextTurn() || response.turn() == Response.TURN_MAX) {
      return context.createRejection(
          ReasonCode.INVALID_PAYLOAD,
          "turn_index",
          "expected the request's next turn "
              + request.getNextTurn()
              + ", found "
              + response.turn());
    }
    boolean hasPendingWork =
        request.getField(RecordRow.KindField.REQUEST_OPEN_ACTIONS) > 0
            || request.getField(RecordRow.KindField.REQUEST_PLAN) != RecordRow.NONE;
    return response.closesRequest() && hasPendingWork
        ? context.createRejection(
            ReasonCode.INVALID_PAYLOAD,
            "closes_request",
            "the request still has an open action or a running plan")
        : null;
  }

  static @Nullable Rejection checkResult(ValidationContext context, Result result) {
    Rejection rejection = context.checkArtifacts(result.artifacts(), "artifacts");
    if (rejection != null) {
      return rejection;
    }
    RecordRow action = context.findOpenRow(result.action(), Kind.ACTION);
    if (action == null) {
      return context.createRejection(
          ReasonCode.ACTION_CLOSED,
          "action_id",
          result.action().toShortHex() + " is not an open Action in this thread");
    }
    boolean isExternalReceipt = context.prevalidated().getSchema() == Schema.EXTERNAL_RECEIPT;
    if (action.hasFlag(RecordRow.Flag.EXTERNAL)) {
      rejection =
          isExternalReceipt
              ? context.checkPinnedSignature("an external receipt")
              : context.createRejection(
                  ReasonCode.EXTERNAL_RECEIPT_REQUIRED,
                  "schema",
                  "the result of an external action must be an external receipt");
    } else if (isExternalReceipt) {
      rejection =
          context.createRejection(
              ReasonCode.INVALID_PAYLOAD,
              "schema",
              "the result of an internal action must not be an external receipt");
    }
    return rejection != null
        ? rejection
        : context.checkSingleRef(
            Ref.Type.CAUSE, result.action(), ReasonCode.INVALID_PAYLOAD, "action_id");
  }

  static @Nullable Rejection checkRefusal(ValidationContext context, Refusal refusal) {
    RecordRow target = context.rows().findRow(refusal.target());
    if (target == null) {
      return context.createRejection(
          ReasonCode.REQUEST_MISSING,
          "target_id",
          refusal.target().toShortHex() + " is not an earlier record");
    }
    Rejection rejection =
        switch (refusal.targetKind()) {
          case ACTION -> checkRefusalTarget(context, target, Kind.ACTION, ReasonCode.ACTION_CLOSED);
          case REQUEST ->
              checkRefusalTarget(context, target, Kind.REQUEST, ReasonCode.REQUEST_MISSING);
          case VERIFIED_EFFECT ->
              target.isAccepted(Kind.RESULT)
                      && target.getSchema() == Schema.EFFECT_CONFIRMATION
                      && context.isInSameThread(target)
                  ? null
                  : context.createRejection(
                      ReasonCode.INVALID_PAYLOAD,
                      "target_id",
                      target + " is not an accepted effect confirmation in this thread");
        };
    return rejection != null
        ? rejection
        : context.checkSingleRef(
            Ref.Type.CAUSE, refusal.target(), ReasonCode.INVALID_PAYLOAD, "target_id");
  }

  private static @Nullable Rejection checkRefusalTarget(
      ValidationContext context, RecordRow target, Kind kind, ReasonCode reasonIfClosed) {
    if (target.getKind() != kind) {
      return context.createRejection(
          ReasonCode.INVALID_PAYLOAD,
          "target_kind",
          "expected a target of kind " + kind.getJsonName() + ", found " + target);
    }
    return target.isOpen() && context.isInSameThread(target)
        ? null
        : context.createRejection(
            reasonIfClosed, "target_id", target + " is not open in this thread");
  }

  static @Nullable Rejection checkUsage(ValidationContext context, Usage usage) {
    if (!usage.actor().equals(context.getAuthorId())) {
      return context.createRejection(
          ReasonCode.INVALID_PAYLOAD,
          "actor",
          "expected the record's author "
              + JsonException.quoteExcerpt(context.getAuthorId())
              + ", found "
              + JsonException.quoteExcerpt(usage.actor()));
    }
    RecordRow consumer = context.rows().findRow(usage.consumer());
    if (consumer == null
        || !(consumer.isAccepted(Kind.RESULT) || consumer.isAccepted(Kind.REFUSAL))
        || !context.isInSameThread(consumer)) {
      return context.createRejection(
          ReasonCode.INVALID_PAYLOAD,
          "consuming_record",
          usage.consumer().toShortHex() + " is not an accepted Result or Refusal in this thread");
    }
    return context.checkSingleRef(
        Ref.Type.USE, usage.used(), ReasonCode.INVALID_PAYLOAD, "used_record");
  }

  static @Nullable Rejection checkSummary(ValidationContext context, Summary summary) {
    if (!context.rules().allowsSummaryType(summary.type())) {
      return context.createRejection(
          ReasonCode.INVALID_PAYLOAD,
          "summary_type",
          "the rules do not allow " + summary.type().getJsonName());
    }
    return context.record().listTargets(Ref.Type.USE).isEmpty()
        ? context.createRejection(
            ReasonCode.INVALID_PAYLOAD, "refs", "a summary must Use at least one record")
        : null;
  }
}
