package dev.deedbook.activity;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.capture.PolicyDecision;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.metadata.CorrectedFacts;
import dev.deedbook.ledger.metadata.Correction;
import dev.deedbook.ledger.metadata.Corrections;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.ledger.metadata.Labels;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Plan;
import dev.deedbook.payload.Refusal;
import dev.deedbook.payload.Result;
import dev.deedbook.payload.Summary;
import dev.deedbook.record.Kind;
import dev.deedbook.record.Ref;
import dev.deedbook.schedule.Scheduler;
import dev.deedbook.schedule.Scheduler.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Groups the entries of one run or session into hops. Throws {@link MalformedRunException} for a
 * record that the scheduler cannot have written.
 */
public final class ActivityReader {
  private static final String MAIN = "main";

  private final String id;
  private final Corrections corrections;

  /** The records of this activity that a correction has moved to another session. */
  private final Set<Digest> reassignedRecordIds = new HashSet<>();

  private final Map<String, RecordedRun> runs = new LinkedHashMap<>();
  private final Map<String, Hop> hops = new LinkedHashMap<>();
  private final List<Activity.Item> items = new ArrayList<>();
  private final Map<Digest, OpenAction> openActions = new HashMap<>();
  private final Map<String, Hop> credentialHolders = new HashMap<>();

  /** An action with no outcome yet, and the run or the hop that it belongs to. */
  private record OpenAction(
      Action action, String author, @Nullable RecordedRun run, @Nullable Hop hop) {}

  public ActivityReader(String id, Corrections corrections) {
    this.corrections = corrections;
    this.id = id;
  }

  /** Reads the activity {@code id} through the index, without content. */
  public static Activity read(Snapshot ledger, String id) throws IOException {
    var reader = new ActivityReader(id, ledger.getCorrections());
    for (long entryNumber : ledger.findEntries(Filter.ALL.withLabel(selectFacet(ledger, id), id))) {
      reader.add(ledger.readEntry(entryNumber), null);
    }
    return reader.finish();
  }

  /** Returns the index facet under which the entries of {@code id} are found. */
  public static Facet selectFacet(Snapshot ledger, String id) {
    return ledger.getLabelCounts(Facet.RUN, id).entryCount() > 0 ? Facet.RUN : Facet.SESSION;
  }

  /** Reads from verified evidence. */
  public static Activity read(VerifiedEvidence evidence, String id) throws IOException {
    return read(evidence, id, activityRecord -> {});
  }

  /** Reads from verified evidence, and passes each record to {@code sink}. */
  public static Activity read(VerifiedEvidence evidence, String id, ActivityRecord.Sink sink)
      throws IOException {
    var reader = new ActivityReader(id, evidence.getCorrections());
    evidence.forEachEntry((entry, content) -> {
      ActivityRecord activityRecord = reader.add(entry, content);
      if (activityRecord != null) {
        sink.accept(activityRecord);
      }
    });
    return reader.finish();
  }

  /** Adds the next ledger entry. Returns null if {@code entry} does not belong to this activity. */
  public @Nullable ActivityRecord add(Entry entry, @Nullable Content content) {
    RecordBody recorded = entry.getRecordBody();
    RecordProvenance recordedSource = recorded == null ? null : recorded.source();
    if (recorded == null || recordedSource == null || !recorded.verdict().isAccepted()) {
      return null;
    }
    CorrectedFacts corrected = corrections.findFacts(recorded.record());
    RecordProvenance source = corrected.resolveSource(recordedSource);
    if (!id.equals(source.getRunId()) && !id.equals(source.session())) {
      if (id.equals(recordedSource.session())) {
        reassignedRecordIds.add(recorded.record().id());
      }
      // An export references its last entry, which must include the corrections that it reflects.
      if (recorded.record().kind() == Kind.SUMMARY
          && recorded.record().listTargets(Ref.Type.USE).stream()
              .anyMatch(reassignedRecordIds::contains)) {
        items.add(
            new Activity.Item(
                new Activity.Position(entry.n(), entry.at(), entry.hash()),
                recorded.record().id(),
                true));
      }
      return null;
    }
    if (corrected.isDuplicate()) {
      return null;
    }
    Payload payload = requireNonNull(recorded.getAcceptedPayload());
    boolean fromScheduler =
        RunRecordFormat.isSchedulerRecord(recorded) && id.equals(source.getRunId());
    Hop hop;
    try {
      hop =
          fromScheduler
              ? addSchedulerRecord(entry, recorded, requireNonNull(source.hop()), payload)
              : addCapturedRecord(recorded, source, payload);
    } catch (JsonException e) {
      throw new MalformedRunException(e);
    }
    var activityRecord = new ActivityRecord(entry, payload, content, hop, corrected);
    var item =
        new Activity.Item(
            new Activity.Position(entry.n(), entry.at(), entry.hash()),
            recorded.record().id(),
            activityRecord.isImported());
    items.add(item);
    if (hop != null) {
      hop.items.add(item);
    }
    return activityRecord;
  }

  public Activity finish() {
    return new Activity(
        id, List.copyOf(runs.values()), List.copyOf(hops.values()), List.copyOf(items));
  }

  private RecordedRun getOrCreateRun(String name) {
    return runs.computeIfAbsent(name, RecordedRun::new);
  }

