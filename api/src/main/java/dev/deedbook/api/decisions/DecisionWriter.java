package dev.deedbook.api.decisions;

import static java.util.Objects.requireNonNull;

import dev.deedbook.api.OperationContext;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.ledger.Transaction;
import dev.deedbook.remote.ServiceClient;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs a decision as one transaction, on a local or a remote ledger. */
record DecisionWriter(OperationContext context, RecordOptions options) {
  interface Work<T> {
    T run(DecisionScope scope) throws IOException;
  }

  /** Records the proposal that {@code drafter} returns, signed and named as the options say. */
  CommitResult commit(Work<Proposal> drafter) throws IOException {
    ServiceClient.TokenGrant grant = findWriteOnlyGrant();
    if (grant == null) {
      return write(scope -> CommitResult.from(scope.assignName(scope.commit(drafter.run(scope)))));
    }
    var scope = new DecisionScope(context, options, null, grant.actor(), grant.space());
    Proposal proposal = scope.sign(drafter.run(scope));
    return CommitResult.from(
        context.getLedger().withLedger(ledger -> ledger.commit(proposal, options.name())));
  }

  /** The grant of a token that may not read, and so cannot run a transaction; else null. */
  ServiceClient.@Nullable TokenGrant findWriteOnlyGrant() throws IOException {
    ServiceClient.TokenGrant grant =
        context.getLedger().isRemote()
            ? context.getLedger().withLedger(ledger -> requireNonNull(ledger.getGrant()))
            : null;
    return grant == null || grant.canRead() || context.isBellbookCompatible() ? null : grant;
  }

  <T> T write(Work<T> work) throws IOException {
    // A remote write runs again if the head moves, and only the last attempt's messages apply.
    var lastScope = new AtomicReference<@Nullable DecisionScope>();
    return context
        .getLedger()
        .runAndReportCreation(() -> {
          try {
            return context
                .getLedger()
                .withLedger(ledger ->
                    ledger.write(transaction -> {
                      DecisionScope scope = createScope(transaction);
                      lastScope.set(scope);
                      return work.run(scope);
                    }));
          } finally {
            DecisionScope scope = lastScope.get();
            if (scope != null) {
              scope.flushMessages();
            }
          }
        });
  }

  /** Runs {@code work}, and discards its records. */
  <T> T dryRun(Work<T> work) throws IOException {
    return context
        .getLedger()
        .withLedger(ledger -> ledger.dryRun(transaction -> work.run(createScope(transaction))));
  }

  private DecisionScope createScope(Transaction transaction) {
    return new DecisionScope(
        context,
        options,
        transaction,
        transaction.getTokenActor(),
        transaction.history().getRules().getSpace());
  }
}
