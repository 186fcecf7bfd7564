package dev.deedbook.ledger;

import dev.deedbook.kernel.Rules;

/** Every difference between Deedbook's own way of writing and Bellbook-compatible mode. */
public sealed interface WritePolicy {
  /** The policy unless {@link Options#withRules} selects another. */
  WritePolicy STANDARD = new Standard();

  /** The rules to write under, for a ledger that has {@code currentRules}. */
  Rules selectRules(Rules currentRules);

  /** Whether an author that the rules lack is added to them, rather than refused. */
  boolean registersActors();

  /** Whether a secret in a record is redacted, rather than a reason to refuse the record. */
  boolean redactsSecrets();

  /**
   * Whether a record that is rejected because of its author is stored. Otherwise only an event
   * records the refusal, since a stored record would permanently exclude that actor id from the
   * rules.
   */
  boolean storesAuthorRejections();

  /** Whether an operation may add what its caller left out, such as a parent or a signing key. */
  boolean appliesDefaults();

  /** Extends the rules, redacts secrets and fills in defaults. */
  record Standard() implements WritePolicy {
    @Override
    public Rules selectRules(Rules currentRules) {
      return currentRules;
    }

    @Override
    public boolean registersActors() {
      return true;
    }

    @Override
    public boolean redactsSecrets() {
      return true;
    }

    @Override
    public boolean storesAuthorRejections() {
      return false;
    }

    @Override
    public boolean appliesDefaults() {
      return true;
    }
  }

  /** Writes exactly the records that Bellbook would write under {@code rules}. */
  record BellbookCompatible(Rules rules) implements WritePolicy {
    @Override
    public Rules selectRules(Rules currentRules) {
      return rules;
    }

    @Override
    public boolean registersActors() {
      return false;
    }

    @Override
    public boolean redactsSecrets() {
      return false;
    }

    @Override
    public boolean storesAuthorRejections() {
      return true;
    }

    @Override
    public boolean appliesDefaults() {
      return false;
    }
  }
}
