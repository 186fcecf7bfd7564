package dev.deedbook.record;

import dev.deedbook.crypto.Bytes;
import org.jspecify.annotations.Nullable;

/** The author of a record. It is unauthenticated without a signature under a pinned key. */
public record Author(String id, Role role, @Nullable Signature signature) {
  /** An unverified signature. Either component can be malformed. */
  public record Signature(String keyId, Bytes bytes) {}

  public Author(String id, Role role) {
    this(id, role, null);
  }
}
