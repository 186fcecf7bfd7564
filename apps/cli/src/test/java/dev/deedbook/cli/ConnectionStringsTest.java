package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.inprocess.InProcessCapture;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.testing.ProcessResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A connection string becomes neither a directory nor part of a message. */
class ConnectionStringsTest extends CliFixture {
  private static final String PASSWORD = "hunter2";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "host=db.invalid user=u password=hunter2",
        "password = 'hunter2' dbname=d",
        "Server=db.invalid;Uid=u;Pwd=hunter2;",
        "jdbc:postgresql:ledgers?password=hunter2",
        "postgres:/u:hunter2@db.invalid/d",
        " postgres://u:hunter2@db.invalid/d",
        "\"postgres://u:hunter2@db.invalid/d\"",
        "u:hunter2@db.invalid:5432/d",
        "postgresql+psycopg://u:hunter2@db.invalid/d",
        "jdbc:postgresql://db.invalid/d;password=hunter2",
        "postgres://db.invalid/d&password=hunter2",
        "jdbc:postgresql://db.invalid/d?user=u;password=hunter2",
        "https://u:hunter2@db.invalid",
        "mysql://u:hunter2@db.invalid/d"
      })
  void everyEntryPointRefusesItWithoutQuotingIt(String location) throws IOException {
    Map<String, String> environment = createEnvironment("home");
    environment.put("DEEDBOOK_LOG", location);
    String prompt =
        "{\"hook_event_name\":\"UserPromptSubmit\",\"session_id\":\"s\",\"prompt\":\"x\"}";
    for (ProcessResult refused :
        List.of(
            runCli("append", "a", "b", "c", "--log", location),
            runCli("init", "--log", location),
            runCli("hook", "install", "claude", "--log", location),
            runCli("serve", "--database", location),
            runCli("verify", location),
            runCli("move", ".deedbook", location),
            runCliWithEnvironment(environment, "", "log"),
            runCliWithEnvironment(environment, "", "import", getExampleTranscript()),
            runCliWithEnvironment(environment, prompt, "hook", "claude"))) {
      assertThat(refused.stdout() + refused.stderr()).isNotBlank().doesNotContain(PASSWORD);
    }
    assertThatThrownBy(() -> Ledger.open(getWorkingDirectory().resolve(location)))
        .isInstanceOf(IOException.class)
        .hasMessageNotContaining(PASSWORD);
    try (var capture = new InProcessCapture(() -> location, "spring-ai")) {
      assertThatThrownBy(() -> capture.beginCall("s", "tool", "{}"))
          .isInstanceOf(UncheckedIOException.class)
          .hasMessageNotContaining(PASSWORD);
    }
    assertThat(getWorkingDirectory()).isEmptyDirectory();
    assertThat(readTree(temporaryDirectory).toString()).doesNotContain(PASSWORD);
  }

  @Test
  void argumentsOfAnUnquotedStringAreNotEchoed() throws IOException {
    assertThat(
            runCli("log", "--log", "host=db.invalid", "password=" + PASSWORD)
                .assertExitCode(64)
                .stderr())
        .doesNotContain(PASSWORD);
  }

  @Test
  void otherPathsAndExistingLedgersStillWork() throws IOException {
    for (String directory :
        List.of("host=web1/day=3", "ada@example.org/ledger", "postgres/ledger", "passwords")) {
      runCli("append", "a", "b", "c", "--log", directory).assertExitCode(0);
    }
    Files.move(
        getWorkingDirectory().resolve("passwords"),
        getWorkingDirectory().resolve("host=h password=p"));
    runCli("verify", "--log", "host=h password=p").assertExitCode(0);
  }
}
