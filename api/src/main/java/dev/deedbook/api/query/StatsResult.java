package dev.deedbook.api.query;

import dev.deedbook.analysis.LedgerStatistics;
import dev.deedbook.api.OperationResult;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.util.Map;
import java.util.TreeMap;

/** Counts, in the form that a {@link StatsRequest} asked for. */
public sealed interface StatsResult extends OperationResult {

  /** The entries of a ledger by kind, outcome, tool and actor. */
  record OfLedger(LedgerStatistics stats) implements StatsResult {
    @Override
    public Json toJson() {
      return stats.toJson();
    }
  }

  /** The statements of a trail, in the format of mcp-evidence-ledger. */
  record OfStatements(JsonObject counts) implements StatsResult {
    @Override
    public Json toJson() {
      return counts;
    }
  }

  /**
   * Calls and statements by governance concern.
   *
   * @param actionCounts for each concern, the count of each of its actions
   */
  record ByConcern(Map<String, Map<String, Long>> actionCounts) implements StatsResult {

    /** The sum over the actions of each concern. */
    public Map<String, Long> computeTotals() {
      var totals = new TreeMap<String, Long>();
      actionCounts.forEach((concern, counts) ->
          counts.values().forEach(count -> totals.merge(concern, count, Long::sum)));
      return totals;
    }

    @Override
    public Json toJson() {
      return Json.newObject()
          .put("concerns", Json.objectOf(computeTotals(), total -> Json.of(total)))
          .put(
              "actions",
              Json.objectOf(actionCounts, counts -> Json.objectOf(counts, count -> Json.of(count))))
          .build();
    }
  }
}
