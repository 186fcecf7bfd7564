package dev.deedbook.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.capture.Admission;
import dev.deedbook.capture.AuthorizationResult;
import dev.deedbook.capture.Capture;
import dev.deedbook.capture.DecidedCall;
import dev.deedbook.capture.Policy;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.payload.Retraction;
import dev.deedbook.record.Ref;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class EnforcedProfileTest extends PolicyFixture {
  /** Returns a fixed ruling, and accepts any approver. */
  private record StubPolicy(
      JsonObject files, AuthorizationResult.Effect effect, List<String> policyIds)
      implements Policy {
    @Override
    public AuthorizationResult authorizeCall(
        String agent, String tool, JsonSpan input, String workingDirectory) {
      return new AuthorizationResult(effect, policyIds, "");
    }

    @Override
    public boolean isAuthorizedApprover(String actor, PublicKey key) {
      return true;
    }
  }

  private DecidedCall findLastDecision() throws IOException {
    Filter decisions =
        Filter.ALL.withLabel(Facet.ACTOR, CaptureActors.POLICY).withLabel(Facet.KIND, "action");
    return ledger.read(
        snapshot -> DecidedCall.readEntry(snapshot, snapshot.findEntries(decisions).getLast()));
  }

  private void endCall(String id, String command) throws IOException {
    capture.endCall(createCall(id, command), Outcome.SUCCEEDED, JsonSpan.of(Json.of("")), null);
  }

  private void approveWithGeneratedKey(String actor) throws IOException {
    DecidedCall call = findLastDecision();
    ledger.write(transaction -> {
      call.approve(transaction, actor, SigningKey.generate(), ledger.getRedactor());
      return true;
    });
  }

  private static Proposal proposeCall(DecidedCall call) {
    return Proposal.of(call.decision().agent(), call.decision().call())
        .inThread(call.decision().call().scope())
        .withRefs(Ref.use(call.resultId()));
  }

  private void assertOnlyFailedClause(String clause) throws IOException {
    assertThat(checkProfile(VerificationStatus.UNMET).getReasons())
        .singleElement()
        .extracting(Verification.Finding::text)
        .asString()
        .contains("clause " + clause);
  }

  @Test
  void approvalWithAnUnlistedKeyIsDenied() throws IOException {
    writePolicyFile("lead.approver", SigningKey.generate().getPublicKey().hex());
    Admission admission = capture.beginCall(createCall("a", "git push"));
    approveWithGeneratedKey("approver:lead");

    assertThat(capture.awaitApproval(admission, () -> false).getDenialReason())
        .contains("not by one of the policy's approvers");
    checkProfile(VerificationStatus.CLEAN);
  }

  @Test
  void redactedCallIsAllowedButReportedAsNotRecomputed() throws IOException {
    assertThat(beginCall("a", "ls ghp_" + "a".repeat(36))).isNull();

    assertThat(checkProfile(VerificationStatus.CLEAN).unchecked())
        .anyMatch(text -> text.contains("1 calls whose arguments were redacted"));
  }

  @Test
  void retractingADecisionTaintsTheCallThatItAllowed() throws IOException {
    assertThat(beginCall("a", "ls")).isNull();
    endCall("a", "ls");
    ledger.commit(Proposal.of("user", new Retraction(findLastDecision().getId(), "wrong")));

    long taintedCount = ledger.read(snapshot -> snapshot.history().getTaintedCount());
    assertThat(taintedCount).isEqualTo(3);
    assertOnlyFailedClause("P3");
  }

  @Test
  void p1RequiresTheBundle() throws IOException {
    createCapture(new StubPolicy(null, AuthorizationResult.Effect.ALLOW, List.of("shell")))
        .beginCall(createCall("a", "ls"));

    assertOnlyFailedClause("P1");
  }

  @Test
  void p2RequiresTheSameRuling() throws IOException {
    createCapture(
            new StubPolicy(readPolicyFiles(), AuthorizationResult.Effect.ALLOW, List.of("shell")))
        .beginCall(createCall("a", "rm x"));

    assertOnlyFailedClause("P2");
  }

  @Test
  void p3RequiresADecisionForEveryCall() throws IOException {
    assertThat(beginCall("a", "ls")).isNull();
    endCall("b", "rm x");

    assertOnlyFailedClause("P3");
  }

  @Test
  void p4RequiresAHeldCallToAwaitApproval() throws IOException {
    assertThat(beginCall("first", "ls")).isNull();
    Admission admission = capture.beginCall(createCall("a", "git push"));
    DecidedCall call = findLastDecision();
    ledger.write(transaction ->
        transaction.commit(
            proposeCall(call),
            new RecordProvenance("hook", "s", null, "call:a", null),
            transaction.readContent(call.actionEntry())));
    capture.awaitApproval(admission, () -> false);

    assertOnlyFailedClause("P4");
  }

  @Test
  void p5RequiresAnApproverOfThePolicy() throws IOException {
    Capture permissive =
        createCapture(
            new StubPolicy(
                readPolicyFiles(), AuthorizationResult.Effect.HOLD, List.of("push", "shell")));
    Admission admission = permissive.beginCall(createCall("a", "git push"));
    approveWithGeneratedKey("approver:self");
    permissive.awaitApproval(admission, () -> false);

    assertOnlyFailedClause("P5");
  }

  @Test
  void p6AllowsOneUseOfADecision() throws IOException {
    assertThat(beginCall("a", "ls")).isNull();
    ledger.commit(proposeCall(findLastDecision())).acceptedId();

    assertOnlyFailedClause("P6");
  }
}
