package dev.deedbook.run;

import static java.util.Objects.requireNonNull;

import dev.deedbook.activity.DataClass;
import dev.deedbook.activity.RunRecordFormat;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.json.Hex;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.HopCredentials;
import dev.deedbook.ledger.Transaction;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.payload.Action;
import dev.deedbook.record.Ref;
import dev.deedbook.redact.Redactor;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Registers a run in a ledger: a new run, a run delegated by the task that holds a credential, or
 * an unfinished run to resume.
 */
final class RunRegistrar {
  private static final int ID_BYTES = 6;

  private final Transaction ledger;
  private final RunPlan plan;
  private final Redactor redactor;
  private final Digest planHash;

  /**
   * A run whose plan is recorded.
   *
   * @param approvalParams the parameters that its approval must cover, or null if it is already
   *     approved
   */
  record Registration(
      RunRecordWriter records, DataClass dataClass, @Nullable JsonObject approvalParams) {}

  RunRegistrar(Transaction ledger, RunPlan plan, Redactor redactor) {
    this.ledger = ledger;
    this.plan = plan;
    this.redactor = redactor;
    planHash = ledger.getKeyOperations().computeKeyedHash(Digest.sha256(plan.toJson()));
  }

  Registration registerNew() throws IOException {
    var id = new byte[ID_BYTES];
    ThreadLocalRandom.current().nextBytes(id);
    return recordProposal(
        new RunRecordWriter("run-" + Hex.encode(id), redactor),
        plan.resolveDataClass(null),
        null,
        Json.newObject().put("levels", plan.depthMax()));
  }

  private Registration recordProposal(
      RunRecordWriter records,
      DataClass dataClass,
      @Nullable Digest parentRequest,
      JsonObject.Builder approvalParams)
      throws IOException {
    records.recordProposal(ledger, plan, parentRequest);
    return new Registration(
        records,
        dataClass,
        approvalParams
            .put("plan_mark", requireNonNull(computeSaltedPlanMark(records)))
            .put("data_class", dataClass)
            .build());
  }

  /** Finds the newest run of exactly this plan, which must be unfinished. */
  Registration findUnfinished() throws IOException {
    Filter runs =
        Filter.ALL
            .withLabel(Facet.ACTOR, RunRecordWriter.SCHEDULER_ACTOR)
            .withLabel(Facet.TOOL, RunRecordFormat.RUN)
            .withLabel(Facet.KIND, "action");
    for (long entryNumber : ledger.findEntries(runs).reversed()) {
      Entry entry = ledger.readEntry(entryNumber);
      Json params = RunRecordWriter.getAction(entry).params();
      var records = new RunRecordWriter(HopCredentials.getHopId(entry), redactor);
      if (params.get("delegated_by").isNull() && matchesPlan(params, records)) {
        if (ledger.findOutcomeEntry(entry) != null) {
          throw LedgerException.createRefused(
              "the last run of this plan, "
                  + records.name()
                  + ", has finished. Omit --resume to start another");
        }
        return new Registration(records, plan.resolveDataClass(null), null);
      }
    }
    throw LedgerException.createRefused(
        "this ledger has no run of this plan, with its current content and directory. Omit --resume to start one");
  }

  /**
   * Registers a run under the task that holds {@code credential}. When an interrupted attempt is
   * repeated, the runs that it had delegated are resumed.
   */
  Registration registerDelegated(String credential) throws IOException {
    Entry holder = HopCredentials.findStartEntry(ledger, credential);
    if (holder == null) {
      throw LedgerException.createRefused(
          HopCredentials.ENVIRONMENT_VARIABLE
              + " is not the credential of a running task in this ledger");
    }
    RecordBody start = requireNonNull(holder.getRecordBody());
    Action task = RunRecordWriter.getAction(holder);
    Json parentParams =
        readParams(
            requireNonNull(
                ledger.history().findRow(start.record().listTargets(Ref.Type.USE).getFirst())));
    long levels = Math.min(parentParams.get("levels").asLong() - 1, plan.depthMax());
    if (levels < 1) {
      throw LedgerException.createRefused(
          "this run would exceed the `max_depth` of an enclosing plan");
    }
    DataClass dataClass =
        plan.resolveDataClass(DataClass.findByName(task.params().get("data_class").asText()));
    Json credentialId = Json.of(start.record().id().hex());
    Json attempt = task.params().get("attempt");
    for (int count = 1; ; count++) {
      var records =
          new RunRecordWriter(
              HopCredentials.getHopId(holder) + (count == 1 ? "" : "." + count), redactor);
      RecordRow existingRun = records.findRecord(ledger, RunRecordFormat.RUN);
      if (existingRun == null) {
        return recordProposal(
            records,
            dataClass,
            task.request(),
            Json.newObject()
                .put("levels", levels)
                .put("delegated_by", credentialId)
                .put("attempt", attempt));
      }
      Json approvalParams = readParams(existingRun);
      String idempotencyKey = "resumed-by-" + start.record().id().hex();
      if (matchesPlan(approvalParams, records)
          && approvalParams.get("attempt").equals(attempt)
          && !approvalParams.get("delegated_by").equals(credentialId)
          && records.findRecord(ledger, idempotencyKey) == null) {
        records.recordResumption(ledger, idempotencyKey);
        return new Registration(records, dataClass, null);
      }
    }
  }

  /**
   * Returns null if the plan of {@code run} was erased, so that a guessed plan cannot be confirmed.
   */
  private @Nullable String computeSaltedPlanMark(RunRecordWriter run) throws IOException {
    Content text =
        ledger.readContent(ledger.readEntryOf(requireNonNull(run.findRecord(ledger, "request"))));
    return text == null ? null : Digest.sha256(planHash.hex() + text.deriveSecret().hex()).hex();
  }

  /** Accepts both a salted and an unsalted {@code plan_mark}. */
  private boolean matchesPlan(Json approvalParams, RunRecordWriter run) throws IOException {
    String mark = approvalParams.get("plan_mark").asText();
    return mark.equals(planHash.hex()) || mark.equals(computeSaltedPlanMark(run));
  }

  private Json readParams(RecordRow run) throws IOException {
    return RunRecordWriter.getAction(ledger.readEntryOf(run)).params();
  }
}
