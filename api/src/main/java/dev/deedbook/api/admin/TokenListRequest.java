package dev.deedbook.api.admin;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.ledger.Snapshot;
import java.io.IOException;

/** Lists the tokens of the ledger's service, including the revoked ones. */
public record TokenListRequest() implements Operation<TokenListResult> {
  @Override
  public TokenListResult execute(OperationContext context) throws IOException {
    return new TokenListResult(context.getLedger().read(Snapshot::listTokens));
  }
}
