package dev.deedbook.api.admin;

import dev.deedbook.api.OperationResult;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.Json;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The ledger that {@link InitRequest} created or found.
 *
 * @param displayName {@code location} as messages show it
 * @param keyFile the secret of {@code key}, or null if it is not among the user's keys
 */
public record InitResult(
    String location,
    String displayName,
    String origin,
    PublicKey key,
    @Nullable Path keyFile,
    boolean created)
    implements OperationResult {
  @Override
  public Json toJson() {
    return Json.newObject()
        .put("log", location)
        .put("origin", origin)
        .put("key", key.hex())
        .put("key_file", keyFile == null ? null : keyFile.toString())
        .put("created", created)
        .build();
  }
}
