package dev.deedbook.api.decisions;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationResult;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.json.Json;
import dev.deedbook.kernel.Rules;

/**
 * Checks that the explicit rules parse, and that any author is in them and any secret key parses.
 */
public record AuthorValidationRequest(RecordOptions options) implements Operation<OperationResult> {
  @Override
  public OperationResult execute(OperationContext context) {
    Rules rules = RequestChecks.requirePresent(context.readExplicitRules(), "rules");
    String author = options.author();
    if (author != null) {
      DecisionScope.requireRegistered(rules, author);
      context.readSecretKey(RequestChecks.requirePresent(options.signKey(), "sign-key"));
    }
    return () -> Json.newObject().build();
  }
}
