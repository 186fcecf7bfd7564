package dev.deedbook.api.admin;

import dev.deedbook.api.OperationResult;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.Json;
import java.nio.file.Path;

/** The file that {@link KeyNewRequest} wrote, and the public key of the secret in it. */
public record KeyNewResult(Path file, PublicKey key) implements OperationResult {
  @Override
  public Json toJson() {
    return Json.newObject().put("file", file.toString()).put("key", key.hex()).build();
  }
}
