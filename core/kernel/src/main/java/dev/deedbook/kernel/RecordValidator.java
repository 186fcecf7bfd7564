package dev.deedbook.kernel;

import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.JsonException;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Approval;
import dev.deedbook.payload.Candidate;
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
import dev.deedbook.payload.Summary;
import dev.deedbook.payload.Usage;
import dev.deedbook.record.Author;
import dev.deedbook.record.Evidence;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Role;
import dev.deedbook.record.Schema;
import dev.deedbook.record.SpecVersion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the checks that apply to every record, and then those of its kind. */
final class RecordValidator {
  private RecordValidator() {}

  static @Nullable Rejection validateRecord(ValidationContext context, SpecVersion spec) {
    Rejection rejection = checkEnvelope(context, spec);
    rejection = rejection != null ? rejection : checkAuthor(context);
    rejection = rejection != null ? rejection : checkRefs(context);
    rejection = rejection != null ? rejection : ReplacementChecks.checkReplacement(context);
    rejection = rejection != null ? rejection : checkEvidence(context);
    return rejection != null ? rejection : checkPayload(context);
  }

  private static @Nullable Rejection checkEnvelope(ValidationContext context, SpecVersion spec) {
    KernelRecord record = context.record();
    if (!context.prevalidated().hasValidId()) {
      return createIdRejection(record);
    }
    if (!ValidationContext.isStrictlyAscending(record.refs())) {
      return context.createRejection(
          ReasonCode.INVALID_PAYLOAD,
          "refs",
          "references must be sorted by type and target, without duplicates");
    }
    if (!record.space().equals(context.rules().getSpace())) {
      return context.createRejection(
          ReasonCode.INVALID_PAYLOAD,
          "space",
          "expected the rules' space "
              + context.rules().getSpace().toShortHex()
              + ", found "
              + record.space().toShortHex());
    }
    Schema schema = context.prevalidated().getSchema();
    Kind kind = context.rules().getKindForSchema(record.schema());
    if (schema == null || kind == null || !schema.existsIn(spec)) {
      return context.createRejection(
          ReasonCode.UNKNOWN_SCHEMA,
          "schema",
          "the rules and specification "
              + spec.getJsonName()
              + " do not allow the schema "
              + (schema == null ? record.schema().toShortHex() : schema.getJsonName()));
    }
    return kind == record.kind()
        ? null
        : context.createRejection(
            ReasonCode.KIND_SCHEMA_MISMATCH,
            "kind",
            "expected "
                + kind.getJsonName()
                + " for the schema "
                + schema.getJsonName()
                + ", found "
                + record.kind().getJsonName());
  }

  static Rejection createIdRejection(KernelRecord record) {
    return Rejection.of(
        record,
        ReasonCode.INVALID_PAYLOAD,
        "id",
        "the id is not the hash of the record, so the record was changed");
  }

  private static @Nullable Rejection checkAuthor(ValidationContext context) {
    KernelRecord record = context.record();
    Author author = record.author();
    if (!record.kind().allowsRole(author.role())) {
      return context.createRejection(
          ReasonCode.AUTHOR_ROLE_INVALID,
          "author.type",
          "an author in the role "
              + author.role().getJsonName()
              + " may not write this kind of record");
    }
    Role registeredRole = context.rules().getRoles().get(author.id());
    if (registeredRole != author.role()) {
      return context.createRejection(
          ReasonCode.AUTHOR_ROLE_INVALID,
          "author.id",
          JsonException.quoteExcerpt(author.id())
              + (registeredRole == null
                  ? " is not an actor in the rules"
                  : " has the role " + registeredRole.getJsonName() + " in the rules"));
    }
    List<PublicKey> pinnedKeys = context.rules().getPinnedKeys(author.id());
    if (author.signature() == null) {
      return pinnedKeys == null && !context.rules().requiresSignature(record.kind())
          ? null
          : context.createRejection(
              ReasonCode.SIGNATURE_MISSING,
              "author.signature",
              "the rules require a signature "
                  + (pinnedKeys == null ? "on this kind of record" : "from this actor"));
    }
    PublicKey signer = context.prevalidated().getSigner();
    if (signer == null) {
      return context.createRejection(
          ReasonCode.SIGNATURE_INVALID,
          "author.signature",
          "the signature does not verify under the key in key_id");
    }
    return pinnedKeys == null || pinnedKeys.contains(signer)
        ? null
        : context.createRejection(
            ReasonCode.SIGNATURE_INVALID,
            "author.signature",
            "the signing key is not pinned for " + JsonException.quoteExcerpt(author.id()));
  }

