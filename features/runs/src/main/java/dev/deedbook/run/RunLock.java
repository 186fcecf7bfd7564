package dev.deedbook.run;

import dev.deedbook.crypto.Digest;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.locks.LockSupport;

/**
 * Prevents two processes from executing one run. The operating system releases the lock when its
 * holder exits.
 */
final class RunLock implements Closeable {
  /** A terminating process may still be stopping its tasks. */
  private static final int LOCK_ATTEMPTS_MAX = 40;

  private static final long RETRY_DELAY_NANOS = 100_000_000;

  private final Path file;
  private final FileChannel channel;

  RunLock(UserDirectories home, String run) throws IOException {
    file = home.createCacheDirectory("runs").resolve(Digest.sha256(run).hex());
    channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    for (int attempt = 1; !tryLock(); attempt++) {
      if (attempt == LOCK_ATTEMPTS_MAX) {
        channel.close();
        throw LedgerException.createRefused(run + " is still running in another process");
      }
      LockSupport.parkNanos(RETRY_DELAY_NANOS);
    }
  }

  private boolean tryLock() throws IOException {
    try {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }

  /** Deletes the lock file. Only for a finished run, which cannot be resumed. */
  void deleteFile() throws IOException {
    Files.deleteIfExists(file);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
