package dev.deedbook.api.admin;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.TextInput;
import dev.deedbook.kernel.Rules;
import java.io.IOException;

/**
 * Replaces the ledger's rules. It fails if an earlier verdict would change or a pinned key would be
 * dropped.
 *
 * @param file the new rules, as JSON
 */
public record RulesAmendRequest(TextInput file) implements Operation<RulesAmendResult> {
  public RulesAmendRequest {
    RequestChecks.require(file != null, "FILE is missing");
  }

  @Override
  public RulesAmendResult execute(OperationContext context) throws IOException {
    Rules rules = context.readRules(file);
    return new RulesAmendResult(
        context.getLedger().write(transaction -> transaction.getRuleOperations().amendRules(rules)),
        rules.getHash());
  }
}
