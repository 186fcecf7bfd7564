package dev.deedbook.ledger.chain;

import dev.deedbook.entry.Entry;
import dev.deedbook.entry.EntryFormat;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.PrevalidatedRecord;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.RecordSource;
import dev.deedbook.kernel.Rejection;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.error.IntegrityException;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.store.StorageView;
import dev.deedbook.stream.LineBlockReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Reads the stored records of a chain, and checks that each is the one that was replayed. */
public final class StoredRecordReader implements RecordSource {
  private final ChainState chain;
  private final CachedLineReader lines;

  public StoredRecordReader(ChainState chain, StorageView stored) {
    this(chain, new CachedLineReader(stored, LedgerPart.ENTRIES, chain));
  }

  public StoredRecordReader(ChainState chain, CachedLineReader lines) {
    this.chain = chain;
    this.lines = lines;
  }

  /**
   * Parses the entry on {@code line} and checks its own hash. Throws {@link JsonException} or
   * {@link IntegrityException} if it is corrupt or {@code line} is null.
   */
  public static Entry parseEntry(LineBlockReader.@Nullable Line line) {
    if (line == null) {
      throw new IntegrityException("the line is missing");
    }
    return EntryFormat.read(line).entry();
  }

  private RecordBody readRecorded(RecordRow row) throws IOException {
    try {
      RecordBody recorded =
          parseEntry(lines.readLineAt(chain.getRecordOffset(row))).getRecordBody();
      if (recorded != null && recorded.verdictId().equals(chain.getHistory().getVerdictId(row))) {
        return recorded;
      }
      throw new IntegrityException("a different entry is stored at its offset");
    } catch (JsonException | IntegrityException e) {
      throw LedgerException.createInvalid(
          "the entry of " + row + " was changed (" + e.getMessage() + "). Run `deedbook verify`",
          e);
    }
  }

  /** A failure is an {@link UncheckedIOException}. */
  @Override
  public KernelRecord read(RecordRow row) {
    try {
      return readRecorded(row).record();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Replays every record under other rules, and returns the first verdict that would change. */
  public @Nullable Rejection findVerdictConflict(Rules rules) throws IOException {
    var replayed = new History(rules, chain.getHeader().spec());
    for (int rowIndex = 0; rowIndex < chain.getHistory().size(); rowIndex++) {
      RecordBody recorded = readRecorded(chain.getHistory().getRow(rowIndex));
      Rejection rejection =
          replayed.replayRecord(
              PrevalidatedRecord.of(recorded.record()), recorded.verdict(), recorded.verdictId());
      if (rejection != null) {
        return rejection;
      }
    }
    return null;
  }
}
