package dev.deedbook.api.admin;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import java.io.IOException;

/** Reads the ledger's current rules. */
public record RulesShowRequest() implements Operation<RulesResult> {
  @Override
  public RulesResult execute(OperationContext context) throws IOException {
    return context.getLedger().read(snapshot -> new RulesResult(snapshot.history().getRules()));
  }
}
