package dev.deedbook.api;

import dev.deedbook.ledger.Ledger;
import java.io.Closeable;
import java.io.IOException;
import java.util.LinkedHashMap;

/**
 * Ledgers that stay open from one command to the next, in a process that serves many. Thread-safe.
 */
public final class LedgerCache implements Closeable {
  private static final int OPEN_MAX = 16;

  private final LinkedHashMap<String, Ledger> ledgersByRecency = new LinkedHashMap<>();

  /** Opens a ledger. */
  public interface Opener {
    Ledger open() throws IOException;
  }

  /** Returns the ledger for {@code key}. Closing an evicted ledger is safe while it is in use. */
  public Ledger getOrOpen(String key, Opener opener) throws IOException {
    Ledger ledger;
    Ledger oldest;
    synchronized (this) {
      ledger = ledgersByRecency.containsKey(key) ? ledgersByRecency.get(key) : opener.open();
      ledgersByRecency.putLast(key, ledger);
      oldest =
          ledgersByRecency.size() > OPEN_MAX ? ledgersByRecency.pollFirstEntry().getValue() : null;
    }
    if (oldest != null) {
      oldest.close();
    }
    return ledger;
  }

  @Override
  public synchronized void close() throws IOException {
    for (Ledger ledger : ledgersByRecency.values()) {
      ledger.close();
    }
  }
}
