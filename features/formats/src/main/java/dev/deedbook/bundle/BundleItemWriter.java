package dev.deedbook.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.activity.Activity;
import dev.deedbook.activity.ActivityRecord;
import dev.deedbook.activity.Hop;
import dev.deedbook.activity.RunRecordFormat;
import dev.deedbook.agents.Agents;
import dev.deedbook.bundle.BundleFormat.ActionType;
import dev.deedbook.bundle.BundleFormat.Basis;
import dev.deedbook.bundle.BundleFormat.EffectType;
import dev.deedbook.bundle.BundleFormat.EventType;
import dev.deedbook.bundle.BundleFormat.ObservationType;
import dev.deedbook.bundle.BundleFormat.Origin;
import dev.deedbook.bundle.BundleFormat.Status;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Timestamps;
import dev.deedbook.files.NumberedLineReader;
import dev.deedbook.files.SpoolFile;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.ledger.metadata.Correction;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Artifact;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Refusal;
import dev.deedbook.payload.Request;
import dev.deedbook.payload.Response;
import dev.deedbook.payload.Result;
import dev.deedbook.payload.Summary;
import dev.deedbook.run.TaskAttempt;
import dev.deedbook.stream.LineBlockReader;
import dev.deedbook.toolcall.ToolInvocation;
import dev.deedbook.toolcall.ToolKind;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Converts the records of a run or session into bundle items, each with the event that records it.
 */
final class BundleItemWriter implements Closeable {
  private final BundleWriter out;
  private final boolean keepsContent;
  private final Map<String, JsonObject> hops = new HashMap<>();
  private final Map<Digest, OpenAction> openActions = new HashMap<>();
  private final Map<BundleListType, Integer> counts = new EnumMap<>(BundleListType.class);

  /**
   * An action includes its final status, so actions are spooled, one per line, until all records
   * are read.
   */
  private final SpoolFile actions = new SpoolFile();

  private final Map<Digest, Status> statuses = new LinkedHashMap<>();
  private final JsonWriter text = new JsonWriter();

  /** The ids of an item and of the event that records it. */
  private record ItemIds(String id, String event) {}

  /**
   * An action with no result yet.
   *
   * @param workingDirectory the working directory, if the action is a task
   */
  private record OpenAction(
      ItemIds ids, ToolKind kind, @Nullable String target, @Nullable String workingDirectory) {}

  BundleItemWriter(BundleWriter out, boolean keepsContent) throws IOException {
    this.out = out;
    this.keepsContent = keepsContent;
  }

  static boolean isCall(ActivityRecord activityRecord) {
    return activityRecord.payload() instanceof Action
        && activityRecord.hop() != null
        && !activityRecord.getAuthor().equals(CaptureActors.POLICY);
  }

  private static Origin getOrigin(ActivityRecord activityRecord) {
    return RunRecordFormat.isSchedulerRecord(activityRecord.getRecorded())
        ? Origin.SCHEDULER
        : activityRecord.isImported() ? Origin.IMPORT : Origin.LIVE_CAPTURE;
  }

  void writeFirstEvent(ActivityRecord first, String session) throws IOException {
    writeEvent(EventType.RUN_CREATED, first, null, Json.newObject().put("session", session));
  }

  void add(ActivityRecord activityRecord) throws IOException {
    JsonObject.Builder item = getHopMembers(activityRecord.hop()).toBuilder();
    Payload payload = activityRecord.payload();
    if (payload instanceof Result || payload instanceof Refusal) {
      statuses.replace(
          payload.getImpliedRefs().getFirst().target(),
          Status.valueOf(activityRecord.corrected().resolveOutcome(payload).name()));
    }
    if (payload instanceof Request && activityRecord.getRecorded().content() != null) {
      writeEvent(
          EventType.INPUT_PRESENTED,
          activityRecord,
          null,
          withContent(item.put("author", activityRecord.getAuthor()), activityRecord));
    } else if (payload instanceof Response && activityRecord.hop() != null) {
      addObservation(ObservationType.REPLY, activityRecord, null, item);
    } else if (payload instanceof Action action && isCall(activityRecord)) {
      addAction(activityRecord, action, item);
    } else if (payload instanceof Summary summary
        && Correction.read(activityRecord.getRecorded().record(), payload) != null) {
      addCorrection(activityRecord, summary, item);
    } else if (payload instanceof Summary output && openActions.containsKey(output.subject())) {
      // The output of a call whose status is unknown, which therefore stays open.
      OpenAction cause = requireNonNull(openActions.get(output.subject()));
      addObservation(ObservationType.TOOL_OUTPUT, activityRecord, cause.ids, item);
    } else if (payload instanceof Result result && openActions.containsKey(result.action())) {
      // Keep a corrected call open, because its correction supplies the output and the effect.
      boolean isCorrected = activityRecord.corrected().outcome() != null;
      OpenAction cause =
          requireNonNull(
              isCorrected ? openActions.get(result.action()) : openActions.remove(result.action()));
      boolean task = getOrigin(activityRecord) == Origin.SCHEDULER;
      addObservation(
          task ? ObservationType.TASK_OUTPUT : ObservationType.TOOL_OUTPUT,
          activityRecord,
          cause.ids,
          item);
      if (task) {
        addArtifactEffects(activityRecord, result, cause);
      }
      if (!isCorrected && result.status() == Result.Status.SUCCESS) {
        addReportedEffect(activityRecord, cause);
      }
    }
  }

