package dev.deedbook.ledger;

import dev.deedbook.entry.AccessToken;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.remote.ServiceClient;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes proposals to a local or a remote ledger. {@link Ledger} documents each method's contract.
 */
sealed interface LedgerWriter permits LocalLedgerWriter, RemoteLedgerWriter {
  Commit commit(Proposal proposal, @Nullable String name) throws IOException;

  List<Commit> commitAfter(Head expected, List<Proposal> proposals) throws IOException;

  <T extends @Nullable Object> T write(Ledger.Callback<Transaction, T> callback) throws IOException;

  <T extends @Nullable Object> T dryRun(Ledger.Callback<Transaction, T> callback)
      throws IOException;

  ServiceClient.@Nullable TokenGrant getGrant() throws IOException;

  /** Returns a writer whose writes are attributed to {@code clientToken}. */
  LedgerWriter withToken(AccessToken clientToken);

  /** Saves client state when the ledger is closed. */
  default void saveState() throws IOException {}
}
