package dev.deedbook.ledger;

import dev.deedbook.entry.AccessToken;
import dev.deedbook.json.JsonObject;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.remote.ServiceClient;
import dev.deedbook.remote.ServiceStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Writes through a service, which validates and seals. Secrets are redacted before sending. */
final class RemoteLedgerWriter implements LedgerWriter {
  private static final Duration CONFLICT_TIMEOUT = Duration.ofSeconds(60);
  private static final Duration BACKOFF_MAX = Duration.ofMillis(50);

  private record DryRun<T extends @Nullable Object>(T result, RemoteTransaction transaction) {}

  private final LedgerContext context;
  private final ServiceClient service;

  /** Concurrent transactions of one client would only conflict with each other. */
  private final ReentrantLock transactionLock = new ReentrantLock(true);

  RemoteLedgerWriter(LedgerContext context, ServiceClient service) {
    this.context = context;
    this.service = service;
  }

  /** A signature covers the record's position, so only an unsigned one is sent unconditionally. */
  @Override
  public Commit commit(Proposal proposal, @Nullable String name) throws IOException {
    if (proposal.isSigned()) {
      return write(
          transaction -> transaction.commitNamed(context.sanitizeProposal(proposal), name));
    }
    JsonObject record = encodeProposal(proposal).toBuilder().putIfPresent("name", name).build();
    return SubmissionCodec.sendBatch(service, List.of(record), null).getFirst();
  }

  @Override
  public List<Commit> commitAfter(Head expected, List<Proposal> proposals) throws IOException {
    if (proposals.stream().anyMatch(Proposal::isSigned)) {
      return write(
          transaction -> new IdempotentCommitter(transaction).commitAfter(expected, proposals));
    }
    var records = new ArrayList<JsonObject>();
    for (Proposal proposal : proposals) {
      records.add(encodeProposal(proposal));
    }
    return SubmissionCodec.sendBatch(service, records, expected);
  }

  private JsonObject encodeProposal(Proposal proposal) throws LedgerException {
    return SubmissionCodec.toJson(context.sanitizeProposal(proposal).proposal(), null);
  }

  @Override
  public <T extends @Nullable Object> T write(Ledger.Callback<Transaction, T> callback)
      throws IOException {
    transactionLock.lock();
    try {
      return retryOnConflict(callback);
    } finally {
      transactionLock.unlock();
    }
  }

  private <T extends @Nullable Object> T retryOnConflict(Ledger.Callback<Transaction, T> callback)
      throws IOException {
    String id = createTransactionId();
    long startNanos = System.nanoTime();
    for (int attempt = 1; ; attempt++) {
      DryRun<T> dryRun =
          composeTransaction(id, transaction -> transaction.runUnderPolicy(callback));
      if (dryRun.transaction().isEmpty()) {
        return dryRun.result();
      }
      try {
        service.postJson(RemoteTransaction.PATH, dryRun.transaction().toJson());
        requireCommitted(dryRun.transaction());
        return dryRun.result();
      } catch (LedgerException e) {
        if (e.getProblem() != LedgerException.Problem.HEAD_MOVED) {
          throw e;
        }
        // The first attempt may have spent its time on building the mirror.
        startNanos = attempt == 1 ? System.nanoTime() : startNanos;
        if (System.nanoTime() - startNanos > CONFLICT_TIMEOUT.toNanos()) {
          throw createTimeoutError(attempt, e);
        }
      }
      if (attempt > 1) {
        LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(BACKOFF_MAX.toNanos()));
      }
    }
  }

  private static LedgerException createTimeoutError(int attemptCount, LedgerException conflict) {
    return new LedgerException(
        LedgerException.Problem.HEAD_MOVED,
        "nothing was recorded: %s attempts in %s s conflicted with other writers. Last conflict: %s"
            .formatted(attemptCount, CONFLICT_TIMEOUT.toSeconds(), conflict.getMessage()),
        conflict);
  }

  private void requireCommitted(RemoteTransaction transaction) throws IOException {
    if (!context.read(transaction::isCommittedIn)) {
      throw LedgerException.createInvalid(
          service.getAddress()
              + " acknowledged a transaction that its sealed entries do not contain");
    }
  }

  @Override
  public <T extends @Nullable Object> T dryRun(Ledger.Callback<Transaction, T> callback)
      throws IOException {
    return composeTransaction(createTransactionId(), callback).result();
  }

  private <T extends @Nullable Object> DryRun<T> composeTransaction(
      String id, Ledger.Callback<Transaction, T> callback) throws IOException {
    return context.read(snapshot -> {
      var session = (ServiceStore.ServiceReadSession) snapshot.stored;
      var scope = new ClientScope(session.getToken(), id);
      Head baseHead = snapshot.getHead();
      Instant time = session.getTime();
      return Transaction.dryRun(
          snapshot,
          context,
          transaction -> {
            T result = callback.run(transaction.withScope(scope, time));
            return new DryRun<T>(
                result,
                new RemoteTransaction(id, baseHead, time, scope.getSteps(), transaction.getHead()));
          });
    });
  }

  private static String createTransactionId() {
    return UUID.randomUUID().toString().replace("-", "");
  }

  @Override
  public ServiceClient.TokenGrant getGrant() throws IOException {
    return service.fetchTokenGrant();
  }

  /** The service identifies the writer by the token that each request carries. */
  @Override
  public LedgerWriter withToken(AccessToken clientToken) {
    return this;
  }

  @Override
  public void saveState() throws IOException {
    service.saveCheckpoint();
  }
}
