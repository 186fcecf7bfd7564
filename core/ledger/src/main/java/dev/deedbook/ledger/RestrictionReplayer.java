package dev.deedbook.ledger;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.AccessToken;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.recovery.Recovery;
import java.io.IOException;
import java.util.HashSet;

/** Reapplies the erasures and revocations of lost entries. */
final class RestrictionReplayer {
  private RestrictionReplayer() {}

  static void reapplyRestrictions(
      Recovery.LostRestrictions lost, boolean isSignerRetired, Transaction transaction)
      throws IOException {
    if (isSignerRetired) {
      transaction.getKeyOperations().rotateKey();
    }
    var revokedTokens = new HashSet<Json>();
    for (LedgerEvent event : lost.known()) {
      switch (requireNonNull(event.getType())) {
        case ERASURE -> transaction.append(event);
        case REVOCATION ->
            revokeKey(PublicKey.fromHex(event.json().get("key").asText()), transaction);
        default -> revokedTokens.add(event.json().get("hash"));
      }
    }
    for (AccessToken token : transaction.listTokens()) {
      if (!token.revoked()
          && (!lost.isComplete() || revokedTokens.contains(Json.of(token.hash().hex())))) {
        transaction.getEventOperations().putToken(token.asRevoked());
      }
    }
  }

  /** The key need not be in the ledger any more: the entry that added it may be lost too. */
  private static void revokeKey(PublicKey key, Transaction transaction) throws IOException {
    if (key.equals(transaction.getSigner())) {
      transaction.getKeyOperations().rotateKey();
    }
    transaction.getKeyOperations().appendRevocation(key);
  }
}
