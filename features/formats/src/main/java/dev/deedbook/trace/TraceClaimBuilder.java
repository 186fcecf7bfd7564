package dev.deedbook.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.activity.Activity;
import dev.deedbook.activity.DataClass;
import dev.deedbook.activity.Hop;
import dev.deedbook.activity.RecordedRun;
import dev.deedbook.activity.RunRederiver;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.payload.Artifact;
import dev.deedbook.schedule.Scheduler;
import dev.deedbook.schedule.SchedulerVersion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * Derives the TRACE claims of one run or session from a ledger, for both signing and verification.
 */
final class TraceClaimBuilder {
  static final String SUBJECT_PREFIX = "spiffe://deedbook/run/";
  static final String HISTORY_RELATION = "sealed-history";
  static final String OUTCOME_RELATION = "task-outcome";
  private static final String LEDGER_RESOLVER = "deedbook:ledger";
  private static final String UNKNOWN = "unknown";

  private final Activity activity;
  private final String origin;
  private final Map<String, Json> reproducibility = new HashMap<>();

  /**
   * Requires that every run of {@code activity} was reproduced. {@code origin} identifies the
   * ledger.
   */
  TraceClaimBuilder(Activity activity, String origin) {
    this.activity = activity;
    this.origin = origin;
    activity
        .runs()
        .forEach(run -> reproducibility.put(run.getName(), buildReproducibilityClaim(run)));
  }

  static String formatSubject(String activity) {
    return SUBJECT_PREFIX + escapeName(activity, "");
  }

  String formatSubject(Hop hop) {
    return formatSubject(activity.id()) + "/exec/" + escapeName(hop.getName(), "/");
  }

  /**
   * Escapes {@code name} for a SPIFFE path, which allows only letters, digits, ".", "_" and "-".
   */
  static String escapeName(String name, String allowedCharacters) {
    var text = new StringBuilder();
    for (byte next : name.getBytes(UTF_8)) {
      boolean plain =
          next > 0
              && (Character.isLetterOrDigit(next)
                  || ("._-" + allowedCharacters).indexOf(next) >= 0);
      text.append(plain ? String.valueOf((char) next) : "_x" + HexFormat.of().toHexDigits(next));
    }
    return text.isEmpty() ? "_" : text.toString();
  }

  JsonObject.Builder buildHopClaims(Hop hop) {
    var references = new ArrayList<>(List.of(createHistoryReference()));
    Scheduler.AttemptOutcome outcome = hop.getOutcome();
    if (hop.getAttemptCount() > 0) {
      references.add(
          Json.newObject()
              .put("rel", OUTCOME_RELATION)
              .put("id", outcome == null ? "cut_off" : outcome.getJsonName())
              .put("resolver", LEDGER_RESOLVER)
              .build());
    }
    for (Artifact artifact : hop.getArtifacts()) {
      references.add(
          createReference(
              "produced-artifact",
              requireNonNullElse(artifact.name(), artifact.digest()),
              "deedbook:plan-folder",
              "sha256:" + artifact.digest()));
    }
    RecordedRun run = hop.getRun();
    DataClass dataClass = hop.getDataClass();
    return Json.newObject()
        .put("subject", formatSubject(hop))
        .put("model", buildModelClaim(hop))
        .put("policy", buildPolicyClaim(hop))
        .putIfPresent("data_class", dataClass == null ? null : dataClass.getJsonName())
        .put("tool_transcript", buildTranscriptClaim(hop))
        .put("origin", buildOriginClaim(hop.getItems()))
        .put("references", Json.arrayOf(references, reference -> reference))
        .putIfPresent("reproducibility", run == null ? null : reproducibility.get(run.getName()));
  }

  /** Returns the claims of the aggregate record, except its data class and references. */
  JsonObject.Builder buildAggregateClaims(TraceAggregator rollup) {
    return Json.newObject()
        .put("model", rollup.findCommonModel())
        .put("policy", rollup.computePolicy())
        .putIfPresent("tool_transcript", rollup.computeTranscript())
        .put("subject", formatSubject(activity.id()))
        .put("origin", buildOriginClaim(activity.items()))
        .putIfPresent("reproducibility", reproducibility.get(activity.id()));
  }

