package dev.deedbook.api.admin;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.input.PublicKeyReader;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.Transaction;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rotates and revokes the keys of an open ledger and of its actors. */
final class KeyChanger {
  private final OperationContext context;
  private final UserDirectories home;
  private final Ledger ledger;
  private final PublicKey initialSigner;

  /** Fails if {@code ledger} does not exist, which a write would otherwise create. */
  KeyChanger(OperationContext context, Ledger ledger) throws IOException {
    this.context = context;
    this.ledger = ledger;
    home = context.getHome();
    initialSigner = ledger.read(Snapshot::getSigner);
  }

  KeyChangeResult rotateLedgerKey(boolean revokeOldKey) throws IOException {
    boolean oldKeyInKeyFile =
        ledger.getOptions().keys().stream()
            .anyMatch(key -> key.getPublicKey().equals(initialSigner));
    PublicKey newKey = ledger.rotateKey(revokeOldKey);
    List<PublicKey> revokedKeys = revokeOldKey ? List.of(initialSigner) : List.of();
    transferTrust(revokedKeys);
    Path retiredKeyFile = home.getRetiredKeyFile(initialSigner);
    return new KeyChangeResult(
        newKey,
        revokedKeys,
        new KeyChangeResult.LedgerKeyFiles(
            home.getKeyFile(newKey),
            Files.exists(retiredKeyFile) ? retiredKeyFile : null,
            oldKeyInKeyFile));
  }

  KeyChangeResult revokeKey(PublicKey key) throws IOException {
    return key.equals(initialSigner)
        ? rotateLedgerKey(true)
        : commitChange(_ -> new KeyChangeResult(null, List.of(key), null));
  }

  KeyChangeResult revokeActorKeys(String actor) throws IOException {
    return commitChange(
        transaction -> new KeyChangeResult(null, listActiveKeys(transaction, actor), null));
  }

  /** Generates the new key if {@code keyArgument} is null. */
  KeyChangeResult rotateActorKey(String actor, @Nullable String keyArgument) throws IOException {
    return commitChange(transaction -> {
      List<PublicKey> activeKeys = listActiveKeys(transaction, actor);
      if (keyArgument == null && actor.startsWith(CaptureActors.APPROVER)) {
        throw LedgerException.createRefused(
            "an approver's key needs a passphrase. Create one with `deedbook approver add`, and give it with --key");
      }
      PublicKey newKey =
          keyArgument != null
              ? PublicKeyReader.readPublicKey(context, keyArgument)
              : home.createKey().getPublicKey();
      // Each pinned key is either active or revoked.
      if (activeKeys.contains(newKey) || transaction.isRevoked(newKey)) {
        throw LedgerException.createRefused(
            "the key " + newKey + " was used before; give a new one");
      }
      transaction
          .getRuleOperations()
          .amendRules(transaction.history().getRules().toBuilder().pin(actor, newKey).build());
      return new KeyChangeResult(newKey, activeKeys, null);
    });
  }

  private static List<PublicKey> listActiveKeys(Transaction transaction, String actor)
      throws LedgerException {
    List<PublicKey> pinnedKeys = transaction.history().getRules().getPinnedKeys(actor);
    if (pinnedKeys == null) {
      throw LedgerException.createRefused(
          "the rules pin no key for " + JsonException.quoteExcerpt(actor));
    }
    return pinnedKeys.stream().filter(key -> !transaction.isRevoked(key)).toList();
  }

  /** Runs {@code preparation} and revokes the keys that it lists, in one transaction. */
  private KeyChangeResult commitChange(Ledger.Callback<Transaction, KeyChangeResult> preparation)
      throws IOException {
    KeyChangeResult result =
        ledger.write(transaction -> {
          KeyChangeResult change = preparation.run(transaction);
          for (PublicKey key : change.revokedKeys()) {
            transaction.getKeyOperations().revokeKey(key);
          }
          return change;
        });
    ledger.retireKeys();
    transferTrust(result.revokedKeys());
    return result;
  }

  /**
   * A key in a key file is trusted through {@code trust add}, which must end with its revocation.
   */
  private void transferTrust(List<PublicKey> revokedKeys) throws IOException {
    List<PublicKey> signers = ledger.read(Snapshot::listSigners);
    for (PublicKey key : revokedKeys) {
      if (home.removeTrustedKey(key) && signers.contains(key)) {
        home.addTrustedKey(signers.getLast());
      }
    }
  }
}
