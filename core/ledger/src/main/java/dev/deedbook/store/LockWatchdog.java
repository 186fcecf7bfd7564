package dev.deedbook.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reports and ends a blocking wait for a file lock, which has no timeout of its own. Polling
 * instead would starve behind a writer that takes the lock again at once.
 */
final class LockWatchdog {
  private static final Duration REPORT_DELAY = Duration.ofSeconds(3);

  private final CountDownLatch finished = new CountDownLatch(1);
  private final AtomicBoolean isDecided = new AtomicBoolean();
  private final Path file;
  private final @Nullable Duration timeout = WaitLimit.getTimeout();

  /** Starts watching a wait on {@code channel}, which it closes at the timeout. */
  LockWatchdog(Path file, FileChannel channel) {
    this.file = file;
    Consumer<Path> listener = WaitLimit.getListener();
    Thread.ofPlatform().daemon().start(() -> monitorWait(channel, listener));
  }

  private void monitorWait(FileChannel channel, Consumer<Path> listener) {
    try {
      Duration remaining = timeout;
      if (remaining == null || remaining.compareTo(REPORT_DELAY) > 0) {
        if (awaitFinish(REPORT_DELAY)) {
          return;
        }
        listener.accept(file);
        remaining = remaining == null ? null : remaining.minus(REPORT_DELAY);
      }
      if (remaining != null && !awaitFinish(remaining) && isDecided.compareAndSet(false, true)) {
        channel.close();
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException("cannot end the wait for " + file, e);
    }
  }

  private boolean awaitFinish(Duration duration) throws InterruptedException {
    return finished.await(duration.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Ends the watch, and throws if the timeout came first. */
  void finish() throws WaitLimit.TimeoutException {
    finished.countDown();
    if (!isDecided.compareAndSet(false, true)) {
      throw new WaitLimit.TimeoutException(file, requireNonNull(timeout));
    }
  }
}
