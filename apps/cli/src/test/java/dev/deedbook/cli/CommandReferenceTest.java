package dev.deedbook.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.cli.shell.Command;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CommandReferenceTest {
  /** With -Dupdate, regenerates docs/commands.md instead of comparing it. */
  @Test
  void referenceMatchesTheHelpText() throws IOException {
    var page =
        new StringBuilder(
                "# Commands\n\nThis page is made from the help text. `deedbook COMMAND --help` prints the same.\n\n```text\n")
            .append(CommandRegistry.formatOverview())
            .append("\n```\n");
    for (Command command : CommandRegistry.listAll()) {
      page.append("\n## ")
          .append(command.getName())
          .append("\n\n```text\n")
          .append(command.getSpec().formatHelp())
          .append("\n```\n");
    }
    Path file = TestResources.getRepositoryRoot().resolve("docs/commands.md");
    if (System.getProperty("update") != null) {
      Files.writeString(file, page);
    }
    assertThat(file)
        .as("run the tests with -Dupdate")
        .usingCharset(UTF_8)
        .hasContent(page.toString());
  }
}
