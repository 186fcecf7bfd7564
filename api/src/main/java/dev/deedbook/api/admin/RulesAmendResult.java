package dev.deedbook.api.admin;

import dev.deedbook.api.OperationResult;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;

/**
 * The outcome of {@link RulesAmendRequest}.
 *
 * @param changed false if the ledger had these rules already
 */
public record RulesAmendResult(boolean changed, Digest rulesHash) implements OperationResult {
  @Override
  public Json toJson() {
    return Json.newObject().put("changed", changed).put("rules_hash", rulesHash.hex()).build();
  }
}