  private void addCorrection(
      ActivityRecord activityRecord, Summary summary, JsonObject.Builder item) throws IOException {
    OpenAction cause = openActions.get(summary.subject());
    if (cause != null
        && Correction.read(activityRecord.getRecorded().record(), summary)
            instanceof Correction.OfOutcome corrected) {
      addObservation(
          ObservationType.TOOL_OUTPUT,
          activityRecord,
          cause.ids,
          item.put("correctedOutcome", corrected.outcome()));
      if (corrected.outcome() == Outcome.SUCCEEDED) {
        addReportedEffect(activityRecord, cause);
      }
    }
  }

  void finish(ActivityRecord last, Activity activity) throws IOException {
    if (activity.isRun() && !activity.isUnfinished()) {
      Status status = activity.runs().getFirst().hasSucceeded() ? Status.SUCCEEDED : Status.FAILED;
      writeEvent(
          EventType.RUN_COMPLETED, last, null, Json.newObject().put("status", status.name()));
    } else {
      writeEvent(EventType.CAPTURE_ENDED, last, null, Json.newObject());
    }
    Iterator<Status> finalStatuses = statuses.values().iterator();
    var lines = new NumberedLineReader(actions.openInputStream(), 0, BundleFormat.BYTES_MAX);
    for (LineBlockReader.Line line = lines.next(); line != null; line = lines.next()) {
      JsonObject action = line.createReader().withTolerantDialect().readDocument().asObject();
      out.add(
          BundleListType.ACTIONS, action.toBuilder().put("status", finalStatuses.next().name()));
    }
  }

  /**
   * Returns the members that identify {@code hop}. Hops are numbered on first use, parents first.
   */
  private JsonObject getHopMembers(@Nullable Hop hop) {
    JsonObject members = hop == null ? JsonObject.EMPTY : hops.get(hop.getName());
    if (members == null) {
      Json parent = getHopMembers(requireNonNull(hop).getParent()).findMember("hop");
      members =
          Json.newObject()
              .put("hop", "hop:" + (hops.size() + 1))
              .put("hopName", hop.getName())
              .putIfPresent("parentHop", parent)
              .build();
      hops.put(hop.getName(), members);
    }
    return members;
  }

  private int allocateItemNumber(BundleListType listing) {
    return counts.merge(listing, 1, Integer::sum);
  }

  private String writeEvent(
      EventType type,
      ActivityRecord activityRecord,
      @Nullable ItemIds cause,
      JsonObject.Builder payload)
      throws IOException {
    int sequence = allocateItemNumber(BundleListType.EVENTS);
    String id = BundleListType.EVENTS.formatItemId(sequence);
    out.add(
        BundleListType.EVENTS,
        Json.newObject()
            .put("id", id)
            .put("sequence", sequence)
            .put("type", type.name())
            .put("timestamp", Timestamps.format(activityRecord.entry().getOccurrenceTime()))
            .put("source", getOrigin(activityRecord).name())
            .put(
                "references",
                Json.newObject().putIfPresent("event", cause == null ? null : cause.event))
            .put("payload", payload.put("entry", activityRecord.entry().n())));
    return id;
  }

  /** Assigns ids to {@code item}, and adds the event that records it. */
  private ItemIds registerItem(
      BundleListType listing,
      ActivityRecord activityRecord,
      @Nullable ItemIds cause,
      JsonObject.Builder item)
      throws IOException {
    EventType type =
        switch (listing) {
          case ACTIONS -> EventType.ACTION_RECORDED;
          case OBSERVATIONS -> EventType.OBSERVATION_RECORDED;
          case EFFECTS -> EventType.EFFECT_RECORDED;
          case EVENTS -> throw new IllegalArgumentException("no event records an event");
        };
    String id = listing.formatItemId(allocateItemNumber(listing));
    String event = writeEvent(type, activityRecord, cause, Json.newObject().put("id", id));
    item.put("id", id).put("event", event).putIfPresent("action", cause == null ? null : cause.id);
    return new ItemIds(id, event);
  }

