package dev.deedbook.api.policy;

import dev.deedbook.api.OperationResult;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.Json;

/** The actor and the public key of a new approver. */
public record ApproverAddResult(String actor, PublicKey key) implements OperationResult {
  @Override
  public Json toJson() {
    return Json.newObject().put("actor", actor).put("key", key.hex()).build();
  }
}
