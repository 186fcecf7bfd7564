package dev.deedbook.api.query;

import static java.util.Objects.requireNonNull;

import dev.deedbook.analysis.LedgerStatistics;
import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.input.ConcernMappingLoader;
import dev.deedbook.api.input.EvidenceLedgerFiles;
import dev.deedbook.capture.PolicyDecision;
import dev.deedbook.evidence.AuditTrail;
import dev.deedbook.evidence.ConcernMapping;
import dev.deedbook.evidence.EvidenceFile;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.ledger.metadata.Facet;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Counts the entries of a ledger, or the statements in a file of mcp-evidence-ledger.
 *
 * @param limit how many of the most frequent tools and actors to list; 20 by default
 * @param by another grouping; null for kind, outcome, tool and actor
 * @param concerns a JSON file that maps further actions to concerns. It implies grouping by
 *     concern.
 * @param path a file of mcp-evidence-ledger to use instead of the ledger
 */
@GenerateBuilder
public record StatsRequest(
    @Nullable Long limit, @Nullable Grouping by, @Nullable Path concerns, @Nullable Path path)
    implements Operation<StatsResult> {

  private static final int DEFAULT_LIMIT = 20;

  /** What calls and statements can be grouped by. */
  public enum Grouping implements JsonEnum.SnakeCase {
    CONCERN
  }

  public StatsRequest {
    limit = RequestChecks.requireInRange("limit", limit, 1, Integer.MAX_VALUE, DEFAULT_LIMIT);
  }

  @Override
  public StatsResult execute(OperationContext context) throws IOException {
    EvidenceFile file = EvidenceLedgerFiles.find(context, path);
    if (by != null || concerns != null) {
      return countByConcern(context, file);
    }
    if (file != null) {
      return new StatsResult.OfStatements(file.computeStats());
    }
    int listedMax = requireNonNull(limit).intValue();
    return new StatsResult.OfLedger(
        context.getLedger().read(snapshot -> LedgerStatistics.read(snapshot, listedMax)));
  }

  private StatsResult countByConcern(OperationContext context, @Nullable EvidenceFile file)
      throws IOException {
    ConcernMapping mapping = ConcernMappingLoader.read(context, concerns);
    var actionCounts = new HashMap<String, Long>();
    if (file != null) {
      file.find(
          AuditTrail.RecordFilter.ALL,
          record -> actionCounts.merge(record.action(), 1L, Long::sum));
    } else {
      context
          .getLedger()
          .read(snapshot -> snapshot.findMostFrequentLabels(Facet.TOOL, Integer.MAX_VALUE))
          .forEach((tool, counts) -> actionCounts.put(tool, counts.callCount()));
      actionCounts.remove(PolicyDecision.ACTION_CLASS);
    }
    var byConcern = new TreeMap<String, Map<String, Long>>();
    actionCounts.forEach((action, count) ->
        byConcern
            .computeIfAbsent(mapping.getConcern(action), _ -> new TreeMap<>())
            .put(action, count));
    return new StatsResult.ByConcern(byConcern);
  }
}
