package dev.deedbook.ledger;

import dev.deedbook.entry.AccessToken;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.error.LedgerException;
import org.jspecify.annotations.Nullable;

/** Who a transaction writes for, and what it may add. A hook refuses a write by throwing. */
interface WriteScope {

  /** The token that records are attributed to, or null. */
  @Nullable AccessToken token();

  /** Checks a proposal before it is validated, and returns the source to record it with. */
  default @Nullable RecordProvenance admitRecord(
      Proposal proposal, @Nullable RecordProvenance source) throws LedgerException {
    return source;
  }

  /** Called after {@code step} has added an entry. */
  default void onStep(TransactionStep step) {}

  /** Checks that the transaction may give {@code record} a name. */
  default void admitName(History history, RecordRow record) throws LedgerException {}

  /** Checks that the transaction may use the ledger's keys, and add any event. */
  default void requireOperator() throws LedgerException {}

  /** Whether the ledger, which may belong to another process, stores author rejections. */
  default boolean storesAuthorRejections(WritePolicy policy) {
    return policy.storesAuthorRejections();
  }

  /** Code that runs where the key is, for itself or for the holder of {@code token}. */
  record Local(@Nullable AccessToken token) implements WriteScope {}
}
