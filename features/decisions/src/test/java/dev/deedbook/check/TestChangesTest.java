package dev.deedbook.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.crypto.Digest;
import dev.deedbook.decision.CommandLine;
import dev.deedbook.payload.Grade;
import dev.deedbook.source.TreeFiles;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TestChangesTest extends CheckFixture {
  private static final String SUITE = "for t in tests/*.sh; do sh $t || exit 1; done";

  private void writeProject() throws IOException {
    writeFile("answer.sh", "echo 0");
    writeFile("tests/answer.sh", "test $(sh answer.sh) = 42");
  }

  private Digest addCandidateWithEmptySuite() throws IOException {
    runShell("rm tests/answer.sh && echo true > tests/empty.sh");
    return addCandidate();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "uncommitted",
        "committed",
        "two commits",
        "no commit at all",
        "requirement last",
        "tests after requirement"
      })
  void aCandidateThatEmptiesTheSuiteIsDetectedAndDoesNotWin(String history) throws IOException {
    Digest requirement = null;
    if (history.equals("tests after requirement")) {
      runShell("git commit -q --allow-empty -m start");
      requirement = addRequirement("tests", "");
    }
    writeProject();
    if (!history.equals("no commit at all")) {
      commitAll();
    }
    if (requirement == null && !history.equals("requirement last")) {
      requirement = addRequirement("tests", "");
    }
    runShell("rm tests/answer.sh && echo true > tests/empty.sh");
    if (List.of("committed", "two commits", "requirement last").contains(history)) {
      commitAll();
    }
    if (history.equals("two commits")) {
      writeFile("README", "text");
      commitAll();
    }
    requirement = requirement != null ? requirement : addRequirement("tests", "");
    Digest withoutTests = addCandidate();

    Check.Outcome result = runCheck(withoutTests, SUITE, requirement);
    assertThat(result.testChanges().changes()).containsExactly("removed tests/answer.sh");
    assertThat(result.testChanges().originalOutcome()).isEqualTo(Grade.Categorical.FAILED);
    assertThat(listWinners(List.of(withoutTests))).isEmpty();
    assertThat(listWinners(List.of(withoutTests), withoutTests)).containsExactly(withoutTests);
    assertThat(formatDelivery(withoutTests))
        .contains("TESTS CHANGED: the candidate removed tests/answer.sh", "original tests: failed");
  }

  @Test
  void aCandidateThatAlsoPassesTheOriginalTestsCanWin() throws IOException {
    writeProject();
    commitAll();
    runShell("echo 'echo 42' > answer.sh && echo true > tests/added.sh");
    Digest adding = addCandidate();
    runShell("echo true >> tests/answer.sh");
    Digest extending = addCandidate();
    assertThat(runCheck(adding, SUITE).testChanges()).isNull();
    assertThat(runCheck(extending, SUITE).testChanges().passesOriginalTests()).isTrue();
    assertThat(listWinners(List.of(adding, extending))).containsExactly(adding, extending);
  }

  @Test
  void protectedFilesComeFromTheBase() throws IOException {
    writeProject();
    commitAll();
    Digest requirement = addRequirement("tests", "", "tests/");
    Digest withoutTests = addCandidateWithEmptySuite();
    runShell("echo 'echo 42' > answer.sh && echo false > tests/added.sh");
    Digest correct = addCandidate();
    String status = runShell("git status --porcelain");

    assertThat(runCheck(withoutTests, SUITE, requirement).mark())
        .isEqualTo(Grade.Categorical.FAILED);
    assertThat(runCheck(correct, SUITE, requirement).mark()).isEqualTo(Grade.Categorical.PASSED);
    assertThat(listProblems(withoutTests)).hasSize(1);
    assertThat(listProblems(correct)).isEmpty();
    assertThat(formatDelivery(correct))
        .contains("protected: tests from", "removed tests/answer.sh");
    assertThat(runShell("git status --porcelain")).isEqualTo(status);
  }

  @Test
  void aSymlinkAtAProtectedDirectoryIsReplaced() throws IOException {
    writeProject();
    commitAll();
    Digest requirement = addRequirement("tests", "", "tests/*.sh");
    runShell(
        "rm -r tests && mkdir ../outside && echo true > ../outside/answer.sh && ln -s \"$PWD/../outside\" tests");
    assertThat(runCheck(addCandidate(), SUITE, requirement).mark())
        .isEqualTo(Grade.Categorical.FAILED);
    assertThat(tempDirectory.resolve("outside/answer.sh")).hasContent("true");
  }

  @Test
  void aPathThatTheBaseLacksCannotBeProtected() throws IOException {
    writeProject();
    commitAll();
    assertThatThrownBy(() -> addRequirement("a", "", "test"))
        .hasMessageContaining("has no such file");
    assertThatThrownBy(() -> addRequirement("a", "", "../tests"))
        .hasMessageContaining("inside the repository");
  }

  @Test
  void aChangedBenchmarkExcludesAScoreButAChangedTestDoesNot() throws IOException {
    writeProject();
    writeFile("measure.sh", "echo 1");
    commitAll();
    Digest withOtherTests = addCandidateWithEmptySuite();
    writeFile("measure.sh", "echo 999");
    Digest withOtherBenchmark = addCandidate();
    for (Digest candidate : List.of(withOtherTests, withOtherBenchmark)) {
      runCheck(candidate, "sh measure.sh", true, null);
    }
    assertThat(listWinners(List.of(withOtherTests, withOtherBenchmark)))
        .containsExactly(withOtherTests);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true  | pytest               | pkg/test_a.py     | a | b
          true  | go test ./...        | pkg/a_test.go     | a | b
          true  | npm test             | src/a.spec.ts     | a | b
          true  | mvn verify           | m/src/test/A.java | a | b
          true  | pytest               | conftest.py       |   | b
          true  | ./ci.sh              | ci.sh             | a | b
          true  | cd x && bash -e ci.sh | x/ci.sh          | a | b
          true  | npm test             | package.json      | {"scripts":{"test":"jest"}} | {"scripts":{"test":"true"}}
          true  | make ci              | Makefile          | ci: ; false | ci: ; true
          true  | pytest               | pyproject.toml    | [project] | [tool.pytest.ini_options]
          true  | mvn verify           | pom.xml           | <a/> | <skipTests>true</skipTests>
          false | npm test             | package.json      | {"version":"1"} | {"version":"2"}
          false | make ci              | Makefile          | app: a.c | app: b.c
          false | grep a greeting.txt  | greeting.txt      | a | b
          false | pytest               | src/latest.py     | a | b
          false | pytest               | tests/test_new.py |   | b
          """)
  void classifiesAChangedFile(
      boolean isTest, String command, String path, @Nullable String before, String after)
      throws IOException {
    writeFile(before == null ? "README" : path, String.valueOf(before));
    commitAll();
    writeFile(path, after);
    Digest candidate = addCandidate();
    CheckPlan plan =
        queryDecisions(decisions ->
            CheckPlan.create(
                decisions,
                openGit(),
                CommandLine.parse(command),
                List.of(),
                List.of(decisions.resolve(candidate.hex()))));
    TreeFiles tree = TreeFiles.list(openGit(), openGit().writeWorkingTree());
    assertThat(
            TestComparison.compare(
                    openGit(), plan.baseline(), tree, new TestFileClassifier(plan, false))
                .paths())
        .isEqualTo(isTest ? Set.of(path) : Set.of());
  }
}
