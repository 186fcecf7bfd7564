package dev.deedbook.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.Rejection;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.chain.ChainState;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.record.Role;
import java.io.IOException;
import java.util.List;

/** Changes the rules and their actors, as part of a {@link Transaction}. */
public final class RuleOperations {
  private final Transaction transaction;

  RuleOperations(Transaction transaction) {
    this.transaction = transaction;
  }

  /** Registers an actor, unless the rules have it in that role already. */
  public void ensureActor(String id, Role role) throws IOException {
    Role currentRole = transaction.history().getRules().getRoles().get(id);
    if (currentRole == null && transaction.getWritePolicy().registersActors()) {
      amendRules(transaction.history().getRules().toBuilder().actor(id, role).build());
    } else if (currentRole != role) {
      throw LedgerException.createRefused(
          "the actor "
              + JsonException.quoteExcerpt(id)
              + (currentRole == null
                  ? " is not in the rules"
                  : " has the role " + currentRole.getJsonName() + ", not " + role.getJsonName()));
    }
  }

  /**
   * Replaces the rules, and returns whether {@code rules} differ from the current ones.
   *
   * @throws LedgerException if they would change an earlier verdict, or drop a key
   */
  public boolean amendRules(Rules rules) throws IOException {
    Rules previousRules = transaction.history().getRules();
    if (rules.equals(previousRules)) {
      return false;
    }
    for (String actor : previousRules.getPinnedActors()) {
      if (!requireNonNullElse(rules.getPinnedKeys(actor), List.of())
          .containsAll(requireNonNull(previousRules.getPinnedKeys(actor)))) {
        throw LedgerException.createRefused(
            "the new rules drop a key of "
                + JsonException.quoteExcerpt(actor)
                + ", and a key is never removed");
      }
    }
    Actors.requireLargeOrderKeys(rules, previousRules);
    Rejection conflict = transaction.findVerdictConflict(rules);
    if (conflict != null) {
      throw LedgerException.createRefused(
          "the new rules would change an earlier verdict: " + conflict);
    }
    transaction.append(
        new LedgerEvent(
            LedgerEvent.createBuilder(LedgerEvent.Type.RULES)
                .put("rules", rules.toJson())
                .build()));
    transaction.index.getChain().setCounter(ChainState.Counter.UNPROVEN_RULES, 0);
    return true;
  }
}
