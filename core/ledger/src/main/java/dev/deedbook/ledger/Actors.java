package dev.deedbook.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.record.Role;
import java.util.ArrayList;
import java.util.List;

/** The actors that every ledger with default rules has. */
public final class Actors {
  /** The person who owns the ledger, and may retract any record. */
  public static final String USER = "user";

  /** Proposes candidates, acts and selects. */
  public static final String AGENT = "agent";

  /** Evaluates candidates and reports results. */
  public static final String CHECKER = "checker";

  private Actors() {}

  /** Rules that meet {@code bellbook-core-v1}. */
  public static Rules createDefaultRules() {
    return Rules.baselineBuilder()
        .actor(USER, Role.USER)
        .admin(USER)
        .actor(AGENT, Role.PROVIDER)
        .actor(CHECKER, Role.EXECUTOR)
        .build();
  }

  /**
   * Throws if {@code rules} pin a key of small order. A key that {@code previousRules} already pin
   * is allowed, since an amendment can never remove one.
   */
  public static void requireLargeOrderKeys(Rules rules, Rules previousRules)
      throws LedgerException {
    for (String actor : rules.getPinnedActors()) {
      var addedKeys = new ArrayList<>(requireNonNull(rules.getPinnedKeys(actor)));
      addedKeys.removeAll(requireNonNullElse(previousRules.getPinnedKeys(actor), List.of()));
      try {
        addedKeys.forEach(PublicKey::requireLargeOrder);
      } catch (JsonException e) {
        throw LedgerException.createRefused(
            "cannot pin a key for " + JsonException.quoteExcerpt(actor) + ": " + e.getMessage(), e);
      }
    }
  }
}
