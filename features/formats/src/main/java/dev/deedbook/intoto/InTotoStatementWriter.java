package dev.deedbook.intoto;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.decision.AttemptHistory;
import dev.deedbook.decision.Decisions;
import dev.deedbook.entry.Timestamps;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.payload.Candidate;
import dev.deedbook.payload.Evaluation;
import dev.deedbook.payload.Grade;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.projection.HistoryProjection;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes an in-toto bundle: a line for each accepted candidate, with its signed Statement. */
public final class InTotoStatementWriter {
  private static final String PAYLOAD_TYPE = "application/vnd.in-toto+json";
  private static final String PREDICATE_TYPE = "urn:deedbook:predicate:candidate:v1";

  private final HistoryProjection projection;
  private final List<RecordRow> candidates;
  private final JsonObject historyAttributes;
  private final Decisions decisions;
  private final AttemptHistory attemptHistory;

  /** Throws if there is no candidate, since an empty bundle would look like a finished export. */
  public InTotoStatementWriter(HistoryProjection projection) throws LedgerException {
    this.projection = projection;
    candidates = projection.getHistory().listAccepted(Kind.CANDIDATE);
    historyAttributes = projection.getHistoryAttributes();
    decisions = new Decisions(projection.getHistory(), projection.getRecords(), null);
    attemptHistory = new AttemptHistory(decisions);
    if (candidates.isEmpty()) {
      throw LedgerException.createRefused(
          "there is no candidate for an in-toto Statement to be about. `deedbook candidate add` records one");
    }
  }

  public int getCandidateCount() {
    return candidates.size();
  }

  public void write(SigningKey key, Instant now, OutputStream out) throws IOException {
    for (RecordRow candidate : candidates) {
      out.write(
          new JsonWriter()
              .writeValue(createEnvelope(createStatement(candidate, now).toCanonicalBytes(), key))
              .writeAscii('\n')
              .toBytes());
    }
    out.flush();
  }

  private static Json createEnvelope(byte[] payload, SigningKey key) {
    // DSSE signs the type along with the payload, each after its length in bytes.
    String preamble =
        "DSSEv1 " + PAYLOAD_TYPE.length() + " " + PAYLOAD_TYPE + " " + payload.length + " ";
    byte[] signature = key.sign(new JsonWriter().writeAscii(preamble).writeRaw(payload).toBytes());
    Base64.Encoder base64 = Base64.getEncoder();
    return Json.newObject()
        .put("payloadType", PAYLOAD_TYPE)
        .put("payload", base64.encodeToString(payload))
        .put(
            "signatures",
            Json.arrayOf(
                Json.newObject()
                    .put("keyid", key.getPublicKey().hex())
                    .put("sig", base64.encodeToString(signature))
                    .build()))
        .build();
  }

  private Json createStatement(RecordRow row, Instant now) {
    KernelRecord record = projection.getRecords().read(row);
    var candidate = (Candidate) Payload.of(record);
    SourceTree source = candidate.source();
    List<RecordRow> dependents = row.getDependents().reversed().stream().distinct().toList();
    List<RecordRow> evaluations =
        dependents.stream()
            .filter(other -> other.getKind() == Kind.EVALUATION && other.getSubject().equals(row))
            .toList();
    Set<RecordRow> undisputed = attemptHistory.findUndisputed(row);
    List<RecordRow> selections =
        dependents.stream()
            .filter(other -> other.getKind() == Kind.SELECTION && other.winners().contains(row))
            .toList();
    return Json.newObject()
        .put("_type", "https://in-toto.io/Statement/v1")
        // gitTree covers both SHA-1 and SHA-256 repositories. The commit is unverified, so it is
        // not a subject digest: a match on any one digest would count.
        .put(
            "subject",
            Json.arrayOf(
                Json.newObject()
                    .put("name", row.getId().hex())
                    .put("digest", Json.newObject().put("gitTree", source.tree()))
                    .build()))
        .put("predicateType", PREDICATE_TYPE)
        .put(
            "predicate",
            Json.newObject()
                .put("issued_at", Timestamps.format(now))
                .put("history", historyAttributes)
                .put(
                    "candidate",
                    projection.getRecordAttributes(record, null).toBuilder()
                        .put("basis", candidate.basis())
                        .put("binding", source.binding())
                        .putIfPresent("manifest_hash", toHexOrNull(source.manifest()))
                        .putIfPresent("commit", source.commit())
                        .putIfPresent("parent", toHexOrNull(candidate.parent())))
                .put(
                    "evaluations",
                    Json.arrayOf(
                        evaluations,
                        other -> describeEvaluation(other, undisputed.contains(other))))
                .put(
                    "chosen_by",
                    Json.arrayOf(
                        selections,
                        selection ->
                            projection.getRecordAttributes(
                                projection.getRecords().read(selection), null))))
        .build();
  }

  private Json describeEvaluation(RecordRow row, boolean isUndisputed) {
    Decisions.EvaluationEntry judged = decisions.readEvaluation(row);
    KernelRecord record = projection.getRecords().read(row);
    Evaluation evaluation = judged.evaluation();
    JsonObject.Builder json =
        projection.getRecordAttributes(record, null).toBuilder()
            .put("criterion", evaluation.criterion());
    // Omit a retracted or tainted outcome, so that a policy that ignores the flags finds no pass.
    if (!row.isSound()) {
      json.put("outcome", row.isRetracted() ? "retracted" : "tainted");
    } else if (judged.isFavourable() && !isUndisputed) {
      json.put("outcome", "superseded");
    } else if (judged.dependsOnChangedTests()) {
      json.put("outcome", "tests_changed");
    } else if (evaluation.grade() instanceof Grade.Score score) {
      json.put("outcome", "scored").put("score", score.toBigDecimal().toPlainString());
    } else {
      json.put("outcome", evaluation.grade().toQueryString());
    }
    Evaluation.ExtendedDetails grounds = evaluation.details();
    if (grounds != null) {
      json.put("evaluator", grounds.decider().id())
          .put("basis", grounds.basis())
          .putIfPresent("procedure_hash", toHexOrNull(grounds.decider().procedureHash()))
          .putIfPresent("input_hash", toHexOrNull(grounds.decider().inputHash()))
          .put("requirements", Json.arrayOf(grounds.requirements(), id -> Json.of(id.hex())));
    }
    return json.build();
  }

  private static @Nullable String toHexOrNull(@Nullable Digest digest) {
    return digest == null ? null : digest.hex();
  }
}
