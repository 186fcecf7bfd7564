package dev.deedbook.api.admin;

import dev.deedbook.api.OperationResult;
import dev.deedbook.json.Json;

/**
 * A change to the user's trust store.
 *
 * @param party a signer's key in hex, or a description of a witness, root or revocation list
 */
public record TrustResult(String party, boolean trusted) implements OperationResult {
  @Override
  public Json toJson() {
    return Json.newObject().put("key", party).put("trusted", trusted).build();
  }
}
