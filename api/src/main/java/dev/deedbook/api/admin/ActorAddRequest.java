package dev.deedbook.api.admin;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.input.PublicKeyReader;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.record.Kind;
import dev.deedbook.record.Role;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds an actor to the rules, or keys to an actor. If the rules require signed decisions, a new
 * actor without {@code key} gets a generated key.
 *
 * @param role the default is the actor's current role, else provider
 * @param key public keys to pin, each as text or as the path of a file
 * @param admin whether the actor may retract any record
 */
@GenerateBuilder
public record ActorAddRequest(String name, @Nullable Role role, List<String> key, boolean admin)
    implements Operation<ActorAddResult> {
  public ActorAddRequest {
    RequestChecks.require(name != null && !name.isBlank(), "NAME must not be empty");
    key = List.copyOf(key);
  }

  @Override
  public ActorAddResult execute(OperationContext context) throws IOException {
    List<PublicKey> keys =
        key.stream().map(text -> PublicKeyReader.readPublicKey(context, text)).toList();
    Rules rules =
        context
            .getLedger()
            .write(transaction -> {
              transaction
                  .getRuleOperations()
                  .amendRules(addActor(transaction.history().getRules(), keys, context.getHome()));
              return transaction.history().getRules();
            });
    return new ActorAddResult(
        name,
        requireNonNull(rules.getRoles().get(name)),
        requireNonNullElse(rules.getPinnedKeys(name), List.of()),
        rules.getHash());
  }

  private Rules addActor(Rules rules, List<PublicKey> keys, UserDirectories home)
      throws IOException {
    Role currentRole = rules.getRoles().get(name);
    Role newRole = requireNonNullElse(role, requireNonNullElse(currentRole, Role.PROVIDER));
    if (currentRole != null && currentRole != newRole) {
      throw LedgerException.createRefused(
          JsonException.quoteExcerpt(name)
              + " has the role "
              + currentRole.getJsonName()
              + ", not "
              + newRole.getJsonName()
              + ". `deedbook rules amend` changes a role");
    }
    Rules.Builder amended = rules.toBuilder().actor(name, newRole);
    keys.forEach(publicKey -> amended.pin(name, publicKey));
    if (keys.isEmpty() && currentRole == null && rules.requiresSignature(Kind.EVALUATION)) {
      amended.pin(name, home.createKey().getPublicKey());
    }
    return (admin ? amended.admin(name) : amended).build();
  }
}
