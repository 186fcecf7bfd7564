package dev.deedbook.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.entry.AccessToken;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.error.LedgerException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The scope of a transaction that a service's client composes. The client's dry run and the service
 * both apply it, so that they produce identical entries.
 */
final class ClientScope implements WriteScope {
  private final AccessToken token;
  private final String transactionId;
  private final List<TransactionStep> steps = new ArrayList<>();

  ClientScope(AccessToken token, String transactionId) {
    this.token = token;
    this.transactionId = transactionId;
  }

  @Override
  public AccessToken token() {
    return token;
  }

  List<TransactionStep> getSteps() {
    return List.copyOf(steps);
  }

  /**
   * Prefixes the source's key with the actor, so that no client can take another's key. A record
   * without a key gets a unique one, which distinguishes two otherwise identical transactions.
   *
   * <p>Discards the client's {@code at}, and any {@code via} other than {@code check}: readers rely
   * on them to date a record, and to attribute it to the scheduler, a hook or an import.
   */
  @Override
  public RecordProvenance admitRecord(Proposal proposal, @Nullable RecordProvenance source)
      throws LedgerException {
    if (!proposal.getAuthor().equals(token.actor())) {
      throw LedgerException.createRefused(
          "this token writes as "
              + token.actor()
              + ", not as "
              + JsonException.quoteExcerpt(proposal.getAuthor()));
    }
    RecordProvenance clientSource =
        requireNonNullElse(
            source, new RecordProvenance(RecordProvenance.API, null, null, null, null));
    if (clientSource.session() != null
        || clientSource.agent() != null
        || clientSource.hop() != null) {
      throw createPermissionError();
    }
    String key = requireNonNullElse(clientSource.key(), transactionId + "#" + steps.size());
    return new RecordProvenance(
            clientSource.via().equals(RecordProvenance.CHECK)
                ? RecordProvenance.CHECK
                : RecordProvenance.API,
            null,
            null,
            "client:" + token.actor() + ":" + key,
            null)
        .withModel(clientSource.model());
  }

  @Override
  public void onStep(TransactionStep step) {
    steps.add(step);
  }

  @Override
  public void admitName(History history, RecordRow record) throws LedgerException {
    if (!history.isAuthoredBy(record, token.actor())) {
      throw LedgerException.createRefused("a token names only its own actor's records");
    }
  }

  @Override
  public void requireOperator() throws LedgerException {
    throw createPermissionError();
  }

  @Override
  public boolean storesAuthorRejections(WritePolicy policy) {
    return false;
  }

  private static LedgerException createPermissionError() {
    return LedgerException.createRefused(
        "a token writes only its own actor's records. This needs the ledger's key, and --log naming its directory or its database");
  }
}
