package dev.deedbook.activity;

import static java.util.Objects.requireNonNull;

import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.ledger.metadata.CorrectedFacts;
import dev.deedbook.payload.Payload;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One complete accepted record of a run or a session. An {@link Activity} retains only a few fields
 * of it.
 *
 * @param content null if the record has no content or the content is unavailable
 * @param hop null if the record describes a run rather than one of its tasks
 */
public record ActivityRecord(
    Entry entry,
    Payload payload,
    @Nullable Content content,
    @Nullable Hop hop,
    CorrectedFacts corrected) {
  /** Receives records in ledger order. */
  public interface Sink {
    void accept(ActivityRecord record) throws IOException;
  }

  public RecordBody getRecorded() {
    return requireNonNull(entry.getRecordBody());
  }

  public String getAuthor() {
    return corrected.resolveAuthor(getRecorded().record());
  }

  /** Whether the record was imported from a file, rather than captured live. */
  public boolean isImported() {
    return requireNonNull(getRecorded().source()).via().equals(RecordProvenance.IMPORT);
  }
}
