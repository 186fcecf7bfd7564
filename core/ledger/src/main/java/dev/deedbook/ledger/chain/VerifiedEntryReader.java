package dev.deedbook.ledger.chain;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.EntryFormat;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.History;
import dev.deedbook.ledger.error.IntegrityException;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.store.StorageView;
import dev.deedbook.stream.LineBlockReader;
import dev.deedbook.stream.OrderedPipeline;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * Streams the entries of a verified chain again. Records are not revalidated: their hashes prove
 * that they are unchanged.
 */
public final class VerifiedEntryReader {
  /** Receives one entry. */
  public interface Sink {
    void accept(EntryFormat.VerifiedEntry checked) throws IOException;
  }

  private final ChainState chain;
  private final Sink sink;
  private Digest lastHash = Digest.ZERO;
  private long entryCount;
  private int recordCount;

  private VerifiedEntryReader(ChainState chain, Sink sink) {
    this.chain = chain;
    this.sink = sink;
  }

  /**
   * Passes each entry to {@code sink}. A modified record throws before it is passed; any other
   * modification throws before this returns.
   */
  public static void readEntries(StorageView stored, ChainState chain, Sink sink)
      throws IOException {
    var reader = new VerifiedEntryReader(chain, sink);
    long end = chain.getEndOffset(LedgerPart.ENTRIES);
    try (InputStream in = stored.open(LedgerPart.ENTRIES, 0)) {
      OrderedPipeline.run(
          new LineBlockReader(in, 0, EntryFormat.LINE_BYTES_MAX),
          block -> parseBlock(block, end),
          reader::processBlock);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    if (!reader.lastHash.equals(chain.getLastHash())) {
      throw createModifiedError();
    }
  }

  private static List<EntryFormat.VerifiedEntry> parseBlock(LineBlockReader.Block block, long end) {
    try {
      return block.splitLines().stream()
          .filter(line -> line.offset() < end && !line.isBlank())
          .map(EntryFormat::read)
          .toList();
    } catch (JsonException | IntegrityException e) {
      throw new UncheckedIOException(createModifiedError());
    }
  }

  private boolean processBlock(List<EntryFormat.VerifiedEntry> block) throws IOException {
    for (EntryFormat.VerifiedEntry checked : block) {
      Entry entry = checked.entry();
      if (entry.n() != entryCount++
          || !entry.prev().equals(lastHash)
          || (entry.body() instanceof RecordBody recorded && !isNextRecord(recorded))) {
        throw createModifiedError();
      }
      lastHash = entry.hash();
      sink.accept(checked);
    }
    return entryCount < chain.size();
  }

  private boolean isNextRecord(RecordBody recorded) {
    History history = chain.getHistory();
    return recordCount < history.size()
        && recorded.verdictId().equals(history.getVerdictId(history.getRow(recordCount++)));
  }

  public static LedgerException createModifiedError() {
    return LedgerException.createInvalid("the stored data changed while it was being read");
  }
}