  /** Adds the content as JSON, or as text if RFC 8785 cannot represent it exactly. */
  private JsonObject.Builder withContent(JsonObject.Builder item, ActivityRecord activityRecord) {
    Content content = activityRecord.content();
    if (content == null || !keepsContent) {
      return item;
    }
    // Apply the depth limit with the four levels that may enclose the content in the bundle.
    text.truncate(0).writeAscii("[[[[").writeRaw(content.getText()).writeAscii("]]]]");
    try {
      Json value = new JsonReader(text.getBuffer(), 0, text.length()).readSafeValue();
      for (int level = 0; level < 4; level++) {
        value = value.asList().getFirst();
      }
      return item.put("content", value);
    } catch (JsonException e) {
      return item.put("contentText", new String(content.getText(), UTF_8));
    }
  }

  private void addObservation(
      ObservationType type,
      ActivityRecord activityRecord,
      @Nullable ItemIds cause,
      JsonObject.Builder item)
      throws IOException {
    registerItem(BundleListType.OBSERVATIONS, activityRecord, cause, item);
    out.add(
        BundleListType.OBSERVATIONS, withContent(item.put("type", type.name()), activityRecord));
  }

  private void addAction(ActivityRecord activityRecord, Action action, JsonObject.Builder item)
      throws IOException {
    boolean task = getOrigin(activityRecord) == Origin.SCHEDULER;
    ItemIds ids = registerItem(BundleListType.ACTIONS, activityRecord, null, item);
    item.put("type", (task ? ActionType.TASK_ATTEMPT : ActionType.TOOL_CALL).name())
        .put("status", Status.OPEN.name())
        .putIfPresent("attempt", task ? action.params().get("attempt") : null)
        .putIfPresent("tool", task ? null : action.actionClass())
        .putIfPresent(
            "params", activityRecord.getRecorded().content() == null ? action.params() : null)
        .put("underPolicy", activityRecord.getAuthor().startsWith(CaptureActors.GOVERNED));
    JsonObject builtItem = withContent(item, activityRecord).build();
    actions.add(text.truncate(0).writeValue(builtItem).writeAscii('\n'));
    BundleFormat.requireSize(actions.length());

    Content content = activityRecord.content();
    Digest record = activityRecord.getRecorded().record().id();
    statuses.put(record, Status.OPEN);
    ToolInvocation call =
        Agents.mapToolCall(
            activityRecord.getAuthor(),
            action.actionClass(),
            content == null ? Json.NULL : content.parseJson());
    openActions.put(
        record,
        new OpenAction(
            ids,
            call.kind(),
            call.kind() == ToolKind.EDIT && !call.paths().isEmpty()
                ? String.join(" ", call.paths())
                : content == null ? null : content.findTarget(),
            content == null || !task ? null : content.parseJson().get("cwd").asTextOrNull()));
  }

  private void addArtifactEffects(ActivityRecord activityRecord, Result result, OpenAction task)
      throws IOException {
    for (Artifact artifact : requireNonNullElse(result.artifacts(), List.<Artifact>of())) {
      Digest currentDigest =
          task.workingDirectory == null || artifact.name() == null
              ? null
              : TaskAttempt.hashFile(Path.of(task.workingDirectory, artifact.name()));
      boolean matches = currentDigest != null && currentDigest.hex().equals(artifact.digest());
      Basis basis = matches ? Basis.DIGEST_RECOMPUTED : Basis.DIGEST_NOT_MATCHED;
      out.add(
          BundleListType.EFFECTS,
          createEffect(EffectType.FILE_PRODUCED, activityRecord, task, artifact.name())
              .put("verified", matches)
              .put(
                  "evidence",
                  Json.newObject().put("basis", basis.name()).put("sha256", artifact.digest())));
    }
  }

  private void addReportedEffect(ActivityRecord activityRecord, OpenAction call)
      throws IOException {
    boolean edit = call.kind == ToolKind.EDIT;
    if (edit || call.kind == ToolKind.SHELL) {
      // A lone surrogate has no RFC 8785 form, and so could not be hashed.
      String target = call.target == null ? null : new String(call.target.getBytes(UTF_8), UTF_8);
      out.add(
          BundleListType.EFFECTS,
          createEffect(
                  edit ? EffectType.FILE_EDITED : EffectType.COMMAND_RUN,
                  activityRecord,
                  call,
                  target)
              .put("verified", false)
              .put("evidence", Json.newObject().put("basis", Basis.TOOL_REPORT.name())));
    }
  }

  private JsonObject.Builder createEffect(
      EffectType type, ActivityRecord activityRecord, OpenAction cause, @Nullable String target)
      throws IOException {
    JsonObject.Builder item = getHopMembers(activityRecord.hop()).toBuilder();
    registerItem(BundleListType.EFFECTS, activityRecord, cause.ids, item);
    return item.put("type", type.name()).putIfPresent("target", target);
  }

  @Override
  public void close() throws IOException {
    actions.close();
  }
}
