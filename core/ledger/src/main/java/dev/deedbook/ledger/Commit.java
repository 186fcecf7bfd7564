package dev.deedbook.ledger;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Entry;
import dev.deedbook.kernel.Rejection;
import dev.deedbook.ledger.error.LedgerException;
import org.jspecify.annotations.Nullable;

/**
 * The result of committing a proposal.
 *
 * @param entry the entry that contains the record, or the event that records its refusal
 * @param id the record's id
 * @param rejection the reason for the rejection, or null if the record was accepted
 * @param repeated whether it had been recorded before, so that nothing was added now
 */
public record Commit(Entry entry, Digest id, @Nullable Rejection rejection, boolean repeated) {
  public boolean isAccepted() {
    return rejection == null;
  }

  /**
   * The id of the accepted record.
   *
   * @throws LedgerException with the reason, if it was rejected
   */
  public Digest acceptedId() throws LedgerException {
    if (rejection != null) {
      throw LedgerException.createRefused("rejected: " + rejection);
    }
    return id;
  }
}
