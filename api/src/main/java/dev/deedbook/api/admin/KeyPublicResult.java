package dev.deedbook.api.admin;

import dev.deedbook.api.OperationResult;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.Json;

/** A public key, and its {@code text} in {@code format}. */
public record KeyPublicResult(PublicKey key, PublicKeyFormat format, String text)
    implements OperationResult {
  @Override
  public Json toJson() {
    return Json.newObject().put("key", text).put("format", format).build();
  }
}
