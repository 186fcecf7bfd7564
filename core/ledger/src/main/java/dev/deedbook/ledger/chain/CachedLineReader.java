package dev.deedbook.ledger.chain;

import dev.deedbook.entry.Content;
import dev.deedbook.entry.EntryFormat;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.store.StorageView;
import dev.deedbook.stream.LineBlockReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads single lines of a part by offset. It caches the most recently used blocks, and increases
 * the block size during sequential access. So one line costs one small read, and a sequential scan
 * costs no more than streaming. It keeps no file open. Thread-safe.
 */
public final class CachedLineReader {
  private static final int CACHED_BLOCKS_MAX = 4;

  private final StorageView stored;
  private final LedgerPart part;
  private final long cacheableLength;

  /** The cached blocks, most recently used first. */
  private final List<LineBlockReader.Block> blocks = new ArrayList<>();

  /** Caches only the bytes that {@code chain} covers now, since later ones may be rolled back. */
  public CachedLineReader(StorageView stored, LedgerPart part, ChainState chain) {
    this.stored = stored;
    this.part = part;
    cacheableLength = chain.getEndOffset(part);
  }

  /** The line that starts at an offset, or null if the part ends before it. */
  public synchronized LineBlockReader.@Nullable Line readLineAt(long offset) throws IOException {
    boolean isCacheable = offset < cacheableLength;
    int blockBytes = LineBlockReader.INITIAL_BLOCK_BYTES;
    for (int i = 0; isCacheable && i < blocks.size(); i++) {
      LineBlockReader.Block block = blocks.get(i);
      LineBlockReader.Line line = block.findLineAt(offset);
      // An unterminated line may have been read while it was being written.
      if (line != null && line.hasTerminator()) {
        blocks.addFirst(blocks.remove(i));
        return line;
      }
      if (offset >= block.getEndOffset() && offset - block.getEndOffset() < block.byteCount()) {
        blockBytes = Math.clamp(4L * block.byteCount(), blockBytes, LineBlockReader.BLOCK_BYTES);
      }
    }
    LineBlockReader.Block block = readBlock(offset, blockBytes);
    if (block != null && isCacheable && block.byteCount() <= LineBlockReader.BLOCK_BYTES) {
      blocks.addFirst(block);
      if (blocks.size() > CACHED_BLOCKS_MAX) {
        blocks.removeLast();
      }
    }
    return block == null ? null : block.findLineAt(offset);
  }

  private LineBlockReader.@Nullable Block readBlock(long offset, int blockBytes)
      throws IOException {
    try (InputStream in = stored.open(part, offset)) {
      return new LineBlockReader(
              in,
              offset,
              part == LedgerPart.ENTRIES ? EntryFormat.LINE_BYTES_MAX : Content.LINE_BYTES_MAX)
          .next(blockBytes);
    }
  }
}
