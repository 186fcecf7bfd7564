package dev.deedbook.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.testing.ProcessResult;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
  @TempDir Path directory;

  private List<String> run(Class<?> example) {
    return ProcessResult.runCommand(
            directory,
            Map.of("DEEDBOOK_HOME", directory.resolve("home").toString()),
            ProcessResult.createJavaCommand(example, "ledger"))
        .assertExitCode(0)
        .stdout()
        .lines()
        .toList();
  }

  @Test
  void quickstartDetectsTheEdit() {
    assertThat(run(Quickstart.class))
        .containsExactly(
            "CLEAN", "entry 1 (line 2): the record does not hash to its id, so it was changed");
  }

  @Test
  void bestOfNChoosesTheHighestScore() {
    assertThat(run(BestOfN.class)).containsExactly("The winner scores 93");
  }

  @Test
  void theBrokenBenchmarkFellsEveryDepthUntilItIsReaffirmed() {
    assertThat(run(BrokenBenchmark.class))
        .containsExactly(
            "At first: [sound, sound, sound]",
            "After the retraction: [compromised, compromised, compromised]",
            "After the reaffirmation: [sound, sound, sound]");
  }

  @Test
  void operationsTaintTheSelection() throws Exception {
    assertThat(run(Operations.class)).singleElement().asString().startsWith("Tainted");
  }

  @Test
  void theReadmeShowsCodeThatIsCompiledHere() throws IOException {
    Matcher block =
        Pattern.compile("(?s)```java\n(.*?)```")
            .matcher(Files.readString(TestResources.getRepositoryRoot().resolve("README.md")));
    assertThat(block.find()).isTrue();
    assertThat(Files.readString(Path.of("src/main/java/dev/deedbook/examples/Quickstart.java")))
        .containsIgnoringWhitespaces(block.group(1));
  }
}
