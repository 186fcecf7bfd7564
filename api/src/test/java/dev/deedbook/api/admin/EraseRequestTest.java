package dev.deedbook.api.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.VerificationFailedException;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.testing.DirectoryTrees;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EraseRequestTest extends AdminFixture {
  private static final String TRANSCRIPT =
      createPromptLine("one", "1", "2026-01-01", "write to Zoë/Q")
          + createPromptLine("one", "2", "2026-01-02", "keep this")
          + createPromptLine("two", "3", "2026-02-01", "Zo\\u00eb\\/Q again")
          + createPromptLine("two", "4", "2026-02-02", "{\\\"to\\\":\\\"Zoe\\\\u0308/Q\\\"}")
          + "{\"type\":\"assistant\",\"sessionId\":\"two\",\"message\":{\"content\":[{\"type\":\"tool_use\",\"id\":\"t\",\"name\":\"Read\",\"input\":{\"file_path\":\"Zoë/Q\"}}]}}\n";

  private Path contentFile;

  private static String createPromptLine(
      String session, String id, String date, String escapedText) {
    return """
    {"type":"user","sessionId":"%s","uuid":"%s","timestamp":"%sT12:00:00Z","message":{"content":"%s"}}
    """
        .formatted(session, id, date, escapedText);
  }

  @BeforeEach
  void importTwoSessions() throws IOException {
    owner.importTranscript(TRANSCRIPT);
    contentFile = temporaryDirectory.resolve(".deedbook/content/000000.jsonl");
  }

  private EraseResult executeErase(UnaryOperator<EraseRequestBuilder> options) throws IOException {
    return owner.execute(options.apply(EraseRequestBuilder.builder()).build());
  }

  @Test
  void erasedTextIsInNoFileProofsStayValidAndImportDoesNotRestoreIt() throws IOException {
    owner.writeProof(3);
    Checkpoint saved = owner.getCheckpoint();
    List<String> salts =
        Files.readAllLines(contentFile).stream()
            .filter(line -> line.contains("Zo"))
            .map(line -> Json.parse(line).get("salt").asText())
            .toList();
    Files.writeString(contentFile, "torn Zoë/Q", StandardOpenOption.APPEND);
    Map<Path, String> filesBefore =
        DirectoryTrees.readTree(temporaryDirectory.resolve(".deedbook"));
    assertThat(executeErase(request -> request.match("Zoë/Q")).items()).hasSize(4);
    assertThat(DirectoryTrees.readTree(temporaryDirectory.resolve(".deedbook")))
        .isEqualTo(filesBefore);

    assertThatThrownBy(() ->
            executeErase(request -> request.match("Zoë/Q").yes(true).reason("asked by Zoë/Q")))
        .isInstanceOf(InvalidRequestException.class);
    assertThat(
            executeErase(request -> request.match("Zoë/Q").yes(true).reason("a request"))
                .getExitCode())
        .isZero();
    assertThat(owner.importTranscript(TRANSCRIPT)).isZero();

    for (String name : List.of(".deedbook", "owner")) {
      assertThat(DirectoryTrees.readTree(temporaryDirectory.resolve(name)).values())
          .noneMatch(text -> Pattern.compile("/Q\\W").matcher(text).find() && text.contains("Zo"))
          .noneMatch(text -> salts.stream().anyMatch(text::contains));
    }
    assertThat(Files.readAllLines(contentFile)).singleElement().asString().contains("keep this");
    assertAnswer(
            owner.createVerifier().withRequiredCheckpoints(List.of(saved)),
            ".deedbook",
            VerificationStatus.CLEAN)
        .contains("4 items are recorded as erased");
    assertAnswer(owner.createVerifier(), "proof", VerificationStatus.CLEAN);
  }

  @Test
  void matchIgnoresTheMemberNamesThatDeedbookDefines() throws IOException {
    for (String name : List.of("text", "input", "target")) {
      assertThat(executeErase(request -> request.match(name)).items()).isEmpty();
    }
    assertThat(executeErase(request -> request.match("file_path")).items()).hasSize(1);
  }

  @Test
  void selectsBySessionOrDate() throws IOException {
    assertThat(executeErase(request -> request.match("Zoë/Q").session("two")).items()).hasSize(3);
    executeErase(request -> request.before("2026-01-02").yes(true));
    assertThat(Files.readAllLines(contentFile))
        .hasSize(4)
        .noneMatch(line -> line.contains("write to"));
    executeErase(request -> request.session("two").yes(true));
    assertThat(Files.readAllLines(contentFile)).singleElement().asString().contains("keep this");

    assertThatThrownBy(() -> executeErase(request -> request.session("three").yes(true)))
        .isInstanceOf(OperationFailedException.class);
    assertThatThrownBy(() -> executeErase(request -> request.yes(true)))
        .isInstanceOf(InvalidRequestException.class);
    assertAnswer(owner.createVerifier(), ".deedbook", VerificationStatus.CLEAN);
  }

  @Test
  void inlineTextIsReportedAsAFailure() throws IOException {
    long entryNumber = owner.appendStatement("for Zoë/Q", null).entry().n();

    EraseResult result = executeErase(request -> request.match("Zoë/Q").yes(true));

    assertThat(result.inlineEntries()).containsExactly(entryNumber);
    assertThat(result.getExitCode()).isEqualTo(ExitCodes.FAILED);
    assertThat(Files.readAllLines(contentFile)).hasSize(1);
  }

  @Test
  void missingContentWithoutAnErasureIsInvalid() throws IOException {
    Files.write(contentFile, Files.readAllLines(contentFile).subList(1, 5));

    assertAnswer(owner.createVerifier(), ".deedbook", VerificationStatus.INVALID);
    assertThatThrownBy(() -> executeErase(request -> request.session("one").yes(true)))
        .isInstanceOf(VerificationFailedException.class);
  }

  @Test
  void futureSourceTimeIsClampedToTheRecordingTime() throws IOException {
    owner.importTranscript(createPromptLine("three", "5", "2099-01-01", "from the future"));

    assertThat(executeErase(request -> request.session("three").before("2098-01-01")).items())
        .hasSize(1);
    assertThat(executeErase(request -> request.session("three").before("1d")).items()).isEmpty();
  }
}
