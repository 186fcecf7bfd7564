package dev.deedbook.report;

import dev.deedbook.activity.Activity;
import dev.deedbook.activity.ActivityReader;
import dev.deedbook.activity.Hop;
import dev.deedbook.activity.MalformedRunException;
import dev.deedbook.activity.RecordedRun;
import dev.deedbook.analysis.RunStatusFormatter;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.metadata.Corrections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Builds the report data for the runs of a ledger and their hops. */
final class RunSection {
  private final boolean withContent;
  private final Corrections corrections;
  private final Map<String, ActivityReader> readers = new LinkedHashMap<>();
  private final Set<String> malformedRunIds = new HashSet<>();

  RunSection(boolean withContent, Corrections corrections) {
    this.corrections = corrections;
    this.withContent = withContent;
  }

  void add(Entry entry) {
    RecordBody recorded = entry.getRecordBody();
    RecordProvenance source = recorded == null ? null : recorded.source();
    String run = source == null ? null : source.getRunId();
    if (run != null && !malformedRunIds.contains(run)) {
      try {
        readers.computeIfAbsent(run, _ -> new ActivityReader(run, corrections)).add(entry, null);
      } catch (MalformedRunException e) {
        malformedRunIds.add(run);
      }
    }
  }

  Json toJson() {
    return Json.arrayOf(readers.values(), reader -> encodeRun(reader.finish()));
  }

  private Json encodeRun(Activity activity) {
    RecordedRun run =
        activity.isRun() && !malformedRunIds.contains(activity.id())
            ? activity.runs().getFirst()
            : null;
    return Json.newObject()
        .put("id", activity.id())
        .put("succeeded", run != null && run.isFinished() && run.hasSucceeded())
        .put("state", run == null ? "malformed run records" : RunStatusFormatter.formatRun(run))
        .put("hops", Json.arrayOf(run == null ? List.<Hop>of() : activity.hops(), this::encodeHop))
        .build();
  }

  private Json encodeHop(Hop hop) {
    Hop parent = hop.getParent();
    List<Activity.Item> items = hop.getItems();
    return Json.newObject()
        .put("name", hop.getName())
        .putIfPresent("parent", parent == null ? null : parent.getName())
        .put("ending", hop.getOutcome())
        .put("attempts", hop.getAttemptCount())
        .put("calls", hop.getCalls().size())
        .put("dataClass", hop.getDataClass())
        .putIfPresent("model", hop.getObservedModel())
        .put(
            "produced",
            Json.arrayOf(
                hop.getArtifacts(),
                artifact ->
                    Json.of(
                        withContent && artifact.name() != null
                            ? artifact.name()
                            : artifact.getIdentity())))
        .put("start", items.isEmpty() ? 0 : items.getFirst().entry().recordedAt().toEpochMilli())
        .put("end", items.isEmpty() ? 0 : items.getLast().entry().recordedAt().toEpochMilli())
        .put("items", Json.arrayOf(items, item -> Json.of(item.entry().entryNumber())))
        .build();
  }
}
