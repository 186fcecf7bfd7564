package dev.deedbook.api.decisions;

import dev.deedbook.api.OperationContext;
import dev.deedbook.decision.CommandLine;
import dev.deedbook.decision.Decisions;
import dev.deedbook.decision.RetractionImpact;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.Actors;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How to restore an unsound selection.
 *
 * @param evidence its winners' favourable evaluations that still stand
 * @param obstacle why it should not simply be reaffirmed, or null
 * @param command reaffirms it; if there is an obstacle, it selects again and has a placeholder
 */
public record RepairAdvice(
    RecordSummary selection,
    List<RecordSummary> evidence,
    @Nullable String obstacle,
    String command) {
  public static List<RepairAdvice> listAll(
      OperationContext context, Decisions decisions, List<RetractionImpact.Repair> repairs) {
    return repairs.stream()
        .map(repair ->
            new RepairAdvice(
                new RecordSummary(
                    repair.selection().getId(), decisions.getLabel(repair.selection())),
                repair.soundEvaluations().stream()
                    .map(evaluation ->
                        new RecordSummary(
                            evaluation.row().getId(),
                            decisions.getLabel(evaluation.row().getSubject())
                                + ": "
                                + evaluation.describe()))
                    .toList(),
                repair.blocker(),
                formatCommand(context, decisions, repair)))
        .toList();
  }

  private static String formatCommand(
      OperationContext context, Decisions decisions, RetractionImpact.Repair repair) {
    String log = context.settings().log();
    Set<String> reaffirmers = decisions.history().getRules().getReaffirmers();
    String formerAuthor = decisions.history().createAuthorLookup().apply(repair.selection());
    String author =
        reaffirmers.isEmpty() || reaffirmers.contains(formerAuthor)
            ? formerAuthor
            : reaffirmers.iterator().next();
    return "deedbook select"
        + (log == null ? "" : " --log " + CommandLine.quote(log))
        + (author.equals(Actors.AGENT) ? "" : " --author " + CommandLine.quote(author))
        + " --replaces "
        + CommandLine.quote(decisions.getLabel(repair.selection()))
        + (repair.blocker() != null
            ? " --by CRITERION"
            : repair.soundEvaluations().stream()
                .map(evaluation -> CommandLine.quote(decisions.getLabel(evaluation.row())))
                .collect(Collectors.joining(" ", " --uses-eval ", "")));
  }

  Json toJson() {
    return Json.newObject()
        .put("selection", selection.id().hex())
        .put("evidence", RecordSummary.toIdArray(evidence))
        .put("obstacle", obstacle)
        .put("command", obstacle == null ? command : null)
        .build();
  }
}
