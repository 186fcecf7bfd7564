package dev.deedbook.server;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a transaction that lost a conflict retry while other writes to its ledger wait, so that a
 * busy ledger cannot starve it. Thread-safe.
 *
 * <p>A client cannot use this to block others. A reservation lasts at most {@link #DURATION_MAX},
 * and a write waits for at most one. Cooldowns limit the reserved time to a half for all actors
 * together, and to a fifth for one actor.
 */
final class WriteReservations {
  static final Duration DURATION_MAX = Duration.ofSeconds(1);
  private static final int ACTOR_COOLDOWN_FACTOR = 4;

  private record Reservation(
      String actor, String transactionId, long startNanos, CountDownLatch released) {
    boolean isFor(String otherActor, String otherTransactionId) {
      return actor.equals(otherActor) && transactionId.equals(otherTransactionId);
    }

    long getDeadlineNanos() {
      return startNanos + DURATION_MAX.toNanos();
    }
  }

  private final LongSupplier nanoClock;
  private final Map<String, Long> actorCooldownEndNanos = new HashMap<>();
  private long cooldownEndNanos;
  private volatile @Nullable Reservation current;

  WriteReservations(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
    cooldownEndNanos = nanoClock.getAsLong();
  }

  /** Reserves the ledger, unless it is reserved or a cooldown applies. Returns whether it did. */
  synchronized boolean tryReserve(String actor, String transactionId) {
    long nowNanos = nanoClock.getAsLong();
    Reservation reservation = current;
    if (reservation != null && nowNanos - reservation.getDeadlineNanos() >= 0) {
      release(reservation.actor(), reservation.transactionId());
    }
    actorCooldownEndNanos.values().removeIf(endNanos -> nowNanos - endNanos >= 0);
    if (current != null
        || nowNanos - cooldownEndNanos < 0
        || actorCooldownEndNanos.containsKey(actor)) {
      return false;
    }
    current = new Reservation(actor, transactionId, nowNanos, new CountDownLatch(1));
    return true;
  }

  /** Ends the transaction's reservation, if it has one, and starts the cooldowns. */
  synchronized void release(String actor, String transactionId) {
    Reservation reservation = current;
    if (reservation == null || !reservation.isFor(actor, transactionId)) {
      return;
    }
    long heldNanos =
        Math.min(nanoClock.getAsLong() - reservation.startNanos(), DURATION_MAX.toNanos());
    cooldownEndNanos = reservation.startNanos() + 2 * heldNanos;
    actorCooldownEndNanos.put(
        actor, reservation.startNanos() + (1 + ACTOR_COOLDOWN_FACTOR) * heldNanos);
    current = null;
    reservation.released().countDown();
  }

  /** Waits until the current reservation, if any, is released or expires. */
  void awaitRelease() {
    awaitRelease(current);
  }

  private void awaitRelease(@Nullable Reservation reservation) {
    if (reservation == null) {
      return;
    }
    try {
      long remainingNanos = reservation.getDeadlineNanos() - nanoClock.getAsLong();
      var _ = reservation.released().await(remainingNanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      throw HttpStatusException.createBusy();
    }
  }

  /** Like {@link #awaitRelease()}, but returns at once if this transaction has the reservation. */
  void awaitReleaseUnlessHeldBy(String actor, String transactionId) {
    Reservation reservation = current;
    if (reservation != null && !reservation.isFor(actor, transactionId)) {
      awaitRelease(reservation);
    }
  }
}
