package dev.deedbook.bundle;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.activity.Activity;
import dev.deedbook.activity.ActivityRecord;
import dev.deedbook.activity.RecordedRun;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.entry.Content;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.payload.Response;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Builds the members of a bundle other than its lists: manifest, provenance and limitations. */
final class BundleOutlineBuilder {
  private final ActivityRecord first;
  private ActivityRecord last;
  private @Nullable String agent;
  private boolean imported;
  private boolean contentMissing;

  BundleOutlineBuilder(ActivityRecord first) {
    this.first = first;
    last = first;
  }

  void addRecord(ActivityRecord record) {
    last = record;
    if (agent == null
        && (record.payload() instanceof Response || BundleItemWriter.isCall(record))) {
      agent = CaptureActors.stripPrefix(record.getAuthor());
    }
    imported |= record.isImported();
    contentMissing |= record.content() == null && record.getRecorded().content() != null;
  }

  ActivityRecord getLastRecord() {
    return last;
  }

  /** The raw form, with empty lists and no hashes. */
  JsonObject toJson(VerifiedEvidence ledger, Activity activity) throws LedgerException {
    String name =
        activity.isRun()
            ? requireNonNullElse(getRequestContent().get("text").asTextOrNull(), activity.id())
            : requireNonNullElse(agent, "unknown");
    JsonObject.Builder outline =
        Json.newObject()
            .put("version", BundleFormat.VERSION)
            .put("publicProjection", false)
            .put("runId", "local:" + UUID.nameUUIDFromBytes(first.entry().hash().toBytes()))
            .put("manifest", buildManifest(activity))
            .put("testedRepresentation", Json.newObject().put("name", name));
    for (BundleListType listing : BundleListType.values()) {
      outline.put(listing.member, Json.arrayOf());
    }
    List<BundleLimitation> limitations =
        Arrays.stream(BundleLimitation.values())
            .filter(limitation -> isApplicable(limitation, ledger, activity))
            .toList();
    return outline
        .put(
            "provenance",
            Json.newObject()
                .put("projection", BundleFormat.RAW)
                .put("ledger", ledger.getHeader().origin())
                .put("lastEntry", last.entry().n())
                .put("lastEntryHash", last.entry().hash().hex()))
        .put("limitations", Json.arrayOf(limitations, limitation -> Json.of(limitation.text)))
        .build();
  }

  /** A run's first record is the request that holds its plan. */
  private Json getRequestContent() {
    Content content = first.content();
    return content == null ? Json.NULL : content.parseJson();
  }

  private JsonObject.Builder buildManifest(Activity activity) {
    RecordedRun run = activity.isRun() ? activity.runs().getFirst() : null;
    String approval = run == null ? null : run.getApprovalMethod();
    JsonObject.Builder manifest =
        Json.newObject()
            .put("version", BundleFormat.MANIFEST_VERSION)
            .put("approved", approval != null)
            .put(
                "approval",
                approval == null
                    ? BundleFormat.ApprovalMethod.NONE.name()
                    : approval.toUpperCase(Locale.ROOT));
    return run == null
        ? manifest
        : manifest
            .put("taskCount", run.getTasks().size())
            .putIfPresent("plan", first.content() == null ? null : getRequestContent().get("plan"));
  }

  private boolean isApplicable(
      BundleLimitation limitation, VerifiedEvidence ledger, Activity activity) {
    return switch (limitation) {
      case UNSIGNED, COMPLETENESS, STATEMENTS, TIME -> true;
      case NOT_APPROVED -> !activity.isRun();
      case IMPORTED -> imported;
      case UNFINISHED -> activity.isUnfinished();
      case CONTENT_MISSING -> contentMissing;
      case RETRACTED -> !activity.isUntaintedIn(ledger.getReplayResult().history());
      case LOSS -> !ledger.verification().getLosses().isEmpty();
      case PROJECTED -> false;
    };
  }
}
