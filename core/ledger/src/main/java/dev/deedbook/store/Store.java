package dev.deedbook.store;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The readable storage of one ledger. A {@link WritableStore} also accepts writes. */
public interface Store {
  /** Identifies this store among all stores, and is shown to users. */
  String getLocation();

  /** Whether a location is that of a shared store, rather than a directory. */
  static boolean isAddress(String location) {
    return location.contains("://");
  }

  /**
   * Whether nodes with separate home directories use this store. Its location is then a URL, and
   * each node checks it against the newest checkpoint that the node has seen.
   */
  default boolean isShared() {
    return false;
  }

  /**
   * Opens a read-only session on the state between two commits. Later commits are not visible to
   * it.
   */
  ReadSession lockForReading() throws IOException;

  /** The checkpoint, read without a lock and so possibly torn. Null if there is none. */
  byte @Nullable [] peekCheckpoint() throws IOException;

  /** Returns the store at {@code location}, which must be a path and not a URL. */
  Store resolveStore(String location);
}
