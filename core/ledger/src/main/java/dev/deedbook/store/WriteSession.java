package dev.deedbook.store;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonWriter;
import java.io.IOException;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** A store that is locked for writing. */
public interface WriteSession extends ReadSession {
  /** Bytes that were truncated from the end of a part, and the file that preserves them. */
  record QuarantinedTail(LedgerPart part, String file, long length, Digest sha256) {}

  /** Durably creates the ledger. After a crash, either all of it exists or none of it. */
  void create(byte[] entries, byte[] checkpoint) throws IOException;

  /**
   * Durably undoes {@link #create} in the same session, before anything else was appended. After a
   * crash, either all of the ledger exists or none of it.
   */
  void undoCreate() throws IOException;

  /** Appends content and then entries. They are durable once {@link #writeCheckpoint} returns. */
  void append(JsonWriter content, JsonWriter entries) throws IOException;

  /** Durably replaces the checkpoint, and never before what was appended is durable. */
  void writeCheckpoint(byte[] checkpoint) throws IOException;

  /**
   * Durably moves the bytes of {@code part} after {@code offset} to quarantine, keyed by {@code
   * ledgerSize}.
   */
  void quarantineTail(LedgerPart part, long offset, long ledgerSize) throws IOException;

  /** Durably stores an anchor, unless there is one of that name. */
  void addAnchor(String name, byte[] anchor) throws IOException;

  /**
   * Removes the content lines of erased entries, durably by the next {@link #writeCheckpoint}.
   * After a crash each line is complete or absent.
   */
  void removeContent(LongPredicate isErased) throws IOException;

  /** Durably deletes all quarantined tails and temporary copies of content. */
  void deleteQuarantinedTails() throws IOException;

  /** Lists the tails that were quarantined while the ledger had {@code ledgerSize} entries. */
  List<QuarantinedTail> listQuarantinedTails(long ledgerSize) throws IOException;

  /** Durably sets or removes the {@link #readMoveMarker}, whether or not a ledger exists here. */
  void writeMoveMarker(byte @Nullable [] marker) throws IOException;

  /**
   * Durably replaces both parts and the checkpoint with those of {@code ledger}. A crash may leave
   * a mix of old and new data.
   */
  void copyFrom(StorageView ledger) throws IOException;
}
