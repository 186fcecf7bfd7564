package dev.deedbook.api.admin;

import dev.deedbook.api.OperationResult;
import dev.deedbook.entry.AccessToken;
import dev.deedbook.json.Json;

/** A new token, with the only copy of its secret. */
public record TokenAddResult(AccessToken token, String secret) implements OperationResult {
  @Override
  public Json toJson() {
    return TokenListResult.encodeToken(token).put("token", secret).build();
  }

  /** Omits the secret. */
  @Override
  public String toString() {
    return "TokenAddResult[token=" + token + "]";
  }
}
