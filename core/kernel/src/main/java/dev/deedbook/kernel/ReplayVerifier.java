package dev.deedbook.kernel;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.SpecVersion;
import dev.deedbook.record.Verdict;
import java.security.MessageDigest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Verifies a stream of records and verdicts. Not thread-safe. */
public final class ReplayVerifier {
  private final History history;
  private final MessageDigest idHasher = Digest.newSha256();
  private final long trustedRecordCount;
  private long recordCount;
  private long lastTime;
  private @Nullable PrevalidatedRecord pendingSubject;
  private @Nullable Rejection fault;

  /**
   * An invalid id or time takes precedence over an invalid verdict, and sets the checked count to
   * 0.
   */
  private boolean isSequenceBroken;

  public ReplayVerifier(Rules rules, SpecVersion spec) {
    this(rules, spec, 0);
  }

  ReplayVerifier(Rules rules, SpecVersion spec, long trustedRecordCount) {
    history = new History(rules, spec);
    this.trustedRecordCount = trustedRecordCount;
  }

  /** Replays a whole list. */
  public static Result verifyAll(List<KernelRecord> log, Rules rules, SpecVersion spec) {
    var replay = new ReplayVerifier(rules, spec);
    log.forEach(record -> replay.add(PrevalidatedRecord.of(record)));
    return replay.finish();
  }

  public void add(PrevalidatedRecord prevalidated) {
    KernelRecord record = prevalidated.getRecord();
    idHasher.update(record.id().toBytes());
    lastTime = record.time();
    recordCount++;
    if (!isSequenceBroken && (record.time() != recordCount || !prevalidated.hasValidId())) {
      isSequenceBroken = true;
      fault =
          prevalidated.hasValidId()
              ? History.createTimeRejection(record, recordCount)
              : RecordValidator.createIdRejection(record);
    }
    if (fault == null) {
      fault = pairWithVerdict(prevalidated);
    }
  }

  private @Nullable Rejection pairWithVerdict(PrevalidatedRecord prevalidated) {
    PrevalidatedRecord subject = pendingSubject;
    KernelRecord record = prevalidated.getRecord();
    if (record.kind() != Kind.VERDICT) {
      pendingSubject = prevalidated;
      return subject == null ? null : createMissingVerdictRejection(subject);
    }
    pendingSubject = null;
    Rejection malformed =
        VerdictChecks.checkVerdict(
            prevalidated,
            subject == null ? null : subject.getRecord(),
            history.getRules(),
            history.getTables());
    if (malformed != null || subject == null) {
      return malformed;
    }
    Verdict storedVerdict = requireNonNull(Verdict.decode(record.data()));
    if (recordCount > trustedRecordCount) {
      return history.replayRecord(subject, storedVerdict, record.id());
    }
    history.appendRecord(subject, storedVerdict, record.id());
    return null;
  }

  private static Rejection createMissingVerdictRejection(PrevalidatedRecord subject) {
    return Rejection.of(
        subject.getRecord(),
        ReasonCode.INVALID_PAYLOAD,
        "verdict",
        "no verdict follows the record");
  }

  History getHistory() {
    return history;
  }

  public Result finish() {
    if (fault == null && pendingSubject != null) {
      fault = createMissingVerdictRejection(pendingSubject);
    }
    long checkedCount =
        isSequenceBroken ? 0 : Math.max(0, 2L * history.size() - trustedRecordCount);
    return new Result(
        fault, recordCount, checkedCount, lastTime, Digest.fromBytes(idHasher.digest()), history);
  }

  /**
   * The result of a replay.
   *
   * @param fault why the history is invalid, or null
   * @param recordCount the number of records, including verdicts
   * @param history the records before the fault, or all records if there is none
   */
  public record Result(
      @Nullable Rejection fault,
      long recordCount,
      long checkedRecords,
      long lastTime,
      Digest headHash,
      History history) {
    /**
     * Returns the result for a history whose records were all validated when they were appended.
     */
    public static Result of(History verified) {
      long count = 2L * verified.size();
      return new Result(null, count, count, count, verified.computeHeadHash(), verified);
    }

    public ReplayStatus getStatus() {
      return fault != null
          ? ReplayStatus.INVALID
          : history.getRetractedCount() > 0 ? ReplayStatus.TAINTED : ReplayStatus.CLEAN;
    }
  }
}
