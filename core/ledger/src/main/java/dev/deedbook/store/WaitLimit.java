package dev.deedbook.store;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How long the current thread waits for another process: for a lock that it holds, or for a service
 * that is down. By default a writer waits for a lock without limit.
 */
public final class WaitLimit {
  /** Work that may wait for another process. */
  public interface Task<T extends @Nullable Object>
      extends ScopedValue.CallableOp<T, IOException> {}

  /** A lock was not released within the limit. */
  public static final class TimeoutException extends IOException {
    private static final long serialVersionUID = 1;

    TimeoutException(Path lock, Duration timeout) {
      super(
          "another process has held the lock "
              + lock
              + " for over "
              + timeout.toSeconds()
              + " s; it may be suspended");
    }
  }

  private static final ScopedValue<Duration> TIMEOUT = ScopedValue.newInstance();
  private static final ScopedValue<Consumer<Path>> LISTENER = ScopedValue.newInstance();

  private WaitLimit() {}

  /** Runs {@code task}, which waits up to {@code timeout} for each lock and retries no request. */
  public static <T extends @Nullable Object> T call(Duration timeout, Task<T> task)
      throws IOException {
    return ScopedValue.where(TIMEOUT, timeout).call(task);
  }

  /** Runs {@code task}, and passes each lock for which it waits noticeably to {@code listener}. */
  public static <T extends @Nullable Object> T callWithListener(
      Consumer<Path> listener, Task<T> task) throws IOException {
    return ScopedValue.where(LISTENER, listener).call(task);
  }

  /** Null if there is no limit. */
  public static @Nullable Duration getTimeout() {
    return TIMEOUT.isBound() ? TIMEOUT.get() : null;
  }

  static Consumer<Path> getListener() {
    return LISTENER.orElse(_ -> {});
  }
}
