package dev.deedbook.ledger;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.ledger.keys.WriterKeyring;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Uses, rotates and revokes keys, as part of a {@link Transaction}. */
public final class KeyOperations {
  private final Transaction transaction;
  private final WriterKeyring keyring;
  private final UserDirectories home;

  KeyOperations(Transaction transaction, WriterKeyring secrets, UserDirectories home) {
    this.transaction = transaction;
    this.keyring = secrets;
    this.home = home;
  }

  /**
   * Computes an HMAC of {@code contentHash} under the ledger's hash key. It can be stored inline to
   * detect repeated content, without enabling a dictionary attack on that content.
   */
  public Digest computeKeyedHash(Digest contentHash) {
    try {
      transaction.requireOperator();
      return keyring.getHashKey(transaction.stored).computeHmac(contentHash);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Transfers the ledger to a new key, which is stored first. */
  void rotateKey() throws IOException {
    transaction.requireOperator();
    transaction.append(keyring.createRotationEvent(home.createKey(), transaction.stored));
  }

  /**
   * Revokes {@code key}, so that later records signed with it are refused.
   *
   * @throws LedgerException if {@code key} is the current signing key, or was never a key of the
   *     ledger or of an actor
   */
  public void revokeKey(PublicKey key) throws IOException {
    Rules rules = transaction.history().getRules();
    if (key.equals(transaction.getSigner())) {
      throw LedgerException.createRefused(
          "key "
              + key.bytes().toShortHex()
              + " is the ledger's current signing key, so it must be rotated first");
    }
    if (!transaction.listSigners().contains(key)
        && rules.getPinnedActors().stream()
            .noneMatch(actor -> requireNonNull(rules.getPinnedKeys(actor)).contains(key))) {
      throw LedgerException.createRefused(
          key + " is neither a key of this ledger nor of one of its actors");
    }
    appendRevocation(key);
  }

  /** Revokes {@code key}, which need not occur in the ledger, unless it is already revoked. */
  void appendRevocation(PublicKey key) throws IOException {
    if (!transaction.isRevoked(key)) {
      transaction.append(
          new LedgerEvent(
              LedgerEvent.createBuilder(LedgerEvent.Type.REVOCATION)
                  .put("key", key.hex())
                  .build()));
    }
  }
}
