package dev.deedbook.analysis;

import dev.deedbook.entry.Timestamps;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.kernel.History;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.LabelCounts;
import dev.deedbook.ledger.metadata.Labels;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.record.Kind;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Statistics of a whole ledger.
 *
 * @param tools the counts of the most frequent tools, by name
 * @param actors the counts of the most frequent actors, by name
 */
public record LedgerStatistics(
    String origin,
    long entryCount,
    long recordCount,
    long sessionCount,
    long retractedCount,
    long taintedCount,
    Instant createdAt,
    Instant updatedAt,
    Map<String, Long> countsByKind,
    Map<String, Long> countsByOutcome,
    long toolCount,
    Map<String, LabelCounts> tools,
    long actorCount,
    Map<String, LabelCounts> actors) {

  public static LedgerStatistics read(Snapshot ledger, int listedMax) throws IOException {
    var kinds = new LinkedHashMap<String, Long>();
    Stream.concat(Arrays.stream(Kind.values()).map(Labels::formatKind), Stream.of(Labels.EVENT))
        .forEach(kind -> kinds.put(kind, ledger.getLabelCounts(Facet.KIND, kind).entryCount()));
    kinds.values().removeIf(count -> count == 0);
    var outcomes = new LinkedHashMap<String, Long>();
    LabelCounts actions = ledger.getLabelCounts(Facet.KIND, Labels.formatKind(Kind.ACTION));
    long completedCount =
        ledger.getLabelCounts(Facet.OUTCOME, Outcome.SUCCEEDED.getJsonName()).entryCount()
            + ledger.getLabelCounts(Facet.OUTCOME, Outcome.FAILED.getJsonName()).failureCount()
            + ledger.getLabelCounts(Facet.OUTCOME, Outcome.DENIED.getJsonName()).failureCount();
    for (Outcome outcome : Outcome.values()) {
      outcomes.put(
          outcome.getJsonName(),
          outcome == Outcome.OPEN
              ? actions.callCount() - completedCount
              : ledger.getLabelCounts(Facet.OUTCOME, outcome.getJsonName()).entryCount());
    }
    History history = ledger.history();
    long size = ledger.getHead().size();
    return new LedgerStatistics(
        ledger.getHeader().origin(),
        size,
        history.size(),
        ledger.countLabels(Facet.SESSION),
        history.getRetractedCount(),
        history.getTaintedCount(),
        ledger.readEntry(0).at(),
        ledger.readEntry(size - 1).at(),
        kinds,
        outcomes,
        ledger.countLabels(Facet.TOOL),
        ledger.findMostFrequentLabels(Facet.TOOL, listedMax),
        ledger.countLabels(Facet.ACTOR),
        ledger.findMostFrequentLabels(Facet.ACTOR, listedMax));
  }

  public JsonObject toJson() {
    return Json.newObject()
        .put("origin", origin)
        .put("entries", entryCount)
        .put("records", recordCount)
        .put("sessions", sessionCount)
        .put("retracted", retractedCount)
        .put("tainted", taintedCount)
        .put("created", Timestamps.format(createdAt))
        .put("updated", Timestamps.format(updatedAt))
        .put("kinds", Json.objectOf(countsByKind, count -> Json.of(count)))
        .put("outcomes", Json.objectOf(countsByOutcome, count -> Json.of(count)))
        .put("tool_count", toolCount)
        .put("tools", Json.objectOf(tools, LedgerStatistics::encodeCounts))
        .put("actor_count", actorCount)
        .put("actors", Json.objectOf(actors, LedgerStatistics::encodeCounts))
        .build();
  }

  private static Json encodeCounts(LabelCounts counts) {
    return Json.newObject()
        .put("entries", counts.entryCount())
        .put("calls", counts.callCount())
        .put("failed", counts.failureCount())
        .build();
  }
}
