package dev.deedbook.postgres;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A pool of connections to one database, opened on demand. Thread-safe. */
final class ConnectionPool {
  private static final int CONNECTIONS_MAX = 24;
  private static final Duration ACQUIRE_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(4);

  /**
   * The first operation on an acquired connection. It may be retried, so it must not record
   * anything.
   */
  interface ConnectionCallback<T> {
    T apply(PooledConnection connection) throws IOException;
  }

  private final DatabaseAddress address;
  private final Semaphore permits = new Semaphore(CONNECTIONS_MAX, true);
  private final Deque<PooledConnection> idleConnections = new ArrayDeque<>();
  private final Set<PooledConnection> activeConnections = new HashSet<>();
  private boolean isHeartbeatRunning;
  private boolean closed;

  ConnectionPool(DatabaseAddress address) {
    this.address = address;
  }

  /** Acquires a connection. Unless this throws, the caller must {@link #release} it. */
  <T> T acquire(ConnectionCallback<T> callback) throws IOException {
    while (true) {
      acquirePermit();
      PooledConnection connection = null;
      boolean reused = false;
      boolean isAcquired = false;
      try {
        connection = pollIdleConnection();
        reused = connection != null;
        connection = connection != null ? connection : new PooledConnection(address);
        markActive(connection);
        T result = callback.apply(connection);
        isAcquired = true;
        return result;
      } catch (IOException e) {
        // A server restart breaks every idle connection, which is detected only on use.
        if (!reused || !requireNonNull(connection).wasDisconnected()) {
          throw e;
        }
        closeIdleConnections();
      } finally {
        if (!isAcquired) {
          discard(connection);
        }
      }
    }
  }

  /** Runs a read-only callback on a connection, and then releases the connection. */
  <T> T withConnection(ConnectionCallback<T> callback) throws IOException {
    return acquire(connection -> {
      T result = callback.apply(connection);
      release(connection);
      return result;
    });
  }

  synchronized void release(PooledConnection connection) {
    if (closed || connection.hasFailed()) {
      discard(connection);
    } else {
      activeConnections.remove(connection);
      idleConnections.push(connection);
      permits.release();
    }
  }

  private synchronized void discard(@Nullable PooledConnection connection) {
    if (connection != null) {
      activeConnections.remove(connection);
      connection.close();
    }
    permits.release();
  }

  /** Waits uninterruptibly, like every other wait for a ledger. */
  private void acquirePermit() throws IOException {
    long deadline = System.nanoTime() + ACQUIRE_TIMEOUT.toNanos();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          if (permits.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
            return;
          }
          throw new IOException(
              "all "
                  + CONNECTIONS_MAX
                  + " connections to "
                  + address
                  + " were still in use after "
                  + ACQUIRE_TIMEOUT.toSeconds()
                  + " s");
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private synchronized @Nullable PooledConnection pollIdleConnection() throws IOException {
    if (closed) {
      throw new IOException("the database " + address + " was closed");
    }
    return idleConnections.poll();
  }

  private synchronized void markActive(PooledConnection connection) {
    activeConnections.add(connection);
    if (!isHeartbeatRunning) {
      isHeartbeatRunning = true;
      Thread.ofPlatform().daemon().name("deedbook-postgres").start(this::runHeartbeatLoop);
    }
  }

  private void runHeartbeatLoop() {
    while (true) {
      LockSupport.parkNanos(HEARTBEAT_INTERVAL.toNanos());
      synchronized (this) {
        isHeartbeatRunning = !activeConnections.isEmpty();
        if (!isHeartbeatRunning) {
          return;
        }
        // A connection that hangs must not block the heartbeats of the others.
        activeConnections.forEach(
            connection -> Thread.startVirtualThread(connection::sendHeartbeat));
      }
    }
  }

  private synchronized void closeIdleConnections() {
    idleConnections.forEach(PooledConnection::close);
    idleConnections.clear();
  }

  synchronized void close() {
    closed = true;
    closeIdleConnections();
  }
}
