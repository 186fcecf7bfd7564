package dev.deedbook.ledger;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerHeader;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.kernel.RecordSource;
import dev.deedbook.kernel.ReplayVerifier;
import dev.deedbook.ledger.chain.ChainState;
import dev.deedbook.ledger.chain.ContentCursor;
import dev.deedbook.ledger.chain.StoredRecordReader;
import dev.deedbook.ledger.chain.VerifiedEntryReader;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.store.DeedFile;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.store.StorageView;
import dev.deedbook.stream.OrderedPipeline;
import dev.deedbook.tlog.Anchor;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** A ledger after a full scan. */
record VerifiedLedger(
    Verification verification,
    StorageView stored,
    ChainState chain,
    List<Anchor> anchors,
    FutureTask<ReplayVerifier.Result> replay)
    implements VerifiedEvidence {
  /** Computes the replay result lazily and once, since it hashes every record id. */
  VerifiedLedger(
      Verification verification, StorageView stored, ChainState chain, List<Anchor> anchors) {
    this(
        verification,
        stored,
        chain,
        anchors,
        new FutureTask<>(() -> ReplayVerifier.Result.of(chain.getHistory())));
  }

  VerifiedLedger withVerification(Verification other) {
    return new VerifiedLedger(other, stored, chain, anchors);
  }

  @Override
  public ReplayVerifier.Result getReplayResult() {
    return OrderedPipeline.runAndGetResult(replay);
  }

  @Override
  public boolean hasEntries() {
    return true;
  }

  @Override
  public LedgerHeader getHeader() {
    return chain.getHeader();
  }

  @Override
  public RecordSource getRecords() {
    return new StoredRecordReader(chain, stored);
  }

  @Override
  public void forEachRecordWithVerdict(RecordVerdictSink sink) throws IOException {
    VerifiedEntryReader.readEntries(
        stored,
        chain,
        checked -> {
          if (checked.entry().body() instanceof RecordBody recorded) {
            sink.accept(
                requireNonNull(checked.prevalidatedRecord()), recorded.createVerdictRecord());
          }
        });
  }

  @Override
  public void forEachEntry(EntrySink sink) throws IOException {
    try (var cursor = new ContentCursor(stored, 0)) {
      VerifiedEntryReader.readEntries(
          stored,
          chain,
          checked -> sink.accept(checked.entry(), readContent(checked.entry(), cursor)));
    }
  }

  private @Nullable Content readContent(Entry entry, ContentCursor cursor) throws IOException {
    Digest commitment = entry.body() instanceof RecordBody recorded ? recorded.content() : null;
    if (commitment == null || !chain.getErasures().isReadable(entry.n())) {
      return null;
    }
    ContentCursor.LocatedContent found = cursor.findItem(entry.n(), commitment);
    if (found == null) {
      throw VerifiedEntryReader.createModifiedError();
    }
    return found.content();
  }

  @Override
  public void writeDeed(OutputStream out, boolean withContent) throws IOException {
    requireIntact();
    Verification.Seal seal = verification.seal();
    if (seal == null || (withContent && stored.isContentOmitted())) {
      throw LedgerException.createRefused(
          seal == null
              ? "these entries have no checkpoint"
              : "the ledger's content was withheld, so it cannot be exported");
    }
    DeedFile.write(
        stored,
        seal.checkpoint(),
        anchors,
        chain.getEndOffset(LedgerPart.ENTRIES),
        withContent ? this::writeContent : null,
        out);
  }

  /**
   * Writes only items that match their commitments, so that content recorded as lost is never
   * exported.
   */
  private void writeContent(OutputStream out) throws IOException {
    var line = new JsonWriter();
    forEachEntry((entry, content) -> {
      if (content != null) {
        content.write(entry.n(), line.truncate(0)).writeAscii('\n');
        out.write(line.getBuffer(), 0, line.length());
      }
    });
  }

  @Override
  public void close() throws IOException {
    stored.close();
  }
}