  private static @Nullable Rejection checkRefs(ValidationContext context) {
    for (Ref ref : context.record().refs()) {
      RecordRow target = context.rows().findRow(ref.target());
      if (target == null) {
        return context.createRejection(
            ReasonCode.REF_UNRESOLVED,
            "refs",
            ref.target().toShortHex() + " is not an earlier record");
      }
      if (target.hasFlag(RecordRow.Flag.FOREIGN_SPACE)) {
        return context.createRejection(
            ReasonCode.REF_CROSS_SPACE, "refs", target + " belongs to another space");
      }
      if (ref.type() == Ref.Type.REQUIRE && !target.isSound()) {
        return context.createRejection(
            ReasonCode.REF_UNRESOLVED,
            "refs",
            "the record Requires "
                + target
                + ", which is "
                + (!target.isAccepted()
                    ? "not accepted"
                    : target.isRetracted() ? "retracted" : "tainted"));
      }
    }
    return null;
  }

  /**
   * Returns the weakest of the schema's base evidence and the evidence of all Use and Require
   * targets.
   */
  static Evidence deriveEvidence(@Nullable Schema schema, List<Ref> refs, RecordTables rows) {
    Evidence weakest = schema == null ? Evidence.ASSUMED : schema.getBaseEvidence();
    for (Ref ref : refs) {
      RecordRow target = ref.type().isDependency() ? rows.findRow(ref.target()) : null;
      if (target != null) {
        Evidence evidence = target.isSound() ? target.getEvidence() : Evidence.ASSUMED;
        weakest = evidence.isWeakerThan(weakest) ? evidence : weakest;
      }
    }
    return weakest;
  }

  private static @Nullable Rejection checkEvidence(ValidationContext context) {
    KernelRecord record = context.record();
    Evidence derived =
        deriveEvidence(context.prevalidated().getSchema(), record.refs(), context.rows());
    if (record.evidence() != derived) {
      return context.createRejection(
          ReasonCode.INVALID_PAYLOAD,
          "evidence",
          "expected "
              + derived.getJsonName()
              + " from the schema and references, found "
              + record.evidence().getJsonName());
    }
    Evidence threshold = context.rules().getThreshold(record.kind());
    if (threshold == null || !derived.isWeakerThan(threshold)) {
      return null;
    }
    return context.createRejection(
        ReasonCode.EVIDENCE_BELOW_THRESHOLD,
        "evidence",
        "the rules require at least "
            + threshold.getJsonName()
            + ", found "
            + derived.getJsonName()
            + (derived == Evidence.ASSUMED
                ? ", since the record depends on a rejected, retracted or tainted record"
                : ""));
  }

  private static @Nullable Rejection checkPayload(ValidationContext context) {
    Payload payload = context.prevalidated().getPayload();
    Kind kind = context.record().kind();
    if (payload == null) {
      return context.createRejection(
          ReasonCode.INVALID_PAYLOAD, "data", context.prevalidated().getPayloadProblem());
    }
    if (payload.getSchema().getKind() != kind) {
      return context.createRejection(
          ReasonCode.INVALID_PAYLOAD,
          "data",
          "expected a payload of kind "
              + kind.getJsonName()
              + ", found "
              + payload.getSchema().getKind().getJsonName());
    }
    // A switch over the sealed type is linked through invokedynamic, which increases start-up time.
    return switch (kind) {
      case REQUEST -> ActivityChecks.checkRequest(context, (Request) payload);
      case ACTION -> AuthorityChecks.checkAction(context, (Action) payload);
      case RESPONSE -> ActivityChecks.checkResponse(context, (Response) payload);
      case RESULT -> ActivityChecks.checkResult(context, (Result) payload);
      case SUMMARY -> ActivityChecks.checkSummary(context, (Summary) payload);
      case APPROVAL -> AuthorityChecks.checkApproval(context, (Approval) payload);
      case USAGE -> ActivityChecks.checkUsage(context, (Usage) payload);
      case REFUSAL -> ActivityChecks.checkRefusal(context, (Refusal) payload);
      case PLAN -> PlanChecks.checkPlan(context, (Plan) payload);
      case RETRACTION -> AuthorityChecks.checkRetraction(context, (Retraction) payload);
      case CANDIDATE -> DecisionChecks.checkCandidate(context, (Candidate) payload);
      case EVALUATION -> DecisionChecks.checkEvaluation(context, (Evaluation) payload);
      case SELECTION -> SelectionChecks.checkSelection(context, (Selection) payload);
      case REQUIREMENT -> DecisionChecks.checkRequirement(context, (Requirement) payload);
      case CAPABILITY, VERDICT -> null;
    };
  }
}
