package dev.deedbook.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.cli.shell.Console;
import dev.deedbook.json.Json;
import dev.deedbook.testing.ProcessResult;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The installed command line of a hook still works after its project is renamed. */
class InstalledHookCommandTest extends CliFixture {

  private ProcessResult runInDirectory(Path directory, String input, List<String> arguments) {
    var out = new ByteArrayOutputStream();
    int exitCode =
        Main.run(
            arguments,
            new Console(out, out, directory, createEnvironment("home"))
                .withStandardInput(new ByteArrayInputStream(input.getBytes(UTF_8))));
    return new ProcessResult(exitCode, out.toString(UTF_8), "");
  }

  private void runInstalledHook(Path project, String command, boolean hasProjectOption)
      throws IOException {
    String line =
        Json.parse(Files.readString(project.resolve(".codex/hooks.json")))
            .get("hooks")
            .get("PreToolUse")
            .asList()
            .getFirst()
            .get("hooks")
            .asList()
            .getFirst()
            .get("command")
            .asText()
            .replaceFirst(" \\|\\|.*", "");
    String[] arguments =
        (hasProjectOption ? line : line.replaceFirst(" --project \\S+", "")).split(" ", -1);
    runInDirectory(
            Files.createDirectories(project.resolve("src")),
            ServiceFixture.hook("PreToolUse", command, command),
            List.of(arguments).subList(1, arguments.length))
        .assertExitCode(0);
  }

  @ParameterizedTest
  @CsvSource({"true, false", "false, false", "true, true"})
  void hooksFollowARenamedProject(boolean hasProjectOption, boolean isPathReused)
      throws IOException {
    writeFile("policy/all.cedar", "permit (principal, action, resource);");
    runCli("hook", "install", "codex", "--policy", "policy").assertExitCode(0);
    Path original = getWorkingDirectory();
    runInstalledHook(original, "before", hasProjectOption);
    Path renamed = Files.move(original, temporaryDirectory.resolve("renamed"));
    if (isPathReused) {
      runCli("init").assertExitCode(0);
    }
    runInstalledHook(renamed, "after", hasProjectOption);

    assertThat(Files.exists(original)).isEqualTo(isPathReused);
    assertThat(runInDirectory(renamed, "", List.of("log")).stdout()).contains("before", "after");
  }
}
