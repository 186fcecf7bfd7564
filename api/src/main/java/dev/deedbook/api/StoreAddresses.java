package dev.deedbook.api;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.postgres.Database;
import dev.deedbook.store.Store;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Opens a ledger's store by its address. */
public final class StoreAddresses {
  /** Commands in one process share their connections. */
  private static final Map<List<String>, Database> DATABASES = new ConcurrentHashMap<>();

  private StoreAddresses() {}

  /** The database at an address, with the password in PGPASSWORD unless the address has one. */
  public static Database getDatabase(OperationContext context, String address) {
    String password = context.getVariable("PGPASSWORD");
    try {
      return DATABASES.computeIfAbsent(
          List.of(address, requireNonNullElse(password, "")), _ -> Database.at(address, password));
    } catch (IllegalArgumentException e) {
      throw new InvalidRequestException(String.valueOf(e.getMessage()));
    }
  }

  public static boolean isAddress(String text) {
    return text.matches("(?s)(?i:jdbc:)?[A-Za-z][A-Za-z0-9+.-]*://.*");
  }

  public static Store openStore(OperationContext context, String address) {
    if (Database.isAddress(address)) {
      try {
        return getDatabase(context, address).store();
      } catch (IllegalArgumentException e) {
        throw new InvalidRequestException(String.valueOf(e.getMessage()));
      }
    }
    throw new InvalidRequestException(
        "the address of a ledger starts with https://, http:// or postgres://");
  }
}
