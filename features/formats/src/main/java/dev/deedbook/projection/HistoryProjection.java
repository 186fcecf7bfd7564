package dev.deedbook.projection;

import static java.util.Objects.requireNonNull;

import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.RecordSource;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.metadata.CorrectedFacts;
import dev.deedbook.ledger.metadata.Corrections;
import dev.deedbook.query.QueryEngine;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Exposes an intact history as flat attributes (strings, integers and booleans), without captured
 * content.
 */
public final class HistoryProjection {
  private final VerifiedEvidence evidence;
  private final History history;
  private final QueryEngine queries;
  private final Corrections corrections;

  /** Receives a record, its verdict, and its entry if the history is a sealed ledger. */
  public interface Sink {
    void accept(KernelRecord record, KernelRecord verdict, @Nullable Entry entry)
        throws IOException;
  }

  public HistoryProjection(VerifiedEvidence evidence) throws LedgerException {
    evidence.requireIntact();
    this.evidence = evidence;
    history = evidence.getReplayResult().history();
    queries = new QueryEngine(history, evidence.getRecords());
    corrections = evidence.getCorrections();
  }

  public History getHistory() {
    return history;
  }

  public RecordSource getRecords() {
    return queries.records();
  }

  /** The checkpoint that was verified, or null if the history has none. */
  public @Nullable Checkpoint getCheckpoint() {
    Verification.Seal seal = evidence.verification().seal();
    return seal == null ? null : seal.checkpoint();
  }

  /** Reads every record again, in order. */
  public void forEach(Sink sink) throws IOException {
    if (getCheckpoint() == null) {
      evidence.forEachRecordWithVerdict(
          (record, verdict) -> sink.accept(record.getRecord(), verdict, null));
      return;
    }
    evidence.forEachEntry((entry, content) -> {
      if (entry.body() instanceof RecordBody recorded) {
        sink.accept(recorded.record(), recorded.createVerdictRecord(), entry);
      }
    });
  }

  /** Returns the attributes of the history: its identity, extent and verification result. */
  public JsonObject getHistoryAttributes() {
    JsonObject.Builder attributes =
        Json.newObject()
            .put("answer", evidence.verification().answer())
            .put("spec_version", history.getSpecVersion())
            .put("rules_hash", history.getRules().getHash().hex())
            .put("head_hash", history.computeHeadHash().hex());
    Checkpoint checkpoint = getCheckpoint();
    if (checkpoint != null) {
      attributes
          .put("origin", checkpoint.origin())
          .put("size", checkpoint.size())
          .put("root", checkpoint.root().hex());
    }
    return attributes.build();
  }

  public CorrectedFacts findCorrections(KernelRecord record) {
    return corrections.findFacts(record);
  }

  public RecordRow getRow(KernelRecord record) {
    return requireNonNull(history.findRow(record.id()));
  }

  /**
   * Returns the attributes of a record or verdict, including its status at the end of the history.
   */
  public JsonObject getRecordAttributes(KernelRecord record, @Nullable Entry entry) {
    CorrectedFacts corrected = corrections.findFacts(record);
    JsonObject.Builder attributes =
        Json.newObject()
            .put("id", record.id().hex())
            .put("kind", record.kind())
            .put("author_id", corrected.resolveAuthor(record))
            .put("author_type", record.author().role())
            .put("evidence", record.evidence())
            .put("thread", record.thread().hex())
            .put("time", record.time());
    RecordRow row = getRow(record);
    // A rejected record can claim the kind Verdict, so test the row's position instead.
    if (row.equals(history.getRow(row.getIndex()))) {
      attributes
          .put("accepted", row.isAccepted())
          .put("retracted", row.isRetracted())
          .put("tainted", row.isTainted());
    }
    if (row.isAccepted(Kind.CANDIDATE) || row.isAccepted(Kind.SELECTION)) {
      attributes.put("standing", queries.describeStanding(row));
    }
    if (corrected.isCorrected()) {
      attributes
          .put("corrected_by", corrected.corrections().getLast().getId().hex())
          .putIfPresent(
              "outcome", corrected.outcome() == null ? null : corrected.outcome().getJsonName())
          .putIfPresent(
              "recorded_author_id", corrected.author() == null ? null : record.author().id())
          .putIfPresent(
              "duplicate_of",
              corrected.duplicateOf() == null ? null : corrected.duplicateOf().hex());
    }
    if (entry != null) {
      attributes.put("entry", entry.n());
      RecordProvenance source = requireNonNull(entry.getRecordBody()).source();
      if (source != null) {
        attributes
            .put("via", source.via())
            .putIfPresent("session", corrected.resolveSource(source).session())
            .putIfPresent("hop", source.hop());
      }
    }
    return attributes.build();
  }
}
