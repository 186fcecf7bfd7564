package dev.deedbook.kernel;

import dev.deedbook.crypto.Digest;
import dev.deedbook.record.Evidence;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Role;
import dev.deedbook.record.Schema;
import dev.deedbook.record.Verdict;
import org.jspecify.annotations.Nullable;

/** Validates the format of a stored verdict record. */
final class VerdictChecks {
  private VerdictChecks() {}

  /** Checks a verdict record against the preceding record that has no verdict yet, if any. */
  static @Nullable Rejection checkVerdict(
      PrevalidatedRecord prevalidated,
      @Nullable KernelRecord pendingSubject,
      Rules rules,
      RecordTables rows) {
    KernelRecord verdict = prevalidated.getRecord();
    if (!prevalidated.hasValidId()) {
      return RecordValidator.createIdRejection(verdict);
    }
    if (prevalidated.getSchema() != Schema.VERDICT) {
      return Rejection.of(
          verdict,
          ReasonCode.KIND_SCHEMA_MISMATCH,
          "schema",
          "a verdict must have the schema " + Schema.VERDICT.getJsonName());
    }
    if (verdict.author().role() != Role.VERIFIER || verdict.author().signature() != null) {
      return createMalformedRejection(
          verdict, "author", "a verdict must be unsigned, with the role Verifier");
    }
    if (!verdict.space().equals(rules.getSpace())) {
      return createMalformedRejection(
          verdict,
          "space",
          "expected the rules' space "
              + rules.getSpace().toShortHex()
              + ", found "
              + verdict.space().toShortHex());
    }
    if (verdict.evidence() != Evidence.DETERMINISTIC) {
      return createMalformedRejection(
          verdict, "evidence", "expected Deterministic, found " + verdict.evidence().getJsonName());
    }
    if (Verdict.decode(verdict.data()) == null) {
      return createMalformedRejection(
          verdict, "data", "expected a result and a reason in canonical form");
    }
    if (verdict.refs().size() != 1 || verdict.refs().getFirst().type() != Ref.Type.CAUSE) {
      return createMalformedRejection(
          verdict, "refs", "a verdict must have one reference, a Cause to its subject");
    }
    Digest subject = verdict.refs().getFirst().target();
    if (pendingSubject == null || !pendingSubject.id().equals(subject)) {
      return Rejection.of(
          verdict,
          rows.findRow(subject) == null ? ReasonCode.REF_UNRESOLVED : ReasonCode.INVALID_PAYLOAD,
          "refs",
          "the subject " + subject.toShortHex() + " is not the preceding record without a verdict");
    }
    return pendingSubject.space().equals(verdict.space())
            && pendingSubject.thread().equals(verdict.thread())
        ? null
        : createMalformedRejection(
            verdict, "thread", "a verdict must have the space and thread of its subject");
  }

  private static Rejection createMalformedRejection(
      KernelRecord verdict, String field, String rule) {
    return Rejection.of(verdict, ReasonCode.INVALID_PAYLOAD, field, rule);
  }
}
