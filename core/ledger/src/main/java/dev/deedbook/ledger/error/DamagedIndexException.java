package dev.deedbook.ledger.error;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A page of the index failed its checksum. The index is discarded, so a retry rebuilds it. */
public final class DamagedIndexException extends IOException {
  private static final long serialVersionUID = 1;

  public DamagedIndexException(Path directory) {
    super("the index in " + directory + " was damaged, and is now discarded. Try again");
  }

  /** Runs {@code task}, and again if it meets a corrupt index. It must be safe to repeat. */
  public static <T extends @Nullable Object> T retryOnce(
      ScopedValue.CallableOp<T, IOException> task) throws IOException {
    try {
      return task.call();
    } catch (DamagedIndexException e) {
      return task.call();
    }
  }
}
