package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.json.Json;
import dev.deedbook.testing.DirectoryTrees;
import dev.deedbook.testing.ProcessResult;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** What {@code replay} prints for a Bernstein journal. */
class ReplayCommandTest extends CliFixture {
  private static Path getVector(String name) {
    return TestResources.getSharedPath("vectors/trace/" + name);
  }

  private ProcessResult rederive(Path path, @Nullable String runId, String... options)
      throws IOException {
    return runCli(
        Stream.concat(Stream.of("replay", path, runId, "--re-derive"), Stream.of(options))
            .filter(Objects::nonNull)
            .toArray());
  }

  @Test
  void rederivingPrintsItsOutcomeFirst() throws IOException {
    assertThat(rederive(getVector("journals/plan-jcs-v2-other"), null).assertExitCode(0).stdout())
        .startsWith("reproduced: ")
        .contains("signer is unknown");
    assertThat(
            rederive(getVector("journals/refused-dependency"), "refused-a")
                .assertExitCode(1)
                .stdout())
        .startsWith("diverged at step 3 (dependency_not_completed): ");
    assertThat(rederive(getVector("journals/delegation"), "hop1-a").assertExitCode(4).stdout())
        .startsWith("not-attempted: ");
    Json answer =
        Json.parse(
            rederive(getVector("tampered/outcome-edited"), null, "--json")
                .assertExitCode(1)
                .stdout());
    assertThat(answer.get("outcome").asText()).isEqualTo("diverged");
    assertThat(answer.get("step").asLong()).isEqualTo(5);
    assertThat(rederive(getVector("journals/delegation"), null).assertExitCode(64).stderr())
        .contains("hop0-a, hop1-a, hop2-a; name one");
  }

  @Test
  void divergenceWithoutAStepPrintsOnlyItsRule() throws IOException {
    Path project = getWorkingDirectory().resolve(".sdd");
    DirectoryTrees.copyTree(getVector("journals/plan-retry"), project);
    Path journal = project.resolve("runs/plan-a/journal.jsonl");
    Files.write(journal, Files.readAllLines(journal).subList(0, 20));
    assertThat(rederive(project, null).assertExitCode(1).stdout())
        .startsWith("diverged (head_unlike_seal)");
  }
}
