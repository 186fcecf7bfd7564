package dev.deedbook.api.admin;

import dev.deedbook.api.LedgerAccess;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.LedgerHeader;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.Actors;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.LedgerLocator;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Creates a ledger and its key, unless the ledger exists. If the settings name no ledger, it is
 * {@code .deedbook} in the working directory, even below another ledger.
 *
 * @param signed whether to pin a new key for each default actor and require signed decisions
 */
public record InitRequest(boolean signed) implements Operation<InitResult> {
  @Override
  public InitResult execute(OperationContext context) throws IOException {
    LedgerAccess access = context.getLedger();
    Store store =
        access.isExplicit()
            ? access.openStore()
            : access.openStore(context.resolvePath(LedgerLocator.DEFAULT_NAME));
    String displayName = access.isExplicit() ? access.formatLocation() : LedgerLocator.DEFAULT_NAME;
    RequestChecks.requireAtMostOne("signed rules", signed, context.settings().rules());
    Rules rules = context.readExplicitRules();
    UserDirectories home = context.getHome();
    Options options = access.createOptions();
    if (store.isShared() && options.keys().isEmpty() && store.peekCheckpoint() == null) {
      options = options.withKeys(List.of(home.createKey()));
    }
    try (Ledger ledger = Ledger.open(store, rules == null ? options : options.withRules(rules))) {
      boolean existed = ledger.exists();
      if (existed
          && rules != null
          && !rules.equals(ledger.read(snapshot -> snapshot.history().getRules()))) {
        throw new OperationFailedException(
            displayName
                + " is a ledger already, with other rules. `deedbook rules amend` changes them");
      }
      if (signed) {
        ledger.write(transaction ->
            transaction
                .getRuleOperations()
                .amendRules(pinDefaultActors(transaction.history().getRules(), home)));
      }
      LedgerHeader header =
          existed ? ledger.read(Snapshot::getHeader) : ledger.write(Snapshot::getHeader);
      PublicKey key = ledger.read(Snapshot::getSigner);
      Path keyFile = home.getKeyFile(key);
      return new InitResult(
          ledger.getLocation(),
          displayName,
          header.origin(),
          key,
          Files.exists(keyFile) ? keyFile : null,
          !existed);
    }
  }

  /** The actors that capture writes as make no decisions, so they need no key. */
  private static Rules pinDefaultActors(Rules rules, UserDirectories home) throws IOException {
    Rules.Builder amended = rules.toBuilder().requireSignatures(Rules.DECISION_KINDS);
    for (String actor : Actors.createDefaultRules().getRoles().keySet()) {
      if (rules.getRoles().containsKey(actor) && rules.getPinnedKeys(actor) == null) {
        amended.pin(actor, home.createKey().getPublicKey());
      }
    }
    return amended.build();
  }
}
