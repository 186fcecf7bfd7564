package dev.deedbook.server;

import dev.deedbook.json.Json;
import dev.deedbook.ledger.RemoteTransaction;
import dev.deedbook.ledger.error.LedgerException;
import java.io.IOException;

/** Commits a transaction that a client has composed against its mirror of the ledger. */
final class TransactionRoute {
  private TransactionRoute() {}

  static void commitTransaction(Route.AuthorizedRequest httpRequest) throws IOException {
    if (!httpRequest.token().canRead()) {
      throw new HttpStatusException(
          403, "a transaction needs a token that was created with --read");
    }
    WriteReservations reservations = httpRequest.reservations();
    String actor = httpRequest.token().actor();
    RemoteTransaction transaction =
        RemoteTransaction.fromJson(httpRequest.getBody().readObject(), actor);
    reservations.awaitReleaseUnlessHeldBy(actor, transaction.getId());
    boolean hasConflict = false;
    try {
      boolean isNew = transaction.commitTo(httpRequest.ledger());
      httpRequest.exchange().setResponse(Json.newObject().put("repeated", !isNew).build());
    } catch (LedgerException e) {
      hasConflict = e.getProblem() == LedgerException.Problem.HEAD_MOVED;
      throw e;
    } finally {
      if (hasConflict) {
        // An existing reservation stays: the conflict came from a write that was already running.
        reservations.tryReserve(actor, transaction.getId());
      } else {
        reservations.release(actor, transaction.getId());
      }
    }
  }
}
