package dev.deedbook.ledger.chain;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.store.StorageView;
import dev.deedbook.stream.LineBlockReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** A forward cursor over the content store, whose items are ordered by entry number. */
public final class ContentCursor implements Closeable {
  /** An item that matches its commitment, and the byte range of its line. */
  public record LocatedContent(Content content, long offset, long end) {}

  private final InputStream in;
  private final LineBlockReader blocks;
  private Iterator<LineBlockReader.Line> lines = Collections.emptyIterator();
  private LineBlockReader.@Nullable Line line;
  private Content.@Nullable Item item;
  private boolean skippedUnreferencedLine;

  public ContentCursor(StorageView stored, long offset) throws IOException {
    in = stored.open(LedgerPart.CONTENT, offset);
    blocks = new LineBlockReader(in, offset, Content.LINE_BYTES_MAX);
  }

  /** The item of an entry, or null if it is missing or does not match the commitment. */
  public @Nullable LocatedContent findItem(long n, Digest commitment) throws IOException {
    while (item == null || item.n() < n) {
      skippedUnreferencedLine |= line != null && !line.isBlank();
      if (!readNextLine()) {
        return null;
      }
    }
    if (item.n() > n) {
      return null;
    }
    Content content = item.content();
    LineBlockReader.Line itemLine = requireNonNull(line);
    item = null;
    line = null;
    return content.getCommitment().equals(commitment)
        ? new LocatedContent(content, itemLine.offset(), itemLine.end())
        : null;
  }

  /** Whether a line that no entry commits to was skipped since the last call. */
  boolean consumeUnreferencedLineFlag() {
    boolean skipped = skippedUnreferencedLine;
    skippedUnreferencedLine = false;
    return skipped;
  }

  private boolean readNextLine() throws IOException {
    line = null;
    item = null;
    while (!lines.hasNext()) {
      LineBlockReader.Block block = blocks.next();
      if (block == null) {
        return false;
      }
      lines = block.splitLines().iterator();
    }
    line = lines.next();
    item = Content.read(line);
    return true;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
