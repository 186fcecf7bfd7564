package dev.deedbook.kernel;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonException;
import dev.deedbook.payload.Artifact;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Ref;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The record under validation, with the state and helper checks that all kinds share. */
record ValidationContext(
    PrevalidatedRecord prevalidated, KernelRecord record, Rules rules, RecordTables rows) {
  Rejection createRejection(ReasonCode reason, String field, String rule) {
    return Rejection.of(record, reason, field, rule);
  }

  String getAuthorId() {
    return record.author().id();
  }

  boolean isInSameThread(RecordRow row) {
    return !row.hasFlag(RecordRow.Flag.FOREIGN_SPACE)
        && rows.isInterned(row.getInternedThread(), record.thread());
  }

  /** The open request or action with this id in the record's own thread, or null. */
  @Nullable RecordRow findOpenRow(Digest id, Kind kind) {
    RecordRow row = rows.findAccepted(id, kind);
    return row != null && row.isOpen() && isInSameThread(row) ? row : null;
  }

  Rejection createMissingRequestRejection(Digest request) {
    return createRejection(
        ReasonCode.REQUEST_MISSING,
        "request_id",
        request.toShortHex() + " is not an active Request in this thread");
  }

  /** Rejects unless the record's only reference of this type is to the target. */
  @Nullable Rejection checkSingleRef(
      Ref.Type type, Digest target, ReasonCode reason, String field) {
    List<Digest> targets = record.listTargets(type);
    return targets.size() == 1 && targets.getFirst().equals(target)
        ? null
        : createRejection(
            reason,
            "refs",
            "expected exactly one "
                + type.getJsonName()
                + " reference, to "
                + field
                + " "
                + target.toShortHex());
  }

  /**
   * Rejects unless the author is pinned and has signed. The signature itself is checked earlier.
   */
  @Nullable Rejection checkPinnedSignature(String description) {
    if (record.author().signature() == null) {
      return createRejection(
          ReasonCode.SIGNATURE_MISSING, "author.signature", description + " must be signed");
    }
    return rules.getPinnedKeys(getAuthorId()) != null
        ? null
        : createRejection(
            ReasonCode.SIGNATURE_INVALID,
            "author.id",
            description + " needs an author whose key is pinned in the rules");
  }

  @Nullable Rejection checkArtifacts(@Nullable List<Artifact> artifacts, String field) {
    if (artifacts == null) {
      return null;
    }
    for (Artifact artifact : artifacts) {
      if (!artifact.isWellFormed()) {
        return createRejection(
            ReasonCode.ARTIFACT_REF_INVALID,
            field,
            JsonException.quoteExcerpt(artifact.getIdentity())
                + " needs a lower-case scheme and a hex digest of that scheme's length");
      }
    }
    return isStrictlyAscending(artifacts)
        ? null
        : createRejection(
            ReasonCode.ARTIFACT_REF_INVALID, field, "artifacts must be sorted, without duplicates");
  }

  static <T extends Comparable<T>> boolean isStrictlyAscending(List<T> items) {
    for (int i = 1; i < items.size(); i++) {
      if (items.get(i - 1).compareTo(items.get(i)) >= 0) {
        return false;
      }
    }
    return true;
  }
}
