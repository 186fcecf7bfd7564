package dev.deedbook.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.redact.Redactor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Tests the values that capture derives from redacted text: keys, targets and duplicate detection.
 */
class RedactedEventsTest {
  /** A token that the redaction rules for text match, and those for ids do not. */
  private static final String TOKEN = "glrt-" + "a1B2".repeat(5);

  private final Redactor redactor = new Redactor(List.of());

  @TempDir Path directory;

  private Ledger openLedger(Pattern... patterns) throws IOException {
    return Ledger.open(
        directory.resolve("ledger"),
        Options.defaults()
            .withHome(UserDirectories.fromRoot(directory.resolve("home")))
            .withSecretPatterns(List.of(patterns)));
  }

  private String getName(Ledger ledger, String id) throws IOException {
    return ledger.write(transaction ->
        new NameSanitizer(redactor).resolveName(AgentEvent.Identity.of(id), transaction));
  }

  @Test
  void masksANewIdThatIsASecret() throws IOException {
    try (Ledger ledger = openLedger()) {
      assertThat(getName(ledger, TOKEN))
          .startsWith(Redactor.MASK + "-")
          .isNotEqualTo(getName(ledger, TOKEN + "x"));
      assertThat(getName(ledger, "user:token:alice"))
          .startsWith("user:token:" + Redactor.MASK + "-");
    }
  }

  @Test
  void keepsTheNameOfAStoredSessionOrCall() throws IOException {
    String session = TOKEN + "s";
    String call = TOKEN + "c";
    try (Ledger ledger = openLedger()) {
      ledger.write(transaction -> {
        var origin = new AgentEvent.Origin("agent", AgentEvent.Identity.of(session), null, null);
        return new SessionRecordWriter(
                transaction,
                RecordProvenance.IMPORT,
                origin,
                new NameSanitizer(redactor),
                session,
                null)
            .recordObservedCall(
                "Bash", Json.newObject().build(), SessionRecordWriter.CALL_KEY_PREFIX + call, null);
      });
      assertThat(getName(ledger, session)).isEqualTo(session);
      assertThat(getName(ledger, call)).isEqualTo(call);
    }
  }

  @Test
  void recognizesAStatementThatWasStoredWithOtherMasks() throws IOException {
    var statement = new Statement("ci", "run", "deploy ACME-1 now", null, false, "key", null);
    try (Ledger ledger = openLedger()) {
      statement.commitTo(ledger);
    }
    try (Ledger ledger = openLedger(Pattern.compile("ACME-\\d"))) {
      assertThat(statement.commitTo(ledger).repeated()).isTrue();
      var other = new Statement("ci", "run", "delete ACME-1 now", null, false, "key", null);
      assertThatThrownBy(() -> other.commitTo(ledger)).hasMessageContaining("another statement");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"command":"TOKEN=a;w"}|TOKEN=[REDACTED];w
          {"command":["sshpass","-p","two words","ssh"]}|sshpass -p [REDACTED] ssh
          {"query":"password: two words"}|password: [REDACTED]
          """)
  void masksATargetLikeItsMember(String input, String expected) {
    assertThat(
            new ContentFactory(redactor)
                .createInput(JsonSpan.of(input.getBytes(UTF_8)), null)
                .findTarget())
        .isEqualTo(expected);
  }
}
