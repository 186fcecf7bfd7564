package dev.deedbook.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** A read-only view of a ledger's bytes at one point in time. */
public interface StorageView extends Closeable {
  /** The signed checkpoint, or null if there is none. */
  byte @Nullable [] readCheckpoint() throws IOException;

  /** The number of bytes in a part; 0 if it does not exist. */
  long getLength(LedgerPart part) throws IOException;

  /** Opens {@code part} at {@code offset}. The caller closes the stream. */
  InputStream open(LedgerPart part, long offset) throws IOException;

  /** Like {@link #open}, for a caller that will not ask for other offsets. */
  default InputStream openSequentially(LedgerPart part, long offset) throws IOException {
    return open(part, offset);
  }

  /** The bytes of each anchor by its name. */
  default SortedMap<String, byte[]> readAnchors() throws IOException {
    return Collections.emptySortedMap();
  }

  /** Whether content was omitted intentionally, so that its absence is not corruption. */
  default boolean isContentOmitted() {
    return false;
  }

  /** Whether only the entries were shared, so that a missing checkpoint is not corruption. */
  default boolean isCheckpointOptional() {
    return false;
  }

  @Override
  default void close() throws IOException {}
}
