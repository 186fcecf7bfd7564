package dev.deedbook.store;

import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileLockInterruptionException;

/**
 * Retries a channel operation that an interrupt aborted, and then restores the interrupt status.
 */
final class Uninterruptibles {
  private Uninterruptibles() {}

  interface Step<T> {
    T run() throws IOException;
  }

  static <T> T run(Step<T> step) throws IOException {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return step.run();
        } catch (ClosedByInterruptException | FileLockInterruptionException e) {
          interrupted |= Thread.interrupted();
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
