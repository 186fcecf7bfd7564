package dev.deedbook.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransferLimiterTest {
  /** Blocks in a transfer until it is interrupted. */
  private static Thread startIdleClient(TransferLimiter transfers, long bufferedBytes)
      throws InterruptedException {
    var started = new CountDownLatch(1);
    Thread thread =
        Thread.startVirtualThread(() -> {
          TransferLimiter.Transfer transfer = transfers.startTransfer(bufferedBytes);
          try (transfer) {
            started.countDown();
            while (!Thread.currentThread().isInterrupted()) {
              LockSupport.park();
            }
          }
        });
    started.await();
    return thread;
  }

  @ParameterizedTest
  @CsvSource({"2, 1000", "1000, 25"})
  @Timeout(60)
  void theClientThatHasBeenIdleLongestIsDisconnectedAtEitherLimit(int countMax, long bytesMax)
      throws InterruptedException {
    var transfers = new TransferLimiter(countMax, bytesMax, Duration.ZERO);
    try (TransferLimiter.Transfer progressing = transfers.startTransfer(10)) {
      Thread idle = startIdleClient(transfers, 10);
      progressing.reportProgress(10);
      Thread newest = startIdleClient(transfers, 10);
      idle.join();
      assertThat(newest.isAlive()).isTrue();
      assertThat(newest.isInterrupted()).isFalse();
      newest.interrupt();
    }
  }

  @Test
  void aBufferOverflowsToAFileAndReturnsItsShareOfThePool() throws IOException {
    var pool = new Semaphore(100_000);
    var bytes = new byte[1_000_003];
    new Random(1).nextBytes(bytes);
    try (var buffer = new SpillBuffer(pool)) {
      buffer.write(bytes, 0, 7);
      buffer.write(bytes, 7, bytes.length - 7);
      assertThat(pool.availablePermits()).isLessThan(100_000);
      assertThat(buffer.openStream().readAllBytes()).isEqualTo(bytes);
      assertThat(buffer.openStream().readAllBytes()).isEqualTo(bytes);
    }
    assertThat(pool.availablePermits()).isEqualTo(100_000);
  }
}
