package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What {@code import} and {@code show} print. */
class ImportCommandTest extends CliFixture {
  private static String createClaudeLine(String type, String uuid, String content) {
    return "{\"type\":\""
        + type
        + "\",\"sessionId\":\"s1\",\"uuid\":\""
        + uuid
        + "\",\"message\":{\"content\":"
        + content
        + "}}\n";
  }

  private static String createToolCall(String id, String tool, String input) {
    return createClaudeLine(
        "assistant",
        "a" + id,
        "[{\"type\":\"tool_use\",\"id\":\""
            + id
            + "\",\"name\":\""
            + tool
            + "\",\"input\":"
            + input
            + "}]");
  }

  private Json importText(String transcript) throws IOException {
    return runCliForJson(
        "import", Files.writeString(temporaryDirectory.resolve("transcript.jsonl"), transcript));
  }

  @Test
  void loneSurrogateIsStoredAndControlCharactersAreEscaped() throws IOException {
    importText(
        createClaudeLine("user", "p", "\"cut \\ud83d \\u001b[2J\\u202e\"")
            + createToolCall("\\ud800", "x\\ud800", "{}")
            + createToolCall("?", "x", "{}"));
    assertThat(getWorkingDirectory().resolve(".deedbook/content/000000.jsonl"))
        .content()
        .contains("cut \\ud83d");
    assertThat(runCli("show", "last").stdout())
        .contains("2 tool calls", "cut \\ud83d \\u001b[2J\\u202e");
    runCli("verify").assertExitCode(0);
  }

  @Test
  void jsonOutputReplacesLoneSurrogates() throws IOException {
    importText(createToolCall("t", "Bash", "{\"command\":\"echo \\ud83d\"}"));
    for (String command : List.of("log", "show last")) {
      assertThat(runCli((Object[]) (command + " --json").split(" ", -1)).assertExitCode(0).stdout())
          .as(command)
          .contains("echo \\ufffd")
          .doesNotContain("\\ud83d");
    }
  }
}
