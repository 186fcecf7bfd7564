package dev.deedbook.analysis;

import static java.util.Objects.requireNonNull;

import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.metadata.Outcome;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Provides the content and call outcomes that a {@link SessionReader} needs, from an index or from
 * a stream.
 */
interface EntrySource {
  /** Receives the outcome of a call. */
  interface OutcomeConsumer {
    /**
     * Called once per call.
     *
     * @param outcomeEntry the entry of the result, refusal or correction that gives {@code
     *     outcome}; null if the call is open
     */
    void accept(Outcome outcome, @Nullable Entry outcomeEntry) throws IOException;
  }

  /**
   * The content of the entry that is being read or that an {@link OutcomeConsumer} was just given.
   */
  @Nullable Content readContent(Entry entry) throws IOException;

  /**
   * Calls {@code consumer} exactly once: immediately, or when the stream reaches the outcome of
   * {@code action}.
   */
  void findOutcome(Entry action, OutcomeConsumer consumer) throws IOException;

  static EntrySource of(Snapshot ledger) {
    return new EntrySource() {
      @Override
      public @Nullable Content readContent(Entry entry) throws IOException {
        return ledger.readContent(entry);
      }

      @Override
      public void findOutcome(Entry action, OutcomeConsumer consumer) throws IOException {
        consumer.accept(
            ledger.getOutcome(requireNonNull(ledger.findRowAt(action.n()))),
            ledger.findOutcomeEntry(action));
      }
    };
  }
}
