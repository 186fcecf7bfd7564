package dev.deedbook.ledger;

import dev.deedbook.crypto.SigningKey;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.ledger.recovery.RecoverySettings;
import dev.deedbook.record.SpecVersion;
import java.time.Clock;
import java.util.List;

/** Presents {@link Options} to the recovery package, which must not depend on this one. */
record RecoverySettingsAdapter(Options options) implements RecoverySettings {
  @Override
  public UserDirectories getHome() {
    return options.home();
  }

  @Override
  public Clock getClock() {
    return options.clock();
  }

  @Override
  public SpecVersion getSpecVersion() {
    return options.spec();
  }

  @Override
  public List<SigningKey> getKeys() {
    return options.keys();
  }

  @Override
  public Rules getInitialRules() throws LedgerException {
    Rules defaults = Actors.createDefaultRules();
    Rules rules = options.writePolicy().selectRules(defaults);
    Actors.requireLargeOrderKeys(rules, defaults);
    return rules;
  }
}