  /** Returns a reference to the activity's last entry, whose hash covers all earlier entries. */
  Json createHistoryReference() {
    return createReference(
        HISTORY_RELATION,
        origin + "#" + activity.getLastPosition().entryNumber(),
        LEDGER_RESOLVER,
        TrustRecord.formatDigest(activity.getLastPosition().hash()));
  }

  static Json createReference(String rel, String id, String resolver, String digest) {
    return Json.newObject()
        .put("rel", rel)
        .put("id", id)
        .put("resolver", resolver)
        .put("digest", digest)
        .build();
  }

  static Json createUnknownModel() {
    return Json.newObject().put("provider", UNKNOWN).put("model_id", UNKNOWN).build();
  }

  /** The observed model overrides the declared one. Only a plan specifies a provider. */
  private static Json buildModelClaim(Hop hop) {
    String declared = requireNonNullElse(hop.getDeclaredModel(), UNKNOWN);
    int slash = declared.indexOf('/');
    String id = requireNonNullElse(hop.getObservedModel(), declared.substring(slash + 1));
    return Json.newObject()
        .put(
            "provider",
            slash > 0 && id.equals(declared.substring(slash + 1))
                ? declared.substring(0, slash)
                : UNKNOWN)
        .put("model_id", id)
        .build();
  }

  private static JsonObject.Builder buildPolicyClaim(Hop hop) {
    List<Digest> bundles = hop.getPolicyHashes();
    boolean enforced =
        !bundles.isEmpty() && hop.getCalls().stream().allMatch(call -> call.governed());
    return Json.newObject()
        .put(
            "bundle_hash",
            bundles.size() == 1
                ? TrustRecord.formatDigest(bundles.getFirst())
                : TrustRecord.hashJson(
                    bundles.isEmpty()
                        ? JsonObject.EMPTY
                        : Json.arrayOf(
                            bundles, bundle -> Json.of(TrustRecord.formatDigest(bundle)))))
        .put("enforcement_mode", enforced ? "enforce" : "declared");
  }

  /**
   * The record ids commit to the salted arguments and outputs, so the hash can be recomputed
   * without them and reveals nothing about them.
   */
  private static JsonObject.Builder buildTranscriptClaim(Hop hop) {
    List<Hop.Call> calls = hop.getCalls();
    Json rows =
        Json.arrayOf(
            calls,
            call ->
                Json.newObject()
                    .put("tool", call.tool())
                    .put("call", call.id().hex())
                    .put("outcome", call.outcome())
                    .putIfPresent(
                        "ended_by",
                        call.outcomeRecordId() == null ? null : call.outcomeRecordId().hex())
                    .build());
    return Json.newObject().put("hash", TrustRecord.hashJson(rows)).put("call_count", calls.size());
  }

  private static JsonObject.Builder buildOriginClaim(List<Activity.Item> items) {
    boolean imported = items.stream().anyMatch(Activity.Item::imported);
    return Json.newObject()
        .put("kind", imported ? "log-import" : "third-party-control-plane")
        .put("producer", "deedbook");
  }

  private static Json buildReproducibilityClaim(RecordedRun run) {
    return Json.newObject()
        .put("function", SchedulerVersion.FUNCTION)
        .put("code_identity", TrustRecord.formatDigest(SchedulerVersion.IDENTITY))
        .put(
            "input_closure",
            Json.arrayOf(
                createInputReference(
                    run.getName() + "#graph", requireNonNull(run.getGraph()).toJson()),
                createInputReference(run.getName() + "#outcomes", run.getOutcomes())))
        .put("transcript_digest", "sha256:" + RunRederiver.rederive(run).digest())
        .build();
  }

  private static Json createInputReference(String id, Json value) {
    return Json.newObject()
        .put("id", id)
        .put("digest", TrustRecord.hashJson(value))
        .put("resolver", LEDGER_RESOLVER)
        .build();
  }
}
