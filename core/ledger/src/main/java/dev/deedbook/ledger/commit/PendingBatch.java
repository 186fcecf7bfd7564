package dev.deedbook.ledger.commit;

import dev.deedbook.json.JsonWriter;
import dev.deedbook.ledger.chain.ChainState;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.store.StorageView;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The buffered lines of an uncommitted batch, readable as if they were already stored. */
public final class PendingBatch implements StorageView {
  final JsonWriter entries = new JsonWriter();
  final JsonWriter content = new JsonWriter();
  private final StorageView stored;
  private final long entriesStart;
  private final long contentStart;

  /** Creates an empty batch at the end of {@code chain}. */
  public PendingBatch(StorageView stored, ChainState chain) {
    this.stored = stored;
    entriesStart = chain.getEndOffset(LedgerPart.ENTRIES);
    contentStart = chain.getEndOffset(LedgerPart.CONTENT);
  }

  JsonWriter getBuffer(LedgerPart part) {
    return part == LedgerPart.ENTRIES ? entries : content;
  }

  private long getStartOffset(LedgerPart part) {
    return part == LedgerPart.ENTRIES ? entriesStart : contentStart;
  }

  /**
   * Returns the buffer for a new line. Adds a newline first if an editor removed the last stored
   * one.
   */
  public JsonWriter startLine(LedgerPart part) throws IOException {
    if (getBuffer(part).length() == 0 && getStartOffset(part) > 0) {
      try (InputStream in = stored.open(part, getStartOffset(part) - 1)) {
        if (in.read() != '\n') {
          getBuffer(part).writeAscii('\n');
        }
      }
    }
    return getBuffer(part);
  }

  @Override
  public byte @Nullable [] readCheckpoint() throws IOException {
    return stored.readCheckpoint();
  }

  @Override
  public long getLength(LedgerPart part) {
    return getStartOffset(part) + getBuffer(part).length();
  }

  @Override
  public InputStream open(LedgerPart part, long offset) throws IOException {
    if (offset < getStartOffset(part)) {
      return stored.open(part, offset);
    }
    int from = Math.toIntExact(offset - getStartOffset(part));
    return new ByteArrayInputStream(
        getBuffer(part).getBuffer(), from, getBuffer(part).length() - from);
  }
}
