package dev.deedbook.ledger;

import dev.deedbook.crypto.SigningKey;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.record.SpecVersion;
import dev.deedbook.redact.Redactor;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a ledger is opened. Immutable; start from {@link #defaults}.
 *
 * @param writePolicy see {@link #withRules}
 * @param hopCredential the credential of a run's task, which attributes captured records to its hop
 * @param spec the version of the specification for a ledger that is created
 * @param keys see {@link #withKeys}
 */
public record Options(
    UserDirectories home,
    Clock clock,
    WritePolicy writePolicy,
    boolean allowsSecrets,
    List<Pattern> secretPatterns,
    SpecVersion spec,
    @Nullable String hopCredential,
    List<SigningKey> keys) {
  public Options {
    secretPatterns = List.copyOf(secretPatterns);
    keys = List.copyOf(keys);
  }

  public static Options defaults() {
    return new Options(
        UserDirectories.fromEnvironment(System.getenv()),
        Clock.systemUTC(),
        WritePolicy.STANDARD,
        false,
        List.of(),
        SpecVersion.CURRENT,
        System.getenv(HopCredentials.ENVIRONMENT_VARIABLE),
        List.of());
  }

  /**
   * Creates a redactor for the built-in patterns, {@code secretPatterns} and the user's patterns.
   */
  public Redactor createRedactor() throws IOException {
    var patterns = new ArrayList<>(home.loadSecretPatterns());
    patterns.addAll(secretPatterns);
    return new Redactor(patterns);
  }

  public Options withHome(UserDirectories other) {
    return new Options(
        other, clock, writePolicy, allowsSecrets, secretPatterns, spec, hopCredential, keys);
  }

  /**
   * Writes exactly what Bellbook would under these rules: no actor is added, every rejected record
   * is stored, and a record that holds a secret is refused instead of redacted. If the ledger has
   * other rules, the first write amends them.
   */
  public Options withRules(Rules rules) {
    return new Options(
        home,
        clock,
        new WritePolicy.BellbookCompatible(rules),
        allowsSecrets,
        secretPatterns,
        spec,
        hopCredential,
        keys);
  }

  /** Under explicit rules, records what looks like a secret instead of refusing it. */
  public Options withSecretsAllowed() {
    return new Options(home, clock, writePolicy, true, secretPatterns, spec, hopCredential, keys);
  }

  /** Also treats matches of {@code patterns} as secrets. See {@link Redactor}. */
  public Options withSecretPatterns(List<Pattern> patterns) {
    return new Options(
        home, clock, writePolicy, allowsSecrets, patterns, spec, hopCredential, keys);
  }

  public Options withSpec(SpecVersion other) {
    return new Options(
        home, clock, writePolicy, allowsSecrets, secretPatterns, other, hopCredential, keys);
  }

  public Options withHopCredential(@Nullable String other) {
    return new Options(home, clock, writePolicy, allowsSecrets, secretPatterns, spec, other, keys);
  }

  /**
   * Sets signing keys that take precedence over those in the user's key directory. A new ledger
   * uses the first.
   */
  public Options withKeys(List<SigningKey> others) {
    return new Options(
        home, clock, writePolicy, allowsSecrets, secretPatterns, spec, hopCredential, others);
  }
}
