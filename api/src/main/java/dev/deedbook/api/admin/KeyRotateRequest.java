package dev.deedbook.api.admin;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.ledger.Ledger;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the ledger's key, or the keys of an actor. Earlier signatures stay valid.
 *
 * @param actor the actor whose keys to revoke and replace; null for the ledger's key
 * @param key the actor's new public key, as text or as the path of a file; null to generate one
 */
public record KeyRotateRequest(@Nullable String actor, @Nullable String key)
    implements Operation<KeyChangeResult> {
  public KeyRotateRequest {
    RequestChecks.require(key == null || actor != null, "--key needs --actor");
  }

  @Override
  public KeyChangeResult execute(OperationContext context) throws IOException {
    try (Ledger ledger = context.getLedger().open()) {
      var changer = new KeyChanger(context, ledger);
      return actor == null ? changer.rotateLedgerKey(false) : changer.rotateActorKey(actor, key);
    }
  }
}
