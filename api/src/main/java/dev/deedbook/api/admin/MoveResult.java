package dev.deedbook.api.admin;

import dev.deedbook.api.OperationResult;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.Json;
import dev.deedbook.tlog.Checkpoint;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A ledger after {@link MoveRequest}.
 *
 * @param keyFile the secret of {@code key}, or null if it is not among the user's keys
 */
public record MoveResult(
    String from, String to, Checkpoint checkpoint, PublicKey key, @Nullable Path keyFile)
    implements OperationResult {
  @Override
  public Json toJson() {
    return Json.newObject()
        .put("from", from)
        .put("to", to)
        .put("entries", checkpoint.size())
        .put("checkpoint", checkpoint.text())
        .put("key", key.hex())
        .put("key_file", keyFile == null ? null : keyFile.toString())
        .build();
  }
}
