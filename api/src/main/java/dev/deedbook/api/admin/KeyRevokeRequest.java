package dev.deedbook.api.admin;

import static java.util.Objects.requireNonNull;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.input.PublicKeyReader;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.ledger.Ledger;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Revokes one key, or all keys of an actor. If the key seals the ledger, the ledger first rotates
 * to a new key. Earlier signatures stay valid.
 *
 * @param key a public key of an actor or of the ledger, as text or as the path of a file
 */
public record KeyRevokeRequest(@Nullable String key, @Nullable String actor)
    implements Operation<KeyChangeResult> {
  public KeyRevokeRequest {
    RequestChecks.require((key == null) != (actor == null), "give either KEY or --actor");
  }

  @Override
  public KeyChangeResult execute(OperationContext context) throws IOException {
    PublicKey publicKey = key == null ? null : PublicKeyReader.readPublicKey(context, key);
    try (Ledger ledger = context.getLedger().open()) {
      var changer = new KeyChanger(context, ledger);
      return publicKey != null
          ? changer.revokeKey(publicKey)
          : changer.revokeActorKeys(requireNonNull(actor));
    }
  }
}
