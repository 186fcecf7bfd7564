package dev.deedbook.api.query;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.input.EvidenceLedgerFiles;
import dev.deedbook.evidence.AuditTrail;
import dev.deedbook.evidence.EvidenceFile;
import dev.deedbook.evidence.LedgerTrail;
import dev.deedbook.evidence.TrailRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Finds statements as mcp-evidence-ledger does, so the filter's {@code until} is inclusive.
 *
 * @param filter may set the actor, the action, the target and the times
 * @param path a file of mcp-evidence-ledger to use instead of the ledger
 */
public record StatementSearchRequest(EntryFilter filter, @Nullable Path path)
    implements Operation<StatementSearchResult> {

  public StatementSearchRequest {
    filter = requireNonNullElse(filter, EntryFilter.ALL);
  }

  @Override
  public StatementSearchResult execute(OperationContext context) throws IOException {
    EvidenceFile file = EvidenceLedgerFiles.find(context, path);
    return file != null
        ? search(file)
        : context.getLedger().withLedger(ledger -> search(new LedgerTrail(ledger)));
  }

  /** Executes the request on {@code trail}, which is already open. */
  public StatementSearchResult search(AuditTrail trail) throws IOException {
    var records = new ArrayList<TrailRecord>();
    trail.find(filter.toStatementSearch(), records::add);
    return new StatementSearchResult(records);
  }
}
