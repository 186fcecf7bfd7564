package dev.deedbook.postgres;

import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.store.ReadSession;
import dev.deedbook.store.Store;
import dev.deedbook.store.WritableStore;
import dev.deedbook.store.WriteSession;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL database that holds any number of named ledgers. Thread-safe. It connects when it is
 * first used, and reconnects after an outage. The first write creates the tables.
 *
 * <p>A failure of the server is a plain {@link IOException}. As with a directory, the failed write
 * may or may not have been recorded.
 */
public final class Database implements Closeable {
  public static final String DEFAULT_LEDGER = "default";

  private static final Pattern LEDGER_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");

  private final DatabaseAddress address;
  private final ConnectionPool pool;

  private Database(DatabaseAddress address) {
    this.address = address;
    pool = new ConnectionPool(address);
  }

  /**
   * The database at a libpq or JDBC URL, such as {@code
   * postgres://user:password@host:port/database}.
   *
   * @throws IllegalArgumentException if {@code url} is malformed. The message omits the URL.
   */
  public static Database at(String url) {
    return at(url, null);
  }

  /** Like {@link #at(String)}, with a {@code password} that applies if {@code url} has none. */
  public static Database at(String url, @Nullable String password) {
    return new Database(new DatabaseAddress(url, password));
  }

  public static boolean isAddress(String text) {
    return text.matches("(?is)(jdbc:)?postgres(ql)?://.*");
  }

  public static boolean isLedgerName(String text) {
    return LEDGER_NAME.matcher(text).matches();
  }

  /** The URL without user, password and parameters. */
  public String getLocation() {
    return address.toString();
  }

  /** The ledger that the URL names with {@code ledger=}, or else the default one. */
  public WritableStore store() {
    return store(address.getLedgerName());
  }

  /**
   * Returns the store of the ledger {@code ledgerName}, which need not exist yet.
   *
   * @throws IllegalArgumentException unless {@link #isLedgerName} holds
   */
  public WritableStore store(String ledgerName) {
    if (!isLedgerName(ledgerName)) {
      throw new IllegalArgumentException(
          "a ledger's name has up to 64 letters, digits, dots, dashes and underscores, and starts with a letter or digit");
    }
    return new NamedStore(ledgerName);
  }

  /** Whether there is a ledger of this name. It waits for no writer. */
  public boolean hasLedger(String ledgerName) throws IOException {
    return isLedgerName(ledgerName) && readLedgerRow(ledgerName).checkpoint != null;
  }

  /** The names of its ledgers, except those that have moved elsewhere. It waits for no writer. */
  public List<String> listLedgerNames() throws IOException {
    return pool.withConnection(connection ->
        Migrations.prepareToRead(connection)
            ? connection.query(
                "SELECT name FROM deedbook.ledgers WHERE checkpoint IS NOT NULL AND move_mark IS NULL ORDER BY name",
                row -> row.getString(1))
            : List.of());
  }

  private LedgerRow readLedgerRow(String name) throws IOException {
    return pool.withConnection(connection ->
        Migrations.prepareToRead(connection)
            ? LedgerRow.read(connection, "", false, name)
            : new LedgerRow());
  }

  @Override
  public void close() {
    pool.close();
  }

  private final class NamedStore implements WritableStore {
    private final String name;

    NamedStore(String name) {
      this.name = name;
    }

    @Override
    public String getLocation() {
      return address + "?ledger=" + name;
    }

    @Override
    public boolean isShared() {
      return true;
    }

    @Override
    public ReadSession lockForReading() throws IOException {
      return DatabaseSession.openForReading(pool, name);
    }

    @Override
    public WriteSession lockForWriting() throws IOException {
      return DatabaseSession.openForWriting(pool, name);
    }

    @Override
    public byte @Nullable [] peekCheckpoint() throws IOException {
      return readLedgerRow(name).checkpoint;
    }

    /** Resolves only directories, so this database's password is never sent to another server. */
    @Override
    public Store resolveStore(String location) {
      return new DirectoryStore(Path.of(location), new DurableFiles());
    }
  }
}