  /** Returns the task's hop, or null for a record about the run itself. */
  private @Nullable Hop addSchedulerRecord(
      Entry entry, RecordBody recorded, String hopPath, Payload payload) {
    Digest record = recorded.record().id();
    if (payload instanceof Plan plan) {
      getOrCreateRun(hopPath).addPlan(record, plan);
    } else if (payload instanceof Action action
        && action.actionClass().equals(RunRecordFormat.RUN)) {
      getOrCreateRun(hopPath).setApprovedParams(action.params());
      openActions.put(record, new OpenAction(action, "", getOrCreateRun(hopPath), null));
    } else if (payload instanceof Action action) {
      return addTaskStart(entry, record, hopPath, action);
    } else if (payload instanceof Result result) {
      OpenAction openAction = openActions.remove(result.action());
      if (openAction == null || openAction.run == null) {
        throw new MalformedRunException(
            "entry " + entry.n() + " is a result for no action that the scheduler started");
      }
      return addResult(entry, record, openAction, result);
    }
    return null;
  }

  private Hop addTaskStart(Entry entry, Digest record, String hopPath, Action action) {
    Step step = parseStep(Scheduler.StepType.START, action, null);
    if (!hopPath.endsWith("/" + step.task())) {
      throw new MalformedRunException(
          "entry "
              + entry.n()
              + " starts task "
              + JsonException.quoteExcerpt(step.task())
              + " in the unrelated hop "
              + JsonException.quoteExcerpt(hopPath));
    }
    RecordedRun run =
        getOrCreateRun(hopPath.substring(0, hopPath.length() - step.task().length() - 1));
    run.add(new RecordedRun.RecordedStep(step, record, entry.n()));
    Hop hop =
        hops.computeIfAbsent(
            hopPath.substring(id.length() + 1),
            name ->
                new Hop(
                    name, credentialHolders.get(run.getCredential()), run.getCredential(), run));
    hop.dataClass = JsonEnum.parse(DataClass.values(), action.params().get("data_class").asText());
    hop.declaredModel = action.params().get("model").asTextOrNull();
    hop.attemptCount = step.attempt();
    hop.outcome = null;
    credentialHolders.put(record.hex(), hop);
    openActions.put(record, new OpenAction(action, "", run, hop));
    return hop;
  }

  private @Nullable Hop addResult(
      Entry entry, Digest record, OpenAction openAction, Result result) {
    RecordedRun run = requireNonNull(openAction.run);
    if (openAction.hop == null) {
      run.setFinalResult(result);
      return null;
    }
    Scheduler.AttemptOutcome ending =
        JsonEnum.parse(
            Scheduler.AttemptOutcome.values(), Json.parse(result.output()).get("outcome").asText());
    if ((ending == Scheduler.AttemptOutcome.SUCCEEDED)
        != (result.status() == Result.Status.SUCCESS)) {
      throw new MalformedRunException(
          "outcome "
              + ending.getJsonName()
              + " in entry "
              + entry.n()
              + " contradicts its status "
              + result.status().getJsonName());
    }
    run.add(
        new RecordedRun.RecordedStep(
            parseStep(Scheduler.StepType.END, openAction.action, ending), record, entry.n()));
    openAction.hop.outcome = ending;
    openAction.hop.artifacts = requireNonNullElse(result.artifacts(), List.of());
    return openAction.hop;
  }

  private static Step parseStep(
      Scheduler.StepType move, Action start, Scheduler.@Nullable AttemptOutcome ending) {
    return new Step(
        move,
        start.params().get("task").asText(),
        (int) start.params().get("attempt").asCount(Integer.MAX_VALUE),
        ending);
  }

  private Hop addCapturedRecord(RecordBody recorded, RecordProvenance source, Payload payload) {
    Digest record = recorded.record().id();
    Hop hop = getOrCreateHop(source, record);
    hop.observedModel = source.model() != null ? source.model() : hop.observedModel;
    if (payload instanceof Action action) {
      String author = recorded.record().author().id();
      openActions.put(record, new OpenAction(action, author, null, hop));
      if (!author.equals(CaptureActors.POLICY)) {
        hop.calls.put(
            record,
            new Hop.Call(
                record,
                action.actionClass(),
                author.startsWith(CaptureActors.GOVERNED),
                Outcome.OPEN,
                null));
      }
    }
    OpenAction openAction =
        payload instanceof Result result
            ? openActions.remove(result.action())
            : payload instanceof Refusal refusal ? openActions.remove(refusal.target()) : null;
    if (openAction != null && openAction.hop != null) {
      if (payload instanceof Result policyResult
          && openAction.author.equals(CaptureActors.POLICY)) {
        Optional.ofNullable(PolicyDecision.read(openAction.action, policyResult).bundleHash())
            .ifPresent(openAction.hop.policies::add);
      }
      openAction.hop.calls.computeIfPresent(
          payload.getImpliedRefs().getFirst().target(),
          (key, call) ->
              new Hop.Call(key, call.tool(), call.governed(), Labels.getOutcome(payload), record));
    }
    if (payload instanceof Summary summary
        && Correction.read(recorded.record(), payload) instanceof Correction.OfOutcome corrected) {
      hop.calls.computeIfPresent(
          summary.subject(),
          (key, call) ->
              new Hop.Call(key, call.tool(), call.governed(), corrected.outcome(), record));
    }
    return hop;
  }

  private Hop getOrCreateHop(RecordProvenance source, Digest record) {
    String hopPath = id.equals(source.getRunId()) ? requireNonNull(source.hop()) : "";
    Hop agent =
        hops.computeIfAbsent(
            hopPath.length() > id.length() ? hopPath.substring(id.length() + 1) : MAIN,
            name -> new Hop(name, null, null, null));
    // Statements have an agent but no session, and belong to the task itself.
    return source.agent() == null || source.session() == null
        ? agent
        : hops.computeIfAbsent(
            agent.getName() + "/agent." + source.agent(),
            name -> new Hop(name, agent, record.hex(), agent.getRun()));
  }
}
