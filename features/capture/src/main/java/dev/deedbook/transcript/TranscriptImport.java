package dev.deedbook.transcript;

import dev.deedbook.agent.TranscriptContext;
import dev.deedbook.agent.TranscriptReader;
import dev.deedbook.agent.TranscriptSummary;
import dev.deedbook.agents.Agents;
import dev.deedbook.capture.EventBatch;
import dev.deedbook.capture.ImportCounts;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.ledger.Ledger;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Streams transcripts into a ledger, in commits of a few megabytes. Events that are already
 * recorded are skipped or, if the record differs, corrected, so a file can be imported again. Not
 * thread-safe.
 */
public final class TranscriptImport {
  private final ContentFactory contentFactory;
  private final EventBatch batch;

  public TranscriptImport(Ledger ledger) {
    contentFactory = new ContentFactory(ledger.getRedactor());
    batch = new EventBatch(ledger);
  }

  public ImportCounts getCounts() {
    return batch.getCounts();
  }

  /** Whether the ledger already contained any of the events. */
  public boolean hasExistingEvents() {
    return batch.hasExistingEvents();
  }

  /** Returns the number of entries that were appended. */
  public long getAddedEntryCount() {
    return batch.getAddedCount();
  }

  /** Imports one transcript. Its events are durable when this returns. */
  public TranscriptSummary read(InputStream transcript, LongConsumer linesRead) throws IOException {
    return read(transcript, null, linesRead);
  }

  /**
   * Imports one transcript file.
   *
   * @param file where {@code transcript} was read from, so that output which the agent moved to a
   *     file beside it is recorded too
   */
  public TranscriptSummary read(InputStream transcript, @Nullable Path file, LongConsumer linesRead)
      throws IOException {
    var reader =
        new TranscriptReader(Agents.ALL, new TranscriptContext(contentFactory, file, batch::add));
    TranscriptSummary summary =
        reader.read(
            transcript,
            lineCount -> {
              if (batch.isFull()) {
                batch.commit();
              }
              linesRead.accept(lineCount);
            });
    batch.commit();
    return summary;
  }
}
