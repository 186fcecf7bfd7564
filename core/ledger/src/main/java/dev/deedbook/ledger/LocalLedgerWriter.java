package dev.deedbook.ledger;

import dev.deedbook.entry.AccessToken;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.ledger.commit.CommitQueue;
import dev.deedbook.remote.ServiceClient;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes by validating and sealing in this process. */
record LocalLedgerWriter(
    LedgerContext context, CommitQueue<Transaction> queue, @Nullable AccessToken token)
    implements LedgerWriter {
  LocalLedgerWriter(LedgerContext context) {
    this(
        context,
        new CommitQueue<Transaction>(
            leaderTerm -> context.recoverAndCommitBatch(leaderTerm, false)),
        null);
  }

  @Override
  public Commit commit(Proposal proposal, @Nullable String name) throws IOException {
    SanitizedProposal sanitized = context.sanitizeProposal(proposal);
    return write(transaction -> transaction.commitNamed(sanitized, name));
  }

  @Override
  public List<Commit> commitAfter(Head expected, List<Proposal> proposals) throws IOException {
    return write(
        transaction -> new IdempotentCommitter(transaction).commitAfter(expected, proposals));
  }

  @Override
  public <T extends @Nullable Object> T write(Ledger.Callback<Transaction, T> callback)
      throws IOException {
    return queue.submit(transaction ->
        (token == null ? transaction : transaction.withToken(token)).runUnderPolicy(callback));
  }

  @Override
  public <T extends @Nullable Object> T dryRun(Ledger.Callback<Transaction, T> callback)
      throws IOException {
    return context.read(snapshot -> Transaction.dryRun(snapshot, context, callback));
  }

  @Override
  public ServiceClient.@Nullable TokenGrant getGrant() {
    return null;
  }

  @Override
  public LedgerWriter withToken(AccessToken clientToken) {
    return new LocalLedgerWriter(context, queue, clientToken);
  }
}
