package dev.deedbook.server;

import dev.deedbook.ledger.Ledger;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens the ledgers of a service by name. */
public interface LedgerProvider {
  /** The name of the ledger at the service's root. */
  String DEFAULT_NAME = "default";

  /** Opens the ledger of this name, or returns null if there is none. The service closes it. */
  @Nullable Ledger open(String name) throws IOException;

  /** The names of the ledgers that exist now, and have not moved elsewhere. */
  default List<String> listNames() throws IOException {
    return List.of(DEFAULT_NAME);
  }
}
