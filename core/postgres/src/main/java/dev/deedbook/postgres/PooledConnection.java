package dev.deedbook.postgres;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A JDBC connection whose statements are serialized by a lock. It is never reused after a failure.
 */
final class PooledConnection {
  /**
   * The timeouts release an unresponsive node's locks before waiting nodes time out. Sequential
   * scans are disabled because a plan made for a nearly empty table stays cached.
   */
  private static final String SETTINGS =
      """
      SET lock_timeout = '30s';
      SET idle_in_transaction_session_timeout = '20s';
      SET tcp_keepalives_idle = 10;
      SET tcp_keepalives_interval = 5;
      SET tcp_keepalives_count = 3;
      SET tcp_user_timeout = '25s';
      SET default_transaction_isolation = 'read committed';
      SET enable_seqscan = off;
      SET jit = off;
      SELECT set_config('synchronous_commit',
        CASE current_setting('synchronous_commit') WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END,
        false)
      """;

  /** Maps one row to a value. */
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private final DatabaseAddress address;
  private final Connection connection;
  private final ReentrantLock lock = new ReentrantLock();
  private volatile @Nullable IOException failure;

  /** The version of the schema that was last read through this connection; 0 for none. */
  int schemaVersion;

  PooledConnection(DatabaseAddress address) throws IOException {
    this.address = address;
    connection = JdbcConnector.connect(address);
    execute(SETTINGS);
  }

  void execute(String sql, @Nullable Object... values) throws IOException {
    query(sql, row -> true, values);
  }

  /**
   * Sends any number of statements in one round trip, and reads the rows of the last that has a
   * result.
   */
  <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... values)
      throws IOException {
    lock.lock();
    try {
      IOException previousFailure = failure;
      if (previousFailure != null) {
        throw new IOException(previousFailure.getMessage(), previousFailure.getCause());
      }
      try (PreparedStatement statement = connection.prepareStatement(sql)) {
        for (int i = 0; i < values.length; i++) {
          statement.setObject(i + 1, values[i]);
        }
        return readLastResultSet(statement, reader);
      }
    } catch (SQLException e) {
      throw closeWithFailure(
          new IOException("the database " + address + " failed: " + e.getMessage(), e));
    } finally {
      lock.unlock();
    }
  }

  private static <T> List<T> readLastResultSet(PreparedStatement statement, RowReader<T> reader)
      throws SQLException {
    ResultSet lastResultSet = null;
    for (boolean hasRows = statement.execute();
        hasRows || statement.getUpdateCount() >= 0;
        hasRows = statement.getMoreResults(PreparedStatement.KEEP_CURRENT_RESULT)) {
      lastResultSet = hasRows ? statement.getResultSet() : lastResultSet;
    }
    var rows = new ArrayList<T>();
    while (lastResultSet != null && lastResultSet.next()) {
      rows.add(reader.read(lastResultSet));
    }
    return rows;
  }

  /** Resets the server's idle-in-transaction timeout while this process is busy elsewhere. */
  void sendHeartbeat() {
    if (lock.tryLock()) {
      try {
        execute("SELECT 1");
      } catch (IOException e) {
        // The next statement reports it.
      } finally {
        lock.unlock();
      }
    }
  }

  boolean hasFailed() {
    return failure != null;
  }

  /** Whether the failure was a lost connection, as opposed to a rejected statement or a timeout. */
  boolean wasDisconnected() {
    IOException lastFailure = failure;
    return lastFailure != null
        && lastFailure.getCause() instanceof SQLException cause
        && !(cause.getCause() instanceof InterruptedIOException)
        && String.valueOf(cause.getSQLState()).matches("08...|57P0.");
  }

  /** Closes the connection, which rolls back and unlocks, and returns the reason. */
  IOException closeWithFailure(IOException reason) {
    failure = reason;
    close();
    return reason;
  }

  void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      // The server cleans up after a connection however it ends.
    }
  }
}
