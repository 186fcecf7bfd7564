package dev.deedbook.server;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Limits the total amount of a resource that all requests hold. A request waits for its share, with
 * a timeout. Thread-safe.
 */
final class ResourceBudget {
  /** Shorter than the hook timeout of every agent. */
  private static final int ACQUIRE_TIMEOUT_SECONDS = 15;

  private final Semaphore availablePermits;

  ResourceBudget(int amount) {
    availablePermits = new Semaphore(amount);
  }

  /** The amount that one request holds. Not thread-safe. */
  final class Reservation implements AutoCloseable {
    private int permitCount;

    /**
     * Acquires or releases permits, so that exactly {@code amount} are held.
     *
     * @throws HttpStatusException if they are not available within the timeout
     */
    Reservation resize(int amount) {
      try {
        if (amount < permitCount) {
          availablePermits.release(permitCount - amount);
        } else if (amount > permitCount
            && !availablePermits.tryAcquire(
                amount - permitCount, ACQUIRE_TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
          throw HttpStatusException.createBusy();
        }
      } catch (InterruptedException e) {
        throw HttpStatusException.createBusy();
      }
      permitCount = amount;
      return this;
    }

    @Override
    public void close() {
      resize(0);
    }
  }

  Reservation createReservation() {
    return new Reservation();
  }
}
