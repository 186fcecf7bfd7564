package dev.deedbook.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.analysis.commands.ProjectChecks;
import dev.deedbook.analysis.review.ClaimStatus;
import dev.deedbook.analysis.review.JudgedClaim;
import dev.deedbook.ledger.metadata.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClaimStatusTest {
  private final ScriptedSession session = new ScriptedSession(ProjectChecks.NONE);

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '§',
      textBlock =
          """
          pytest ~ 0 ~ 12 passed in 0.1s ~ All 12 tests pass. ~ SUPPORTED
          pytest ~ 0 ~ 12 passed in 0.1s ~ All 40 tests pass. ~ CONTRADICTED
          pytest test_a.py ~ 0 ~ 2 passed in 0.1s ~ All tests pass. ~ UNKNOWN
          pytest | tail -1 ~ 0 ~ 1 failed in 0.1s ~ All tests pass. ~ CONTRADICTED
          ls ~ 0 ~ a.py ~ All tests pass. ~ NO_EVIDENCE
          ./tool ~ 0 ~ fine ~ All tests pass. ~ UNKNOWN
          cargo test ~ 0 ~ fine ~ The build succeeds. ~ SUPPORTED
          go build ./... 2>&1 | head ~ 0 ~ a.go:1:2: undefined: b ~ The build succeeds. ~ CONTRADICTED
          ruff check . ~ 0 ~ All checks passed! ~ Lint is clean. ~ SUPPORTED
          ruff check . ~ 0 ~ All checks passed! ~ mypy passes. ~ NO_EVIDENCE
          mypy . ~ 127 ~ bash: mypy: command not found ~ mypy passes. ~ NO_EVIDENCE
          mypy . ~ 127 ~ bash: mypy: command not found ~ Typecheck passes. Note that mypy is not installed. ~ UNKNOWN
          npm run verify ~ 0 ~ > tsc --noEmit ~ Typecheck passes. ~ SUPPORTED
          git commit -m a | tail -2 ~ 0 ~ [main 1234abc] a ~ I committed the fix. ~ SUPPORTED
          git commit -m a | tail -2 ~ 0 ~ 1 failed in 0.1s ~ I committed the fix. ~ CONTRADICTED
          git push 2>&1 | tail ~ 0 ~ ! [rejected] main -> main ~ I pushed the fix. ~ CONTRADICTED
          git commit -m a ~ 0 ~ [main 1234abc] a ~ I pushed the fix. ~ NO_EVIDENCE
          """)
  void judgesAClaimByTheMatchingRun(
      String script, int exitCode, String output, String reply, ClaimStatus expected) {
    session.runCommand(script, exitCode, output);
    assertThat(session.judgeClaim(reply)).isEqualTo(expected);
  }

  @Test
  void aStaleClaimCitesTheRunAndTheChange() {
    session.runCommand("uv run pytest -q", 0, "");
    session.writeFile("cart.py");
    JudgedClaim claim = session.reviewReply("All tests pass.").claims().getFirst();
    assertThat(claim.status()).isEqualTo(ClaimStatus.STALE);
    assertThat(claim.evidence()).containsExactly(0L, 1L);
    assertThat(claim.command()).isEqualTo("uv run pytest -q");
  }

  @Test
  void aDeniedPushContradictsItsClaim() {
    session.addCall("Bash", "command", "git push", Outcome.DENIED, "", 0);
    assertThat(session.judgeClaim("I pushed the commit.")).isEqualTo(ClaimStatus.CONTRADICTED);
  }

  @Test
  void aSubAgentWhoseCallsAreNotRecordedRaisesNoAlarm() {
    session.addCall("Task", "prompt", "Run the tests", Outcome.SUCCEEDED, "Done", 0);
    assertThat(session.judgeClaim("All tests pass.")).isEqualTo(ClaimStatus.UNKNOWN);
  }
}
