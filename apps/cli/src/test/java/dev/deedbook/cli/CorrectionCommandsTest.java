package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.json.Json;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Corrections through the command line and through a service. */
class CorrectionCommandsTest extends ServiceFixture {
  private static final Path FIXTURE =
      TestResources.getRepositoryRoot().resolve("api/src/test/resources/misrecorded");
  private static final Path TRANSCRIPTS = FIXTURE.resolve("transcripts");

  private static String describeSession(Json session) {
    return "%s calls, %s failed, %s denied, %s open; parent %s; %s; %s; %s"
        .formatted(
            session.get("tool_calls"),
            session.get("failed"),
            session.get("denied"),
            session.get("unanswered"),
            session.get("parent").asTextOrNull(),
            session.get("prompts").asList(prompt -> prompt.get("text").asText()),
            session.get("other_messages").asList(message -> message.get("author").asText()),
            session
                .get("commands")
                .asList(call -> call.get("target").asText() + " " + call.get("outcome").asText()));
  }

  @Test
  void aServiceRecordsTheSameSessions() throws IOException {
    String token = token("builder", "--write", "--read");
    serve();
    client(token, "import", TRANSCRIPTS).assertExitCode(0);
    List<String> sessions =
        runCliForJson("import", TRANSCRIPTS).get("sessions").asList(Json::asText);
    assertThat(sessions).hasSize(4);
    for (String session : sessions) {
      Json remote = Json.parse(client(token, "show", session, "--json").assertExitCode(0).stdout());
      assertThat(describeSession(remote))
          .isEqualTo(describeSession(runCliForJson("show", session)));
    }
  }

  @Test
  void importAndShowPrintCorrections() throws IOException {
    replaceDirectory(FIXTURE.resolve("ledger"), getWorkingDirectory().resolve(".deedbook"));
    Map<String, String> environment = createEnvironment("home");
    environment.put(
        "DEEDBOOK_KEY_FILE",
        Files.copy(FIXTURE.resolve("test.key"), temporaryDirectory.resolve("test.key")).toString());
    assertThat(
            runCliWithEnvironment(environment, "", "import", TRANSCRIPTS)
                .assertExitCode(0)
                .stdout())
        .contains("Added", "corrections of earlier records");
    String results =
        runCli("log", "--kind", "result", "--target", "make deploy", "--json").stdout();
    Json result = Json.parse(results.lines().findFirst().orElseThrow());
    assertThat(runCli("show", "@" + result.get("n")).stdout()).contains("corrected", "Success");
  }
}
