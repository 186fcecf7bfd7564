package dev.deedbook.store;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A store that is locked for reading. */
public interface ReadSession extends StorageView {
  /** Whether a ledger was ever completely created here. */
  boolean exists() throws IOException;

  /** A number that changes whenever anything writes to either part. */
  long getRevision() throws IOException;

  /**
   * Returns a snapshot of the current bytes, which stays readable after this session closes and
   * later commits follow.
   */
  StorageView createSnapshot() throws IOException;

  /** The marker by which a move blocks writers, or null. */
  byte @Nullable [] readMoveMarker() throws IOException;
}
