package dev.deedbook.kernel;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.SpecVersion;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;

/**
 * A verified prefix of a history under one set of rules. A later replay can resume after it without
 * validating it again. This is the specification's checkpoint, not a ledger's signed checkpoint.
 *
 * <p>A forged verdict in the prefix is not detected. There is therefore no public constructor: an
 * instance comes from a replay, or from {@link #assumeVerified}.
 */
public final class ReplayCheckpoint {
  private final JsonObject fields;
  private final Digest rulesHash;

  private ReplayCheckpoint(JsonObject fields, Digest rulesHash) {
    this.fields = fields;
    this.rulesHash = rulesHash;
  }

  /** The checkpoint at the end of a replay, unless that found a fault. */
  public static Optional<ReplayCheckpoint> createAfter(
      ReplayVerifier.Result replayed, RecordSource records) {
    History history = replayed.history();
    return replayed.fault() != null
        ? Optional.empty()
        : Optional.of(
            new ReplayCheckpoint(computeFields(history, records), history.getRules().getHash()));
  }

  /**
   * Restores the output of {@link #toJson}. {@code stored} must come from storage that no writer of
   * the history can modify.
   */
  public static ReplayCheckpoint assumeVerified(Json stored, Rules rules) {
    return new ReplayCheckpoint(stored.asObject(), rules.getHash());
  }

  private static JsonObject computeFields(History history, RecordSource records) {

    return Json.newObject()
        .put("log_length", 2L * history.size())
        .put("last_time", history.getNextTime() - 1)
        .put("last_record_id", history.getLastId().toJson())
        .put("state_hash", Digest.sha256(DerivedState.computeState(history, records)).toJson())
        .put("log_hash", history.computeHeadHash().toJson())
        .build();
  }

  public JsonObject toJson() {
    return fields;
  }

  /** Replays a history that must start with the records that this checkpoint covers. */
  public ReplayVerifier.Result resumeReplay(List<KernelRecord> log, Rules rules, SpecVersion spec) {
    long coveredCount = fields.get("log_length").asCount(Long.MAX_VALUE);
    var replay = new ReplayVerifier(rules, spec, coveredCount);
    if (!rules.getHash().equals(rulesHash)
        || coveredCount > log.size()
        || !hashStoredIds(log.subList(0, (int) coveredCount)).equals(fields.get("log_hash"))) {
      return createMismatchResult(
          log,
          replay.getHistory(),
          "the rules or the first " + coveredCount + " records do not match the checkpoint");
    }
    log.subList(0, (int) coveredCount).forEach(record -> replay.add(PrevalidatedRecord.of(record)));
    if (coveredCount % 2 != 0
        || (2L * replay.getHistory().size() == coveredCount
            && !computeFields(replay.getHistory(), RecordSource.of(log)).equals(fields))) {
      return createMismatchResult(
          log,
          replay.getHistory(),
          "the state after " + coveredCount + " records does not match the checkpoint");
    }
    log.subList((int) coveredCount, log.size())
        .forEach(record -> replay.add(PrevalidatedRecord.of(record)));
    return replay.finish();
  }

  private static Json hashStoredIds(List<KernelRecord> records) {
    MessageDigest hash = Digest.newSha256();
    records.forEach(record -> hash.update(record.id().toBytes()));
    return Json.ofBytes(hash.digest());
  }

  private static ReplayVerifier.Result createMismatchResult(
      List<KernelRecord> log, History history, String explanation) {
    return new ReplayVerifier.Result(
        new Rejection(ReasonCode.INVALID_CHECKPOINT, explanation),
        log.size(),
        0,
        log.isEmpty() ? 0 : log.getLast().time(),
        Digest.fromJson(hashStoredIds(log)),
        history);
  }
}
