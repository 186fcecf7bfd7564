package dev.deedbook.api.admin;

import dev.deedbook.api.OperationResult;
import dev.deedbook.json.JsonObject;
import dev.deedbook.kernel.Rules;

/** The rules that {@link RulesInitRequest} built or {@link RulesShowRequest} read. */
public record RulesResult(Rules rules) implements OperationResult {
  @Override
  public JsonObject toJson() {
    return rules.toJson();
  }
}
