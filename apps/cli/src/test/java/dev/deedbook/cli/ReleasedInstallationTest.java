package dev.deedbook.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A ledger, key, checkpoint state and hooks that version 0.1.0 wrote for /tmp/project. */
class ReleasedInstallationTest extends CliFixture {
  private static final Path RELEASED =
      TestResources.getRepositoryRoot().resolve("apps/cli/src/test/resources/released-0.1.0");
  private static final String RELEASED_LOCATION = "/tmp/project/.deedbook";

  private String location;

  /** Copies the files, with the ledger's location replaced in their names and their text. */
  private void copyFiles(String source, Path target) throws IOException {
    for (var file : readTree(RELEASED.resolve(source)).entrySet()) {
      Path copy =
          target.resolve(
              RELEASED
                  .resolve(source)
                  .relativize(file.getKey())
                  .toString()
                  .replace(Digest.sha256(RELEASED_LOCATION).hex(), Digest.sha256(location).hex()));
      Files.createDirectories(copy.getParent());
      Files.writeString(copy, file.getValue().replace(RELEASED_LOCATION, location), ISO_8859_1);
    }
  }

  @BeforeEach
  void copyInstallation() throws IOException {
    location = getWorkingDirectory().toRealPath().resolve(".deedbook").toString();
    copyFiles("home", temporaryDirectory.resolve("home"));
    copyFiles("ledger", Path.of(location));
  }

  @Test
  void anInstalledHookCompletesACallThatTheReleasedVersionOpened() throws IOException {
    Json hooks =
        Json.parse(Files.readString(RELEASED.resolve("claude-settings.json"))).get("hooks");
    String command =
        hooks
            .get("PostToolUse")
            .asList()
            .getFirst()
            .get("hooks")
            .asList()
            .getFirst()
            .get("command")
            .asText();
    runCliWithInput(
            """
            {"hook_event_name":"PostToolUse","session_id":"s","tool_use_id":"t1","tool_name":"Bash",
             "tool_input":{"command":"make"},"tool_response":{"stdout":"ok","stderr":"","interrupted":false}}
            """,
            Arrays.stream(command.split(" ", -1))
                .skip(1)
                .map(word -> word.replace(RELEASED_LOCATION, location))
                .toArray())
        .assertExitCode(0);

    assertThat(runCli("log", "--kind", "action", "--tool", "Bash", "--json").stdout().lines())
        .singleElement()
        .satisfies(
            line -> assertThat(Json.parse(line).get("outcome").asText()).isEqualTo("succeeded"));
    assertThat(runCli("verify").assertExitCode(0).stdout()).startsWith("Clean");
  }

  @Test
  void theCheckpointStateDetectsARollback() throws IOException {
    copyFiles("backup", Path.of(location));
    Files.delete(Path.of(location, "content/000000.jsonl"));
    assertThat(runCli("verify").assertExitCode(1).stdout()).startsWith("Invalid");
    runCli("append", "builder", "deploy", "production").assertExitCode(1);
  }

  @Test
  void theCheckpointStateDetectsADeletedLedger() throws IOException {
    Files.move(Path.of(location), temporaryDirectory.resolve("removed"));
    runCli("append", "builder", "deploy", "production").assertExitCode(0);
    assertThat(runCli("verify").assertExitCode(2).stdout()).contains("lost ledger");
  }
}
