package dev.deedbook.ledger.chain;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.EntryFormat;
import dev.deedbook.entry.LedgerHeader;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.PrevalidatedRecord;
import dev.deedbook.kernel.Rejection;
import dev.deedbook.ledger.error.Fault;
import dev.deedbook.ledger.error.IntegrityException;
import dev.deedbook.payload.Payload;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.store.StorageView;
import dev.deedbook.stream.LineBlockReader;
import dev.deedbook.stream.OrderedPipeline;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Advances a chain over stored entries, verifying each, up to a checkpoint. */
public final class EntryScanner {
  /** Receives each verified entry. */
  public interface Listener {
    void onVerified(
        Entry entry,
        @Nullable Payload payload,
        long offset,
        ContentCursor.@Nullable LocatedContent content)
        throws IOException;
  }

  /** A parsed line: an entry, or the parse error. Both are null for a blank line. */
  private record ParsedLine(
      long offset,
      long end,
      int lineCount,
      EntryFormat.@Nullable VerifiedEntry checked,
      @Nullable String problem) {}

  private final StorageView stored;
  private final ChainState chain;
  private final Listener listener;
  private final boolean countsLines;
  private long lineNumber;
  private @Nullable Fault fault;

  public EntryScanner(StorageView stored, ChainState chain, Listener listener) {
    this.stored = stored;
    this.chain = chain;
    this.listener = listener;
    countsLines = chain.size() == 0;
  }

  /** Reads up to a checkpoint and checks it. Returns the first fault, if there is one. */
  public @Nullable Fault scanTo(Checkpoint checkpoint) throws IOException {
    Fault found = scanTo(checkpoint.size());
    if (found == null && chain.size() < checkpoint.size()) {
      found =
          new Fault(
              chain.size(),
              null,
              "it is missing: the checkpoint seals "
                  + checkpoint.size()
                  + " entries, and only "
                  + chain.size()
                  + " are there");
    }
    return found != null ? found : checkSeal(checkpoint);
  }

  /** Reads until the chain has {@code size} entries, or the input ends. */
  public @Nullable Fault scanTo(long size) throws IOException {
    if (chain.size() < size) {
      long offset = chain.getEndOffset(LedgerPart.ENTRIES);
      try (InputStream in = stored.open(LedgerPart.ENTRIES, offset);
          var content = new ContentCursor(stored, chain.getEndOffset(LedgerPart.CONTENT))) {
        OrderedPipeline.run(
            new LineBlockReader(in, offset, EntryFormat.LINE_BYTES_MAX),
            EntryScanner::parseBlock,
            lines -> processLines(lines, size, content));
      }
    }
    long amendment = chain.getCounter(ChainState.Counter.UNPROVEN_RULES);
    if (fault == null && amendment != 0) {
      Rejection conflict =
          new StoredRecordReader(chain, stored).findVerdictConflict(chain.getHistory().getRules());
      chain.setCounter(ChainState.Counter.UNPROVEN_RULES, 0);
      fault =
          conflict == null
              ? null
              : new Fault(amendment, null, "its rules change an earlier verdict: " + conflict);
    }
    return fault;
  }

  private static List<ParsedLine> parseBlock(LineBlockReader.Block block) {
    var parsedLines = new ArrayList<ParsedLine>();
    for (LineBlockReader.Line line : block.splitLines()) {
      try {
        parsedLines.add(
            new ParsedLine(
                line.offset(),
                line.end(),
                line.count(),
                line.isBlank() ? null : EntryFormat.read(line),
                null));
      } catch (JsonException | IntegrityException e) {
        parsedLines.add(
            new ParsedLine(
                line.offset(), line.end(), line.count(), null, String.valueOf(e.getMessage())));
        break;
      }
    }
    return parsedLines;
  }

  private boolean processLines(List<ParsedLine> parsedLines, long size, ContentCursor content)
      throws IOException {
    for (ParsedLine parsed : parsedLines) {
      lineNumber += parsed.lineCount;
      EntryFormat.VerifiedEntry checked = parsed.checked;
      String problem =
          checked == null ? parsed.problem : chain.replayEntry(checked, parsed.offset, parsed.end);
      if (problem != null) {
        fault = new Fault(chain.size(), countsLines ? lineNumber : null, problem);
        return false;
      }
      if (checked != null) {
        PrevalidatedRecord prevalidated = checked.prevalidatedRecord();
        listener.onVerified(
            checked.entry(),
            prevalidated == null ? null : prevalidated.getPayload(),
            parsed.offset,
            verifyContent(checked.entry(), content));
      }
      if (chain.size() == size) {
        return false;
      }
    }
    return true;
  }

  private ContentCursor.@Nullable LocatedContent verifyContent(Entry entry, ContentCursor cursor)
      throws IOException {
    Digest commitment = entry.body() instanceof RecordBody recorded ? recorded.content() : null;
    if (commitment == null || stored.isContentOmitted()) {
      return null;
    }
    ContentCursor.LocatedContent found = cursor.findItem(entry.n(), commitment);
    if (cursor.consumeUnreferencedLineFlag() || found == null) {
      chain.getContentFaults().add(entry.n());
    }
    if (found != null) {
      chain.registerContent(entry.n(), found.end());
    }
    return found;
  }

  private @Nullable Fault checkSeal(Checkpoint checkpoint) {
    LedgerHeader header = chain.getHeader();
    if (!checkpoint.origin().equals(header.origin())) {
      return Fault.of("the checkpoint belongs to another ledger");
    }
    if (!checkpoint.isSignedBy(chain.getSigner())) {
      return Fault.of("the checkpoint is not signed by the ledger's key");
    }
    return chain.getTree().computeRoot().equals(checkpoint.root())
        ? null
        : Fault.of(
            "the entries are not those that the checkpoint seals: they were rewritten, with their"
                + " hashes, by someone without the key");
  }

  public static Fault createContentFault(long n) {
    return new Fault(n, null, "its content is missing or was changed, and no erasure is recorded");
  }
}
