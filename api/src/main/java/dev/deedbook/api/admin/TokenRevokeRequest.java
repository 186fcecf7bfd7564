package dev.deedbook.api.admin;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.AccessToken;
import dev.deedbook.ledger.Snapshot;
import java.io.IOException;
import java.util.List;

/**
 * Revokes a token on every node. Revoking it again changes nothing.
 *
 * @param id the token's id or its secret
 */
public record TokenRevokeRequest(String id) implements Operation<TokenListResult> {
  public TokenRevokeRequest {
    RequestChecks.require(id != null, "ID is missing");
  }

  @Override
  public TokenListResult execute(OperationContext context) throws IOException {
    AccessToken token =
        context.getLedger().read(Snapshot::listTokens).stream()
            .filter(candidate ->
                candidate.getId().equals(id) || candidate.hash().equals(Digest.sha256(id)))
            .findFirst()
            .orElseThrow(() ->
                new OperationFailedException(
                    "there is no such token. `deedbook token list` shows their ids"));
    if (!token.revoked()) {
      context
          .getLedger()
          .write(transaction -> {
            transaction.getEventOperations().putToken(token.asRevoked());
            return true;
          });
    }
    return new TokenListResult(List.of(token.asRevoked()));
  }

  /** Omits {@code id}, which may be the secret. */
  @Override
  public String toString() {
    return "TokenRevokeRequest";
  }
}
