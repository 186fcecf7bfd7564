package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.json.Json;
import dev.deedbook.testing.ProcessResult;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code report} and {@code verify} accept the same options and print the same answer. */
class ReportCommandTest extends CliFixture {
  private static final String DATA_START_TAG = "<script type=\"application/json\" id=\"data\">";

  private static Json extractData(String page) {
    int start = page.indexOf(DATA_START_TAG) + DATA_START_TAG.length();
    return Json.parse(page.substring(start, page.indexOf("</script>", start)));
  }

  @Test
  void reportsTheSameAnswerAsVerify() throws IOException {
    runCli("import", getExampleTranscript()).assertExitCode(0);
    runCli("export", "--out", "receipt.json").assertExitCode(0);
    runCli("export", "--out", "claims.json", "--profile", "bellbook-core-signed-v1")
        .assertExitCode(0);
    writeFile("own.key", runCli("key", "public").assertExitCode(0).stdout());
    var answers = new HashSet<String>();
    for (String arguments :
        List.of(
            ".deedbook",
            ".deedbook --trust own.key",
            ".deedbook --any-signer",
            "receipt.json",
            "receipt.json --trust own.key",
            "claims.json")) {
      Json verified =
          Json.parse(
              runCliAs("stranger", (Object[]) ("verify --json " + arguments).split(" ", -1))
                  .stdout());
      ProcessResult reported =
          runCliAs(
                  "stranger", (Object[]) ("report --json --out r.html " + arguments).split(" ", -1))
              .assertExitCode(0);
      assertThat(Json.parse(reported.stdout()).get("verification"))
          .as(arguments)
          .isEqualTo(verified);
      assertThat(
              extractData(Files.readString(getWorkingDirectory().resolve("r.html")))
                  .get("verdict")
                  .get("answer"))
          .isEqualTo(verified.get("answer"));
      answers.add(verified.get("answer").asText());
    }
    assertThat(answers).containsExactlyInAnyOrder("Clean", "Unvouched", "Unmet");
  }

  @Test
  void printsTheFaultOfInvalidEvidence() throws IOException {
    runCli("import", getExampleTranscript()).assertExitCode(0);
    Files.writeString(
        getEntriesFile(), Files.readString(getEntriesFile()).replace("09:31:24", "09:31:25"));
    assertThat(runCli("report", "--out", "r.html").assertExitCode(1).stdout())
        .startsWith("Invalid: entry ");
  }
}
