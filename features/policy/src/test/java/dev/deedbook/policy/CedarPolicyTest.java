package dev.deedbook.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.ledger.metadata.Outcome;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CedarPolicyTest extends PolicyFixture {
  private void assertCallIsDeniedAndRecorded(String expectedReason) throws IOException {
    assertThat(beginCall("a", "ls")).contains(expectedReason);
    List<Long> deniedEntries =
        ledger.read(snapshot ->
            snapshot.findEntries(
                Filter.ALL.withLabel(Facet.OUTCOME, Outcome.DENIED.getJsonName())));
    assertThat(deniedEntries).hasSize(1);
    checkProfile(VerificationStatus.CLEAN);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "permit (principal, action, resource",
        "// nothing",
        "permit (principal, action, resource); forbid (principal, action == Action::\"Bash\", resource);",
        "permit (principal, action, resource); forbid (principal, action, resource == Tools::\"Bash\");",
        "permit (principal, action, resource); forbid (principal, action, resource) when { context has command };",
        "@aproval permit (principal, action, resource);",
        "permit (principal == ?principal, action, resource);"
      })
  void policyThatFailsToLoadDeniesEveryCall(String policy) throws IOException {
    writePolicyFile("a.cedar", policy);

    assertThatThrownBy(() -> new CedarPolicy(readPolicyFiles(), home))
        .isInstanceOf(LedgerException.class);
    assertCallIsDeniedAndRecorded("did not load");
  }

  @Test
  void evaluationErrorDeniesTheCall() throws IOException {
    writePolicyFile(
        "a.cedar",
        "permit (principal, action, resource); forbid (principal, action, resource) when { context.input.missing == 1 };");

    assertThat(new CedarPolicy(readPolicyFiles(), home).getPolicyIds())
        .containsExactly("a.cedar#1", "a.cedar#2");
    assertCallIsDeniedAndRecorded("could not be evaluated");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"ls','command':'rm x", "ls','x':{'__entity':{'type':'A','id':'b'}},'y':'"})
  void ambiguousArgumentsAreDenied(String command) throws IOException {
    assertThat(beginCall("a", command.replace('\'', '"'))).contains("could not be evaluated");
  }
}
