package dev.deedbook.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class WriteReservationsTest {
  private final AtomicLong nowNanos = new AtomicLong();
  private final WriteReservations reservations = new WriteReservations(nowNanos::get);

  private void advanceClock(long millis) {
    nowNanos.addAndGet(Duration.ofMillis(millis).toNanos());
  }

  @Test
  void onlyTheHolderReleasesAReservation() {
    assertThat(reservations.tryReserve("a", "1")).isTrue();
    reservations.release("b", "1");
    reservations.release("a", "2");
    assertThat(reservations.tryReserve("b", "3")).isFalse();
    reservations.release("a", "1");
    assertThat(reservations.tryReserve("b", "3")).isTrue();
  }

  @Test
  void cooldownsAreProportionalToTheReservedTime() {
    assertThat(reservations.tryReserve("a", "1")).isTrue();
    advanceClock(100);
    reservations.release("a", "1");
    advanceClock(99);
    assertThat(reservations.tryReserve("b", "2")).isFalse();
    advanceClock(1);
    assertThat(reservations.tryReserve("b", "2")).isTrue();
    reservations.release("b", "2");
    advanceClock(299);
    assertThat(reservations.tryReserve("a", "3")).isFalse();
    advanceClock(1);
    assertThat(reservations.tryReserve("a", "3")).isTrue();
  }

  @Test
  void anActorThatNeverReleasesReservesAFifthOfTheTime() {
    int reservationCount = 0;
    for (int i = 0; i < 1000; i++) {
      reservationCount += reservations.tryReserve("a", "1") ? 1 : 0;
      advanceClock(100);
    }
    assertThat(reservationCount).isEqualTo(20);
  }
}
