package dev.deedbook.ledger.recovery;

import dev.deedbook.crypto.SigningKey;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.record.SpecVersion;
import java.time.Clock;
import java.util.List;

/** The settings that initializing and recovering a ledger depend on. */
public interface RecoverySettings {
  UserDirectories getHome();

  Clock getClock();

  /** The version of the specification for a new ledger. */
  SpecVersion getSpecVersion();

  /**
   * Signing keys that take precedence over those in the user directories. A new ledger gets the
   * first.
   */
  List<SigningKey> getKeys();

  /**
   * The rules for a new ledger.
   *
   * @throws LedgerException if they pin a key that is not allowed
   */
  Rules getInitialRules() throws LedgerException;
}
