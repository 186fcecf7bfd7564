package dev.deedbook.api.admin;

import dev.deedbook.api.OperationResult;
import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.Json;
import dev.deedbook.record.Role;
import java.util.List;

/** An actor after {@link ActorAddRequest}, with all of its pinned keys. */
public record ActorAddResult(String actor, Role role, List<PublicKey> pinnedKeys, Digest rulesHash)
    implements OperationResult {
  @Override
  public Json toJson() {
    return Json.newObject()
        .put("actor", actor)
        .put("role", role)
        .put("keys", Json.arrayOf(pinnedKeys, key -> Json.of(key.hex())))
        .put("rules_hash", rulesHash.hex())
        .build();
  }
}
