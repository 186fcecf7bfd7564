package dev.deedbook.api.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.Deedbook;
import dev.deedbook.api.OperationListener;
import dev.deedbook.api.Settings;
import dev.deedbook.capture.Admission;
import dev.deedbook.capture.Capture;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.policy.PolicyDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class PolicyOperationsTest extends ApiFixture {
  private static final String PASSPHRASE = "correct horse battery";

  private static Admission beginCall(Capture capture, String command) throws IOException {
    var origin = new AgentEvent.Origin("agent", AgentEvent.Identity.of("s"), null, null);
    return capture.beginCall(
        ToolCall.createWithRandomId(
            origin, "Bash", JsonSpan.of(Json.newObject().put("command", command).build())));
  }

  @Test
  void heldCallsAreListedApprovedAndRefused() throws IOException {
    Path policy = Files.createDirectory(temporaryDirectory.resolve("policy"));
    Files.writeString(
        policy.resolve("a.cedar"), "@id(\"all\") @approval permit (principal, action, resource);");
    UserDirectories home = UserDirectories.fromRoot(temporaryDirectory.resolve("home"));
    Settings settings = createSettings().workingDirectory(temporaryDirectory).log("ledger").build();

    try (Deedbook deedbook = Deedbook.open(settings, OperationListener.NONE);
        Ledger ledger =
            Ledger.open(temporaryDirectory.resolve("ledger"), Options.defaults().withHome(home))) {
      deedbook.execute(new ApproverAddRequest("lead", policy, PASSPHRASE));
      Capture capture =
          Capture.create(
              ledger,
              "hook",
              new PolicyDirectory(policy, home, ledger.getRedactor(), _ -> {}),
              Duration.ofMinutes(1));
      Admission push = beginCall(capture, "git push");
      Admission deploy = beginCall(capture, "deploy");
      assertThat(deedbook.execute(new HeldCallListRequest()).calls())
          .extracting(HeldCall::id)
          .containsExactly(push.getHeldCallId(), deploy.getHeldCallId());

      var approval = new ApproveRequest(push.getHeldCallId().hex(), null, PASSPHRASE);
      assertThat(deedbook.execute(approval))
          .isEqualTo(new ApprovalResult(push.getHeldCallId(), true));
      deedbook.execute(new RefuseRequest(deploy.getHeldCallId().hex(), "Not today"));

      assertThat(capture.awaitApproval(push, () -> false).getDenialReason()).isNull();
      assertThat(capture.awaitApproval(deploy, () -> false).getDenialReason())
          .contains("Not today");
      assertThatThrownBy(() -> deedbook.execute(approval))
          .hasMessageContaining("no longer awaits approval");
      PolicyCheckResult check = deedbook.execute(new PolicyCheckRequest(policy, null));
      assertThat(check.approvers()).containsExactly("approver:lead");
      assertThat(check.dryRun().countHeld()).isEqualTo(2);
    }
  }

  @Test
  void toStringOmitsThePassphrase() {
    assertThat(new ApproveRequest("@1", "lead", PASSPHRASE).toString()).doesNotContain(PASSPHRASE);
    assertThat(new ApproverAddRequest("lead", temporaryDirectory, PASSPHRASE).toString())
        .doesNotContain(PASSPHRASE);
  }

  @Test
  void starterPolicyIsWrittenOnceAndDecidesACommand() throws IOException {
    try (Deedbook deedbook =
        Deedbook.open(
            createSettings().workingDirectory(temporaryDirectory).build(),
            OperationListener.NONE)) {
      Path policy = deedbook.execute(new PolicyInitRequest(null)).directory();
      assertThatThrownBy(() -> deedbook.execute(new PolicyInitRequest(null)))
          .hasMessageContaining("starter.cedar exists");
      assertThat(
              deedbook
                  .execute(new PolicyCheckRequest(policy, null, "rm -r -f build", "gemini"))
                  .commandDecision()
                  .authorization()
                  .getReportedPolicyIds())
          .containsExactly("recursive-delete");

      Files.writeString(
          policy.resolve("a.cedar"), "forbid (principal, action, resource == Tool::\"bash\");");
      assertThatThrownBy(() -> deedbook.execute(new PolicyCheckRequest(policy, null)))
          .hasMessageContaining("can never match");
    }
  }
}
