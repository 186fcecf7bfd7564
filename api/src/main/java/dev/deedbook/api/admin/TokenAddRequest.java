package dev.deedbook.api.admin;

import dev.deedbook.api.LedgerAccess;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.AccessToken;
import dev.deedbook.kernel.Rules;
import dev.deedbook.record.Role;
import java.io.IOException;

/**
 * Creates a token for the ledger's service. The ledger stores only its hash.
 *
 * @param actor the author of what the token writes; a new actor gets the role provider
 * @param read whether it may read everything, including content
 * @param write whether it may record
 */
public record TokenAddRequest(String actor, boolean read, boolean write)
    implements Operation<TokenAddResult> {
  private static final String INVALID_ACTOR =
      "--actor needs a name of up to 100 letters, digits and . _ @ / -";

  public TokenAddRequest {
    RequestChecks.requirePresent(actor, "actor");
    RequestChecks.require(actor.matches("[\\p{L}\\p{N}][\\p{L}\\p{N}._@/-]{0,99}"), INVALID_ACTOR);
    RequestChecks.require(read || write, "a token needs --write, --read or both");
  }

  @Override
  public TokenAddResult execute(OperationContext context) throws IOException {
    LedgerAccess access = context.getLedger();
    RequestChecks.require(
        access.createOptions().createRedactor().redactText(actor).equals(actor), INVALID_ACTOR);
    String secret = AccessToken.generateSecret();
    var token = new AccessToken(Digest.sha256(secret), actor, read, write, false, 0);
    return access.write(transaction -> {
      Rules rules = transaction.history().getRules();
      transaction
          .getRuleOperations()
          .ensureActor(actor, rules.getRoles().getOrDefault(actor, Role.PROVIDER));
      transaction.getEventOperations().putToken(token);
      return new TokenAddResult(token, secret);
    });
  }
}
