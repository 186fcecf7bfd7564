package dev.deedbook.ledger;

import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.EntryFormat;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.ledger.chain.ChainState;
import dev.deedbook.ledger.chain.ContentCursor;
import dev.deedbook.ledger.commit.PendingBatch;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.index.LedgerIndex;
import dev.deedbook.payload.Payload;
import dev.deedbook.store.LedgerPart;
import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Adds entries with one timestamp to an uncommitted batch, and to the index. */
record EntryAppender(LedgerIndex index, PendingBatch batch, Instant time) {
  Entry append(LedgerEvent event) throws IOException {
    return append(event, null, null);
  }

  Entry append(Entry.Body body, @Nullable Payload payload, @Nullable Content content)
      throws IOException {
    ChainState chain = index.getChain();
    Entry entry = Entry.of(chain.size(), time, chain.getLastHash(), body);
    ContentCursor.LocatedContent storedContent = null;
    if (content != null) {
      JsonWriter line = batch.startLine(LedgerPart.CONTENT);
      long offset = batch.getLength(LedgerPart.CONTENT);
      content.write(entry.n(), line).writeAscii('\n');
      storedContent =
          new ContentCursor.LocatedContent(content, offset, batch.getLength(LedgerPart.CONTENT));
      chain.registerContent(entry.n(), storedContent.end());
    }
    JsonWriter line = batch.startLine(LedgerPart.ENTRIES);
    long offset = batch.getLength(LedgerPart.ENTRIES);
    EntryFormat.write(entry, line).writeAscii('\n');
    if (batch.getLength(LedgerPart.ENTRIES) - offset > EntryFormat.LINE_BYTES_MAX) {
      throw LedgerException.createRefused(
          "entry %s has %s bytes, but the limit is %s MiB"
              .formatted(
                  entry.n(),
                  batch.getLength(LedgerPart.ENTRIES) - offset,
                  EntryFormat.LINE_BYTES_MAX >> 20));
    }
    chain.appendEntry(entry, offset, batch.getLength(LedgerPart.ENTRIES));
    index.getCatalog().add(entry, payload, offset, storedContent, chain.getHistory());
    return entry;
  }
}
