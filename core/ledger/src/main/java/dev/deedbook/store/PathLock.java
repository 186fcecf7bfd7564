package dev.deedbook.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A file lock that excludes both threads and processes.
 *
 * <p>The operating system's lock belongs to the whole process, and closing any handle of the file
 * releases it. So a thread first acquires an in-process lock, and only its holder opens the file.
 */
public final class PathLock implements Closeable {
  private static final Map<Path, ReentrantLock> THREAD_LOCKS = new ConcurrentHashMap<>();
  private static final long RETRY_NANOS = 1_000_000;

  private final ReentrantLock threadLock;
  private final @Nullable FileChannel channel;

  private PathLock(ReentrantLock threadLock, @Nullable FileChannel channel) {
    this.threadLock = threadLock;
    this.channel = channel;
  }

  /**
   * Waits for the lock, creating the file if it does not exist. The path must contain no symbolic
   * link.
   */
  public static PathLock acquireExclusive(Path file) throws IOException {
    return acquire(file, false);
  }

  /** Waits until nobody holds the exclusive lock. The file must exist, and is only read. */
  public static PathLock acquireShared(Path file) throws IOException {
    return acquire(file, true);
  }

  /** Acquires only the in-process lock. {@code file} need not exist. */
  public static PathLock acquireInProcess(Path file) {
    return new PathLock(acquireThreadLock(file), null);
  }

  @SuppressWarnings("LockNotBeforeTry") // Released by close.
  private static ReentrantLock acquireThreadLock(Path file) {
    ReentrantLock threadLock = THREAD_LOCKS.computeIfAbsent(file, _ -> new ReentrantLock(true));
    if (threadLock.isHeldByCurrentThread()) {
      throw new IllegalStateException(
          "a ledger cannot be used from inside one of its own callbacks");
    }
    threadLock.lock();
    return threadLock;
  }

  private static PathLock acquire(Path file, boolean shared) throws IOException {
    ReentrantLock threadLock = acquireThreadLock(file);
    try {
      return new PathLock(threadLock, Uninterruptibles.run(() -> acquireFileLock(file, shared)));
    } catch (IOException | RuntimeException e) {
      threadLock.unlock();
      throw e;
    }
  }

  private static FileChannel acquireFileLock(Path file, boolean shared) throws IOException {
    FileChannel channel =
        shared
            ? FileChannel.open(file)
            : FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    try {
      if (channel.tryLock(0, Long.MAX_VALUE, shared) == null) {
        var watchdog = new LockWatchdog(file, channel);
        try {
          awaitLock(channel, shared);
        } finally {
          watchdog.finish();
        }
      }
      return channel;
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  private static void awaitLock(FileChannel channel, boolean shared) throws IOException {
    while (true) {
      try {
        channel.lock(0, Long.MAX_VALUE, shared);
        return;
      } catch (IOException e) {
        // The OS reports a false deadlock when two threads of one process use two ledgers. tryLock
        // never fails for that reason, and throws again on a real failure.
        if (!channel.isOpen()) {
          throw e;
        }
        if (channel.tryLock(0, Long.MAX_VALUE, shared) != null) {
          return;
        }
        LockSupport.parkNanos(RETRY_NANOS);
      }
    }
  }

  @Override
  public void close() throws IOException {
    try {
      if (channel != null) {
        channel.close();
      }
    } finally {
      threadLock.unlock();
    }
  }
}
