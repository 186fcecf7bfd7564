package dev.deedbook.api.query;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.input.HistoryReader;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reads the length and the last id of a history.
 *
 * @param receipt a Bellbook receipt or a .deed file to read instead of the ledger
 */
public record HeadRequest(@Nullable Path receipt) implements Operation<HeadResult> {

  @Override
  public HeadResult execute(OperationContext context) throws IOException {
    return HistoryReader.read(
        context,
        receipt,
        decisions ->
            new HeadResult(2L * decisions.history().size(), decisions.history().getLastId()));
  }
}
