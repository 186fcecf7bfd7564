package dev.deedbook.trace;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.activity.DataClass;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Verifies the references between records: delegation links, members, and the data classes along
 * both. Throws {@link InvalidTraceRecordException} at the first fault.
 */
final class TraceLinkVerifier {
  private final TraceRecordSet files;
  private final Map<String, TrustRecord> byDigest = new HashMap<>();
  private int delegationCount;
  private int memberCount;
  private boolean unresolved;

  private TraceLinkVerifier(TraceRecordSet files) {
    this.files = files;
    files.records().forEach(record -> byDigest.put(record.computeDigest(), record));
  }

  static Verification verifyLinks(TraceRecordSet files, Verification verification) {
    var check = new TraceLinkVerifier(files);
    for (TrustRecord record : files.records()) {
      check.verifyDelegation(record);
      check.verifyMembers(record);
    }
    Verification result =
        check.delegationCount + check.memberCount == 0
            ? verification
            : verification.withChecked(
                "the "
                    + check.delegationCount
                    + " delegation links and "
                    + check.memberCount
                    + " member references, and the data classes along them");
    if (check.unresolved) {
      return result.withCaveat("the records that it names were not given; verify their directory");
    }
    if (!files.complete() || check.memberCount > 0) {
      return result;
    }
    // Other producers need not write an aggregate, but Deedbook always does, and last.
    String warning = "there is no aggregate, so records may have been omitted";
    return files.records().stream()
            .anyMatch(record -> record.getSubject().startsWith(TraceClaimBuilder.SUBJECT_PREFIX))
        ? result.withFinding(VerificationStatus.UNVOUCHED, warning)
        : result.withCaveat(warning);
  }

  private @Nullable TrustRecord resolveLink(
      TrustRecord from, @Nullable String digest, String description) {
    TrustRecord found = byDigest.get(digest);
    if (found == null && files.complete()) {
      throw new InvalidTraceRecordException(
          from.fileName() + ": " + description + " is not in the directory, or was changed");
    }
    unresolved |= found == null;
    return found;
  }

  private void verifyDelegation(TrustRecord child) {
    TrustRecord parent =
        child.getParentDigest() == null
            ? null
            : resolveLink(child, child.getParentDigest(), "the parent record");
    if (parent != null) {
      requireAtLeastAsStrict(child, parent, "its parent");
      delegationCount++;
    }
  }

  private void verifyMembers(TrustRecord aggregate) {
    var found = new ArrayList<TrustRecord>();
    for (Json reference : aggregate.findReferences(TrustRecord.MEMBER_RELATION)) {
      String subject = reference.get("id").asText();
      TrustRecord member =
          resolveLink(aggregate, reference.get("digest").asTextOrNull(), "the member " + subject);
      if (member == null) {
        return;
      }
      if (!member.getSubject().equals(subject)) {
        throw new InvalidTraceRecordException(
            aggregate.fileName()
                + " names the member "
                + subject
                + ", but that digest is of "
                + member.getSubject());
      }
      requireAtLeastAsStrict(aggregate, member, "its member");
      found.add(member);
    }
    memberCount += found.size();
    if (!found.isEmpty()
        && (aggregate.getSubject().startsWith(TraceClaimBuilder.SUBJECT_PREFIX)
            || aggregate.getSubject().startsWith(JournalTraceComparator.SUBJECT_PREFIX))) {
      verifyAggregate(aggregate, found);
    }
  }

  /**
   * TRACE does not specify how an aggregate is computed, so this applies only to Deedbook's and
   * Bernstein's records.
   */
  private void verifyAggregate(TrustRecord aggregate, List<TrustRecord> found) {
    TraceAggregator rollup = TraceAggregator.of(found);
    Set<String> named = found.stream().map(TrustRecord::fileName).collect(Collectors.toSet());
    for (TrustRecord record : files.records()) {
      if (record.getSubject().startsWith(aggregate.getSubject() + "/exec/")
          && !named.contains(record.fileName())) {
        throw new InvalidTraceRecordException(
            aggregate.fileName() + " omits " + record.fileName() + ", which is of the same run");
      }
    }
    if (!aggregate
            .json()
            .get("policy")
            .get("bundle_hash")
            .asText()
            .equals(rollup.computeBundleHash())
        || !aggregate
            .json()
            .get("tool_transcript")
            .equals(requireNonNullElse(rollup.computeTranscript(), Json.NULL))) {
      throw new InvalidTraceRecordException(
          aggregate.fileName() + ": policy or tool_transcript does not match the member records");
    }
    if (aggregate.getSubject().startsWith(TraceClaimBuilder.SUBJECT_PREFIX)
        && !(aggregate.json().get("policy").equals(rollup.computePolicy())
            && aggregate.json().get("model").equals(rollup.findCommonModel()))) {
      throw new InvalidTraceRecordException(
          aggregate.fileName() + ": enforcement_mode or model does not match the member records");
    }
  }

  private static void requireAtLeastAsStrict(
      TrustRecord record, TrustRecord other, String relation) {
    if (record.getDataClass().equals(other.getDataClass())) {
      return;
    }
    DataClass recordClass = DataClass.findByName(record.getDataClass());
    DataClass otherClass = DataClass.findByName(other.getDataClass());
    if (recordClass == null || otherClass == null || recordClass.isLessStrictThan(otherClass)) {
      throw new InvalidTraceRecordException(
          record.fileName()
              + ": the data class "
              + JsonException.quoteExcerpt(record.getDataClass())
              + (recordClass == null || otherClass == null
                  ? " cannot be ranked against "
                  : " is less strict than ")
              + JsonException.quoteExcerpt(other.getDataClass())
              + ", that of "
              + relation
              + " "
              + other.fileName());
    }
  }
}
