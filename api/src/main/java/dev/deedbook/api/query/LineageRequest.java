package dev.deedbook.api.query;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.decisions.RepairAdvice;
import dev.deedbook.api.input.HistoryReader;
import dev.deedbook.bellbook.LineageReport;
import dev.deedbook.decision.Decisions;
import dev.deedbook.decision.LineageTree;
import dev.deedbook.decision.RetractionImpact;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.record.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads which candidate derives from which, and why any is compromised.
 *
 * @param id a record's id, name or entry number; null for all candidates
 * @param draw whether to return a {@link LineageResult.Drawing} instead of a {@link
 *     LineageResult.Report}
 * @param receipt a Bellbook receipt or a .deed file to read instead of the ledger
 */
public record LineageRequest(@Nullable String id, boolean draw, @Nullable Path receipt)
    implements Operation<LineageResult> {

  @Override
  public LineageResult execute(OperationContext context) throws IOException {
    return HistoryReader.read(context, receipt, decisions -> readLineage(context, decisions));
  }

  private LineageResult readLineage(OperationContext context, Decisions decisions)
      throws LedgerException {
    RecordRow focus = id == null ? null : decisions.resolve(id);
    if (!draw) {
      return new LineageResult.Report(
          focus == null
              ? new LineageTree(decisions, null).toJson().asObject()
              : LineageReport.of(decisions.history(), decisions.records(), focus));
    }
    if (focus != null
        && !(focus.isAccepted(Kind.CANDIDATE)
            || focus.isAccepted(Kind.SELECTION)
            || focus.isAccepted(Kind.EVALUATION))) {
      throw new OperationFailedException(
          focus + " is not an accepted candidate, selection or evaluation");
    }
    return new LineageResult.Drawing(
        new LineageTree(decisions, focus).formatLines(),
        decisions.ledger() == null
            ? List.of()
            : RepairAdvice.listAll(context, decisions, RetractionImpact.listRepairs(decisions)));
  }
}
