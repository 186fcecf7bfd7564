package dev.deedbook.api.hooks;

import static dev.deedbook.api.TestRequests.createAppendRequest;
import static dev.deedbook.testing.DirectoryTrees.readTree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.evidence.VerifyRequest;
import dev.deedbook.testing.ProcessResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ledger survives Git commands that clean its project. */
class ProjectChangesTest extends ApiFixture {
  private ProcessResult runInDirectory(Path directory, String... command) {
    return ProcessResult.runCommand(directory, createEnvironment("home"), List.of(command));
  }

  private void createRepository() throws IOException {
    writeFile("a.txt", "a");
    runInDirectory(
            getWorkingDirectory(), "sh", "-c", "git init -q && git add a.txt && git commit -qm a")
        .assertExitCode(0);
  }

  @ParameterizedTest
  @CsvSource({"true, .deedbook", "false, .deedbook", "true, build/evidence [1]"})
  void gitNeitherRemovesNorListsTheLedger(boolean isRepositoryFirst, String ledger)
      throws IOException {
    if (!isRepositoryFirst) {
      execute(createSettings().log(ledger), createAppendRequest("ci", "build", "app"));
    }
    createRepository();
    execute(createSettings().log(ledger), createAppendRequest("ci", "deploy", "app"));
    Map<Path, String> expected = readTree(getWorkingDirectory().resolve(ledger));
    writeFile("untracked.txt", "");

    runInDirectory(getWorkingDirectory(), "git", "stash", "--all").assertExitCode(0);
    assertThat(readTree(getWorkingDirectory().resolve(ledger))).isEqualTo(expected);
    runInDirectory(getWorkingDirectory(), "git", "stash", "pop").assertExitCode(0);
    runInDirectory(getWorkingDirectory(), "git", "clean", "-xfd").assertExitCode(0);
    runInDirectory(getWorkingDirectory(), "git", "clean", "-Xfd").assertExitCode(0);
    assertThat(readTree(getWorkingDirectory().resolve(ledger))).isEqualTo(expected);
    assertThat(
            runInDirectory(
                    getWorkingDirectory(), "sh", "-c", "git add -A && git status --porcelain")
                .assertExitCode(0)
                .stdout())
        .isEmpty();
    execute(createSettings().log(ledger), VerifyRequest.ofLedger());
  }
}
