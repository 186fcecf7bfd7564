package dev.deedbook.server;

import dev.deedbook.event.JsonValueCounter;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/**
 * The resource limits that all requests share. A request that waits for its client holds only
 * {@code bufferPool}, which never blocks, and its entry in {@code transfers}.
 *
 * @param slots a permit for each request that is being processed
 * @param bodyBytes for the bodies that are being processed. Processing takes several times a body's
 *     size, so only one body of the maximum size fits, together with small ones.
 * @param bodyValues for the JSON values in those bodies
 */
record ServerCapacity(
    Semaphore slots,
    ResourceBudget bodyBytes,
    ResourceBudget bodyValues,
    Semaphore bufferPool,
    TransferLimiter transfers) {
  private static final int SLOTS_MAX = 1024;
  private static final int BUFFER_POOL_BYTES = 32 << 20;
  private static final int TRANSFERS_MAX = 1024;
  private static final long TRANSFER_BYTES_MAX = 2L << 30;

  ServerCapacity() {
    this(
        new Semaphore(SLOTS_MAX),
        new ResourceBudget(RequestBody.BYTES_MAX * 3 / 2),
        new ResourceBudget(JsonValueCounter.VALUES_MAX * 3 / 2),
        new Semaphore(BUFFER_POOL_BYTES),
        new TransferLimiter(TRANSFERS_MAX, TRANSFER_BYTES_MAX, Duration.ofSeconds(1)));
  }

  int countRequestsInProcess() {
    return SLOTS_MAX - slots.availablePermits();
  }

  /** One request's permit from {@link #slots}. Not thread-safe. */
  static final class Slot {
    private final Semaphore slots;
    private boolean isHeld;

    Slot(Semaphore slots) {
      this.slots = slots;
    }

    /** Throws {@link HttpStatusException} if none is free. */
    void acquire() {
      isHeld = isHeld || slots.tryAcquire();
      if (!isHeld) {
        throw HttpStatusException.createBusy();
      }
    }

    void release() {
      slots.release(isHeld ? 1 : 0);
      isHeld = false;
    }
  }
}
