package dev.deedbook.api.query;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.input.HistoryReader;
import dev.deedbook.query.Query;
import dev.deedbook.query.QueryEngine;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Runs one of the named queries of the Bellbook specification.
 *
 * @param argument the objective for {@link Query#SELECTED}, and else a record's id, name or entry
 *     number. {@link Query#FRONTIER} ignores it.
 * @param receipt a Bellbook receipt or a .deed file to read instead of the ledger
 */
public record QueryRequest(Query name, @Nullable String argument, @Nullable Path receipt)
    implements Operation<QueryResult> {

  public QueryRequest {
    RequestChecks.requirePresent(name, "name");
    RequestChecks.require(
        argument != null || name == Query.FRONTIER,
        "the query " + name.getJsonName() + " needs an argument");
  }

  @Override
  public QueryResult execute(OperationContext context) throws IOException {
    String text = requireNonNullElse(argument, "");
    boolean takesRecord = name != Query.FRONTIER && name != Query.SELECTED;
    return HistoryReader.read(
        context,
        receipt,
        decisions ->
            new QueryResult(
                new QueryEngine(decisions.history(), decisions.records())
                    .run(name, takesRecord ? decisions.resolveId(text).hex() : text)));
  }
}
