package dev.deedbook.server;

import java.time.Duration;
import java.util.LinkedHashSet;

/**
 * The requests that are reading from or writing to their clients. Beyond its limits, it disconnects
 * the client that has been idle longest, so that slow clients displace only each other.
 * Thread-safe.
 */
final class TransferLimiter {
  private final int countMax;
  private final long bufferedBytesMax;
  private final Duration idleTimeMin;

  /** The one that has been idle longest comes first. */
  private final LinkedHashSet<Transfer> active = new LinkedHashSet<>();

  private long bufferedBytes;

  /** A client that has made progress within {@code idleTimeMin} is never disconnected. */
  TransferLimiter(int countMax, long bufferedBytesMax, Duration idleTimeMin) {
    this.countMax = countMax;
    this.bufferedBytesMax = bufferedBytesMax;
    this.idleTimeMin = idleTimeMin;
  }

  /**
   * While it is open its thread may be interrupted, which closes the channel that it is blocked on.
   */
  final class Transfer implements AutoCloseable {
    private final Thread thread = Thread.currentThread();
    private long heldBytes;
    private long progressNanos;

    /** Records that the client is not idle, and how many bytes are buffered for it now. */
    void reportProgress(long byteCount) {
      synchronized (TransferLimiter.this) {
        remove(this);
        heldBytes = byteCount;
        bufferedBytes += byteCount;
        progressNanos = System.nanoTime();
        active.add(this);
        evictIdleTransfers(progressNanos);
      }
    }

    @Override
    public void close() {
      synchronized (TransferLimiter.this) {
        remove(this);
      }
      // An interrupt that came after the last read must not reach the ledger's files.
      Thread.interrupted();
    }
  }

  Transfer startTransfer(long bufferedByteCount) {
    var transfer = new Transfer();
    transfer.reportProgress(bufferedByteCount);
    return transfer;
  }

  private void evictIdleTransfers(long nowNanos) {
    while (active.size() > 1
        && (active.size() > countMax || bufferedBytes > bufferedBytesMax)
        && nowNanos - active.getFirst().progressNanos >= idleTimeMin.toNanos()) {
      Transfer idle = active.getFirst();
      remove(idle);
      idle.thread.interrupt();
    }
  }

  private void remove(Transfer transfer) {
    if (active.remove(transfer)) {
      bufferedBytes -= transfer.heldBytes;
    }
  }
}
