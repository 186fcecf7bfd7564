package dev.deedbook.server;

import dev.deedbook.api.LedgerAccess;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.StoreAddresses;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Options;
import dev.deedbook.postgres.Database;
import dev.deedbook.store.Store;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Selects the ledgers that a service hosts: one in a directory, or all in a database. */
final class ServedLedgerSelector {
  private ServedLedgerSelector() {}

  static LedgerProvider resolve(OperationContext context, @Nullable String databaseUrl)
      throws IOException {
    LedgerAccess access = context.getLedger();
    Options options = access.createOptions().withHopCredential(null);
    String address = databaseUrl != null ? databaseUrl : access.getAddress();
    if (address != null && (databaseUrl != null || Database.isAddress(address))) {
      return fromDatabase(StoreAddresses.getDatabase(context, address), options);
    }
    RequestChecks.require(
        !access.isRemote(), "a service needs a directory or a database, not another service");
    Store store = access.openStore();
    return name -> {
      if (!name.equals(LedgerProvider.DEFAULT_NAME)) {
        return null;
      }
      Ledger ledger = Ledger.open(store, options);
      // Fails at start-up if the ledger is damaged or its key is missing.
      ledger.create();
      return ledger;
    };
  }

  /** A ledger is created with its first token, so no request can create one. */
  private static LedgerProvider fromDatabase(Database database, Options options) {
    RequestChecks.require(
        !options.keys().isEmpty(),
        "a node needs the ledgers' secret keys as files: give --key-file, or set DEEDBOOK_KEY_FILE");
    return new LedgerProvider() {
      @Override
      public @Nullable Ledger open(String name) throws IOException {
        Store store =
            name.equals(DEFAULT_NAME)
                ? database.store()
                : Database.isLedgerName(name) ? database.store(name) : null;
        return store == null || store.peekCheckpoint() == null ? null : Ledger.open(store, options);
      }

      @Override
      public List<String> listNames() throws IOException {
        return database.listLedgerNames();
      }
    };
  }
}
