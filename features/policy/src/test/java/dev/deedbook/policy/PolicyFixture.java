package dev.deedbook.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.capture.Capture;
import dev.deedbook.capture.Policy;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.ledger.home.UserDirectories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A ledger whose tool calls are decided by the policy in a temporary directory. */
abstract class PolicyFixture {
  static final String POLICY =
      """
      @id("shell") permit (principal, action, resource == Tool::"Bash");
      @id("no-rm") forbid (principal, action, resource) when { context.input.command like "rm *" };
      @id("push") @approval permit (principal, action, resource) when { context.input.command like "git push*" };
      """;

  @TempDir Path directory;
  Path policyDirectory;
  UserDirectories home;
  Ledger ledger;
  Capture capture;

  @BeforeEach
  void openLedger() throws IOException {
    policyDirectory = Files.createDirectory(directory.resolve("policy"));
    writePolicyFile("a.cedar", POLICY);
    home = UserDirectories.fromRoot(directory.resolve("home"));
    ledger = Ledger.open(directory.resolve("ledger"), Options.defaults().withHome(home));
    capture =
        createCapture(new PolicyDirectory(policyDirectory, home, ledger.getRedactor(), _ -> {}));
  }

  @AfterEach
  void closeLedger() throws IOException {
    ledger.close();
  }

  Capture createCapture(Policy policy) {
    return Capture.create(ledger, "hook", policy, Duration.ofMinutes(1));
  }

  Path writePolicyFile(String name, String text) throws IOException {
    return Files.writeString(policyDirectory.resolve(name), text);
  }

  JsonObject readPolicyFiles() throws IOException {
    return PolicyFiles.read(policyDirectory, ledger.getRedactor());
  }

  /** {@code command} is inserted into the JSON unescaped, so that it can add members. */
  static ToolCall createCall(String id, String command) {
    return new ToolCall(
        new AgentEvent.Origin("agent", AgentEvent.Identity.of("s"), null, null),
        id,
        "Bash",
        JsonSpan.of(("{\"command\":\"" + command + "\"}").getBytes(UTF_8)),
        null,
        Set.of());
  }

  /** Returns why the call was denied, or null. */
  String beginCall(String id, String command) throws IOException {
    return capture.beginCall(createCall(id, command)).getDenialReason();
  }

  /** Asserts the answer of the profile, and returns the verification. */
  Verification checkProfile(VerificationStatus expected) throws IOException {
    try (VerifiedEvidence evidence = new Verifier(home).open(ledger.getStore())) {
      Verification verification =
          EnforcedProfile.checkEvidence(evidence, evidence.verification(), home);
      assertThat(verification.answer()).as("%s", verification).isEqualTo(expected);
      return verification;
    }
  }
}
