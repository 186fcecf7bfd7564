package dev.deedbook.bernstein;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.activity.Rederivation;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.redact.Redactor;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Journals that the library of Bernstein 4.1.3 wrote. "resumed" uses jcs-v2 and was sealed, resumed
 * and sealed again. "acp" has two turns with the same prompt, in the rows of the ACP runner.
 */
class Bernstein4Test {
  private static final Path RUNS =
      TestResources.getRepositoryRoot()
          .resolve("features/formats/src/test/resources/dev/deedbook/bernstein/v4.1.3/runs");

  @TempDir Path directory;

  private static BernsteinJournal openJournal(String runId) throws IOException {
    return JournalSet.discover(RUNS.resolve(runId)).runs().getFirst();
  }

  private SealTrustPolicy createSigner(String key) throws IOException {
    return SealTrustPolicy.forKey(AuditKey.read(Files.writeString(directory.resolve("key"), key)));
  }

  @Test
  void verifiesAResumedRunAgainstItsLastSeal() throws IOException {
    BernsteinJournal journal = openJournal("resumed");
    SealTrustPolicy signer = createSigner("test audit key");
    assertThat(new JournalSet(List.of(journal)).verify(signer).answer())
        .isEqualTo(VerificationStatus.CLEAN);
    assertThat(journal.rederive(signer).outcome()).isEqualTo(Rederivation.Outcome.REPRODUCED);
    assertThat(new JournalSet(List.of(journal)).verify(createSigner("other key")).answer())
        .isEqualTo(VerificationStatus.UNVOUCHED);
  }

  @Test
  void importsEachAcpPromptOnceAndNeverAsAReply() throws IOException {
    BernsteinJournal journal = openJournal("acp");
    var translator = new JournalRowTranslator(journal, new ContentFactory(new Redactor(List.of())));
    var events = new ArrayList<AgentEvent>();
    journal.forEachVerifiedRow(row -> events.addAll(translator.translateRow(row)));

    assertThat(events)
        .extracting(event -> event.getClass().getSimpleName())
        .containsExactly("Prompt", "Reply", "Reply", "Reply", "Prompt", "Reply", "Reply", "Reply");
  }

  @Test
  void checksClaimsAgainstTheTasksOfAnAcpPlan() throws IOException {
    BernsteinJournal journal = openJournal("acp");
    assertThat(journal.rederive(SealTrustPolicy.ANY).outcome())
        .isEqualTo(Rederivation.Outcome.REPRODUCED);

    var coordination = new CoordinationRuleChecker();
    journal.forEachVerifiedRow(coordination::checkRow);
    String unplannedClaim = "{\"index\":8,\"event\":\"task_claimed\",\"task_id\":\"t3\"}";
    coordination.checkRow(new JournalRow(Json.parse(unplannedClaim).asObject()));
    assertThat(coordination.getViolation())
        .extracting(CoordinationRuleChecker.Violation::rule)
        .isEqualTo("task_not_in_plan");
  }
}
