package dev.deedbook.api.admin;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.StoreAddresses;
import dev.deedbook.ledger.LedgerMover;
import dev.deedbook.ledger.Verification;
import dev.deedbook.postgres.Database;
import dev.deedbook.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Moves a ledger between a directory and a database. The source keeps its bytes, but accepts no
 * more writes. After a failure, execute the same request again.
 *
 * @param from a directory or a postgres:// URL
 * @param to a directory or a postgres:// URL that holds no other ledger
 */
public record MoveRequest(String from, String to) implements Operation<MoveResult> {
  public MoveRequest {
    RequestChecks.require(from != null && to != null, "FROM or TO is missing");
  }

  @Override
  public MoveResult execute(OperationContext context) throws IOException {
    Store source = openStore(context, from);
    Store destination = openStore(context, to);
    Verification.Seal seal = LedgerMover.moveLedger(source, destination, context.getHome());
    Path keyFile = context.getHome().getKeyFile(seal.signer());
    return new MoveResult(
        source.getLocation(),
        destination.getLocation(),
        seal.checkpoint(),
        seal.signer(),
        Files.exists(keyFile) ? keyFile : null);
  }

  private static Store openStore(OperationContext context, String location) {
    if (!StoreAddresses.isAddress(location)) {
      return context.getLedger().openStore(context.resolvePath(location));
    }
    RequestChecks.require(
        Database.isAddress(location), "FROM and TO must each be a directory or a postgres:// URL");
    return StoreAddresses.openStore(context, location);
  }

  /** Omits the URLs, which may hold a password. */
  @Override
  public String toString() {
    return "MoveRequest";
  }
}
