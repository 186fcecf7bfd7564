package dev.deedbook.api.admin;

import dev.deedbook.api.OperationResult;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.Json;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of {@link KeyRotateRequest} or {@link KeyRevokeRequest}.
 *
 * @param newKey the new key of the ledger or of the actor, or null if keys were only revoked
 * @param ledgerKeyFiles null unless the ledger's own key was replaced
 */
public record KeyChangeResult(
    @Nullable PublicKey newKey,
    List<PublicKey> revokedKeys,
    @Nullable LedgerKeyFiles ledgerKeyFiles)
    implements OperationResult {
  /**
   * Where the ledger's secret keys are stored after a rotation.
   *
   * @param retiredKeyFile the old key, or null if it is not among the user's retired keys
   * @param oldKeyInKeyFile whether the old key remains in a key file that the settings name
   */
  public record LedgerKeyFiles(
      Path newKeyFile, @Nullable Path retiredKeyFile, boolean oldKeyInKeyFile) {}

  @Override
  public Json toJson() {
    return Json.newObject()
        .put("key", newKey == null ? null : newKey.hex())
        .put("revoked", Json.arrayOf(revokedKeys, key -> Json.of(key.hex())))
        .build();
  }
}
