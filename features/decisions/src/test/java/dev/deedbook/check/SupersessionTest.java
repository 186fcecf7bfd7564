package dev.deedbook.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.crypto.Digest;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.ledger.Actors;
import dev.deedbook.payload.Evaluation;
import dev.deedbook.payload.Grade;
import dev.deedbook.payload.Retraction;
import dev.deedbook.propose.Propose;
import dev.deedbook.record.Kind;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SupersessionTest extends CheckFixture {
  private Digest requirement;
  private Digest candidate;

  @BeforeEach
  void addFailingCandidate() throws IOException {
    writeFile("test.sh", "test -n \"${FIXED:-}\"");
    commitAll();
    requirement = addRequirement("tests", "");
    candidate = addCandidate();
  }

  @Test
  void anotherCommandSupersedesAFailureOnlyWithAReason() throws IOException {
    for (int i = 0; i < 3; i++) {
      runCheck(candidate, "sh test.sh", requirement);
    }
    runCheck(candidate, "true", requirement);
    assertThat(listProblems(candidate)).singleElement().asString().contains("a stated reason");
    assertThat(listWinners(List.of(candidate))).isEmpty();

    runCheck(candidate, "true", false, "test.sh is obsolete, password=CANARY123", requirement);
    assertThat(listProblems(candidate)).isEmpty();
    String text = formatDelivery(candidate);
    assertThat(text)
        .contains("procedure: true (exit 0)", "reason: test.sh is obsolete")
        .doesNotContain("CANARY");
    assertThat(text.lines()).filteredOn(line -> line.contains("sh test.sh (exit 1)")).hasSize(3);
  }

  @Test
  void theSameCommandSupersedesItsFailureWhichStaysVisible() throws IOException {
    runCheck(candidate, "sh test.sh", requirement);
    environment.put("FIXED", "1");
    runCheck(candidate, "sh test.sh", requirement);
    assertThat(listProblems(candidate)).isEmpty();
    assertThat(formatDelivery(candidate)).contains("other attempt: tests failed");
  }

  @Test
  void aCommandThatCouldNotStartNeedsNoReason() throws IOException {
    runCheck(candidate, "no-such-program", requirement);
    runCheck(candidate, "true", requirement);
    assertThat(listProblems(candidate)).isEmpty();
  }

  @Test
  void aFailureOfASecondCommandDoesNotClearThatOfTheFirst() throws IOException {
    runCheck(candidate, "false", requirement);
    runCheck(candidate, "sh test.sh", requirement);
    environment.put("FIXED", "1");
    runCheck(candidate, "sh test.sh", requirement);
    assertThat(listProblems(candidate)).hasSize(1);
  }

  @Test
  void aFailureThatNamedNoRequirementCountsAgainstOneOfItsCriterion() throws IOException {
    runCheck(candidate, "sh test.sh");
    runCheck(candidate, "true", requirement);
    assertThat(listProblems(candidate)).hasSize(1);
  }

  @Test
  void addingTheTreeAgainDoesNotClearItsFailure() throws IOException {
    runCheck(candidate, "sh test.sh", requirement);
    Digest copy = addCandidate();
    runCheck(copy, "true", requirement);
    assertThat(listProblems(copy)).hasSize(1);
    runCheck(copy, "true", false, "obsolete", requirement);
    assertThat(listProblems(copy)).isEmpty();
    assertThat(formatDelivery(copy))
        .contains("on the same tree as candidate " + candidate.toShortHex());
  }

  @Test
  void aFailureUnderAnEarlierRequestIsShown() throws IOException {
    runCheck(candidate, "sh test.sh", requirement);
    request = addRequest();
    runCheck(candidate, "true", addRequirement("tests", ""));
    assertThat(formatDelivery(candidate))
        .contains("outside these requirements: tests failed", "sh test.sh (exit 1)");
  }

  @Test
  void aRetractedFailureIsShownWithTheReasonForItsRetraction() throws IOException {
    runCheck(candidate, "sh test.sh", requirement);
    Digest failure =
        queryDecisions(decisions -> decisions.listUnretracted(Kind.EVALUATION).getFirst().getId());
    ledger.commit(Proposal.of(Actors.USER, new Retraction(failure, "wrong machine"))).acceptedId();
    runCheck(candidate, "true", requirement);
    assertThat(listProblems(candidate)).isEmpty();
    assertThat(formatDelivery(candidate)).contains("retracted: wrong machine");
  }

  @Test
  void onlyThePinnedCommandMeetsARequirement() throws IOException {
    request = addRequest();
    Digest pinned = addRequirement("pinned", "sh  \"test.sh\"");
    assertThatThrownBy(() -> runCheck(candidate, "true", false, "a reason", pinned))
        .hasMessageContaining("pins the command `sh test.sh`");
    ledger
        .commit(
            Propose.evaluation(candidate, "tests", Grade.Categorical.PASSED)
                .decidedBy(
                    new Evaluation.Decider("person", null, null, null), Evaluation.Basis.DECLARED)
                .forRequirements(List.of(pinned))
                .by(Actors.CHECKER))
        .acceptedId();
    assertThat(listProblems(candidate)).singleElement().asString().contains("the requirement pins");
    environment.put("FIXED", "1");
    runCheck(candidate, "", pinned);
    assertThat(listProblems(candidate)).isEmpty();
  }

  @Test
  void aPinnedCommandRunsInTheDirectoryWhereItWasPinned() throws IOException {
    writeFile("other/test.sh", "true");
    Digest withOther = addCandidate();
    Digest pinned = addRequirement("pinned", "sh test.sh");
    repository = repository.resolve("other");
    assertThat(runCheck(withOther, "sh test.sh", pinned).mark())
        .isEqualTo(Grade.Categorical.FAILED);
  }

  @Test
  void aCommandWithASecretCannotBePinned() {
    assertThatThrownBy(() -> addRequirement("pinned", "sh test.sh password=CANARY123"))
        .hasMessageContaining("looks like a secret")
        .hasMessageNotContaining("CANARY");
  }
}
