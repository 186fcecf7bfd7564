package dev.deedbook.store;

import dev.deedbook.ledger.error.LedgerException;
import java.io.IOException;

/** A store that this process writes directly: a directory or a database. */
public interface WritableStore extends Store {
  /**
   * Narrows {@code store} to a writable one.
   *
   * @throws LedgerException if it is read-only, as the store of a service is
   */
  static WritableStore requireWritable(Store store) throws LedgerException {
    if (store instanceof WritableStore writable) {
      return writable;
    }
    throw LedgerException.createRefused(
        "only the operator of "
            + store.getLocation()
            + " can do this, with --log naming its directory or its database");
  }

  /** Waits until no other session holds a lock. */
  WriteSession lockForWriting() throws IOException;
}
