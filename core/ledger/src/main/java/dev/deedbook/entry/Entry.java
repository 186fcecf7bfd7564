package dev.deedbook.entry;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.crypto.Digest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * One line of a ledger.
 *
 * @param n the zero-based index
 * @param at when it was recorded, by the writer's clock
 * @param prev the hash of the previous entry; zeros for the first
 * @param hash its RFC 6962 leaf hash
 */
public record Entry(long n, Instant at, Digest prev, Body body, Digest hash) {
  /** The body of an entry: a kernel record or a ledger event. */
  public sealed interface Body permits RecordBody, LedgerEvent {}

  /** Creates the entry that follows {@code prev}, computing its hash. */
  public static Entry of(long n, Instant at, Digest prev, Body body) {
    Instant truncatedTime = at.truncatedTo(ChronoUnit.MILLIS);
    return new Entry(
        n,
        truncatedTime,
        prev,
        body,
        EntryFormat.computeLeafHash(n, Timestamps.format(truncatedTime), prev, body));
  }

  /** The record in this entry, or null if it holds an event. */
  public @Nullable RecordBody getRecordBody() {
    return body instanceof RecordBody recorded ? recorded : null;
  }

  /** Returns the source's timestamp, or the recording time if the source gave none. */
  public Instant getOccurrenceTime() {
    RecordProvenance source = body instanceof RecordBody recorded ? recorded.source() : null;
    return source == null ? at : requireNonNullElse(source.at(), at);
  }
}
