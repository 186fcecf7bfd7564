package dev.deedbook.api.admin;

import dev.deedbook.api.OperationResult;
import dev.deedbook.entry.AccessToken;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.util.List;

/**
 * The tokens that {@link TokenListRequest} listed, or the one that {@link TokenRevokeRequest}
 * revoked.
 */
public record TokenListResult(List<AccessToken> tokens) implements OperationResult {
  @Override
  public Json toJson() {
    return Json.arrayOf(tokens, token -> encodeToken(token).build());
  }

  static JsonObject.Builder encodeToken(AccessToken token) {
    return Json.newObject()
        .put("id", token.getId())
        .put("actor", token.actor())
        .put("read", token.canRead())
        .put("write", token.canWrite())
        .put("revoked", token.revoked());
  }
}
