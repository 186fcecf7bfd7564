package dev.deedbook.trace;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.activity.MalformedRunException;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.ledger.error.Fault;
import dev.deedbook.schedule.Scheduler;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Verifies TRACE records from any producer.
 *
 * @param trust decides which signers are trusted
 * @param ageMax the maximum age of a record, or null for no limit
 */
public record TraceRecordVerifier(Verifier trust, Instant now, @Nullable Duration ageMax) {
  /** How far a producer's clock may be ahead, as in TRACE's own verifier. */
  private static final Duration CLOCK_SKEW_MAX = Duration.ofMinutes(5);

  /** Compares records with the history that they were exported from. */
  public interface HistoryComparator {
    /**
     * Returns the given verification with the findings of the comparison added.
     *
     * @throws InvalidTraceRecordException if a record contradicts the history
     */
    Verification compareRecords(TraceRecordSet files, Verification verification) throws IOException;
  }

  /**
   * Verifies the record or directory at {@code path}, and compares it with {@code history} unless
   * that is null.
   */
  public Verification verify(Path path, @Nullable HistoryComparator history) throws IOException {
    try {
      TraceRecordSet files = TraceRecordSet.read(path);
      List<TrustRecord> records = files.records();
      if (records.isEmpty()) {
        throw new InvalidTraceRecordException("the directory contains no TRACE record");
      }
      Verification result =
          Verification.createUnsigned(
                  records.size() == 1
                      ? "TRACE record"
                      : "set of " + records.size() + " TRACE records")
              .withChecked("the shape, by TRACE 0.2");
      result =
          verifyAge(
              records, TraceLinkVerifier.verifyLinks(files, verifySignatures(records, result)));
      result =
          history != null
              ? history.compareRecords(files, result)
              : result.withUnchecked(
                  "the tool transcript and any reproducibility claim: give the ledger or the journal with --against");
      return addAssuranceFindings(records, result);
    } catch (InvalidTraceRecordException | MalformedRunException | JsonException e) {
      return Verification.createInvalid("TRACE record", Fault.of(String.valueOf(e.getMessage())));
    }
  }

  private Verification verifySignatures(List<TrustRecord> records, Verification verification) {
    var signers = new TreeSet<PublicKey>();
    TrustRecord unverifiable = null;
    for (TrustRecord record : records) {
      try {
        PublicKey key = record.isSigned() ? record.getPublicKey() : null;
        if (key == null) {
          unverifiable = requireNonNullElse(unverifiable, record);
        } else if (record.isSignedBy(key)) {
          signers.add(key);
        } else {
          throw new InvalidTraceRecordException(
              "the signature is wrong, so the record was changed after it was signed");
        }
      } catch (InvalidTraceRecordException | JsonException e) {
        throw new InvalidTraceRecordException(record.fileName() + ": " + e.getMessage(), e);
      }
    }
    Verification result =
        unverifiable == null
            ? verification
            : verification.withFinding(
                VerificationStatus.UNVOUCHED,
                unverifiable.fileName()
                    + (unverifiable.isSigned()
                        ? " is signed with a key other than Ed25519, which cannot be checked"
                        : " is not signed"));
    for (PublicKey signer : signers) {
      result =
          trust.addSignatureResult(
              result, records.size() == 1 ? "the signature" : "the signatures", signer);
    }
    return result;
  }

  private Verification verifyAge(List<TrustRecord> records, Verification verification) {
    for (TrustRecord record : records) {
      if (record.getIssuedAt().isAfter(now.plus(CLOCK_SKEW_MAX))) {
        throw new InvalidTraceRecordException(
            record.fileName()
                + ": iat is "
                + record.getIssuedAt()
                + ", more than "
                + CLOCK_SKEW_MAX.toSeconds()
                + " s in the future");
      }
    }
    Instant oldest =
        records.stream().map(TrustRecord::getIssuedAt).min(Instant::compareTo).orElseThrow();
    Duration age = Duration.between(oldest, now);
    String issued = "issued " + formatAge(age) + " ago, at " + oldest + " by the signer's clock";
    if (ageMax == null) {
      return verification.withUnchecked("age: " + issued + ". --max-age enforces one");
    }
    return age.compareTo(ageMax) > 0
        ? verification.withFinding(
            VerificationStatus.UNMET, "the record is older than --max-age allows: " + issued)
        : verification.withChecked("the age: " + issued);
  }

  private static String formatAge(Duration age) {
    return age.toDays() > 1
        ? age.toDays() + " days"
        : age.toHours() > 1
            ? age.toHours() + " hours"
            : age.toMinutes() > 1
                ? age.toMinutes() + " minutes"
                : Math.max(0, age.toSeconds()) + " s";
  }

  private static Verification addAssuranceFindings(
      List<TrustRecord> records, Verification verification) {
    Verification result = verification;
    for (String status : List.of("warning", "contraindicated")) {
      if (anyRecordHasValue(records, record -> record.get("appraisal").get("status"), status)) {
        result =
            result.withFinding(
                VerificationStatus.TAINTED, "the signer's own appraisal is \"" + status + "\"");
      }
    }
    if (anyRecordHasValue(
        records,
        record -> record.get("appraisal").get("re_execution").get("outcome"),
        "diverged")) {
      result =
          result.withFinding(
              VerificationStatus.TAINTED, "the signer says that a re-execution diverged");
    }
    long unsuccessful =
        records.stream()
            .flatMap(record -> record.findReferences(TraceClaimBuilder.OUTCOME_RELATION).stream())
            .filter(outcome ->
                !outcome
                    .get("id")
                    .asText()
                    .equals(Scheduler.AttemptOutcome.SUCCEEDED.getJsonName()))
            .count();
    if (unsuccessful > 0) {
      result = result.withCaveat(unsuccessful + " of its tasks did not succeed");
    }
    boolean softwareOnly =
        records.stream()
            .allMatch(record ->
                record
                    .json()
                    .get("runtime")
                    .get("platform")
                    .asText()
                    .equals(TraceSchema.SOFTWARE_ONLY));
    return result
        .withUnchecked(
            softwareOnly
                ? "execution: this is Level 0, software-only. Nothing attested the execution"
                : "execution: the claim of hardware attestation is not appraised, so this is Level 0")
        .withUnchecked("side effects and the model's answers: no record proves them");
  }

  private static boolean anyRecordHasValue(
      List<TrustRecord> records, UnaryOperator<Json> member, String value) {
    return records.stream().anyMatch(record -> member.apply(record.json()).equals(Json.of(value)));
  }
}
