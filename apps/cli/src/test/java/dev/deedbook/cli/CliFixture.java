package dev.deedbook.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.cli.shell.Console;
import dev.deedbook.json.Json;
import dev.deedbook.server.LedgerServer;
import dev.deedbook.testing.DirectoryTrees;
import dev.deedbook.testing.ProcessResult;
import dev.deedbook.testing.TestEnvironments;
import dev.deedbook.testing.TestResources;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Runs commands in this process, in a temporary working directory and home. */
abstract class CliFixture {
  @TempDir Path temporaryDirectory;

  private final List<AutoCloseable> resources = new ArrayList<>();

  /** The JDK reads its HTTP server's limits once, so they must be set before any server starts. */
  @BeforeAll
  static void initializeHttpServerLimits() throws IllegalAccessException {
    MethodHandles.lookup().ensureInitialized(LedgerServer.class);
  }

  <T extends AutoCloseable> T closeAfterTest(T resource) {
    resources.add(resource);
    return resource;
  }

  @AfterEach
  void closeResources() throws Exception {
    for (AutoCloseable resource : resources.reversed()) {
      resource.close();
    }
  }

  Path getWorkingDirectory() throws IOException {
    return Files.createDirectories(temporaryDirectory.resolve("work"));
  }

  Path getEntriesFile() throws IOException {
    return getWorkingDirectory().resolve(".deedbook/ledger.jsonl");
  }

  Map<String, String> createEnvironment(String home) {
    return TestEnvironments.createIsolated(temporaryDirectory.resolve(home));
  }

  ProcessResult runCli(Object... arguments) throws IOException {
    return runCliAs("home", arguments);
  }

  ProcessResult runCliAs(String home, Object... arguments) throws IOException {
    return runCliWithEnvironment(createEnvironment(home), "", arguments);
  }

  /** Runs a command with {@code input} as its standard input. */
  ProcessResult runCliWithInput(String input, Object... arguments) throws IOException {
    return runCliWithEnvironment(createEnvironment("home"), input, arguments);
  }

  Path writeFile(String name, String text) throws IOException {
    Files.createDirectories(getWorkingDirectory().resolve(name).getParent());
    return Files.writeString(getWorkingDirectory().resolve(name), text);
  }

  ProcessResult runCliWithEnvironment(
      Map<String, String> environment, String input, Object... arguments) throws IOException {
    var stdout = new ByteArrayOutputStream();
    var stderr = new ByteArrayOutputStream();
    int exitCode =
        Main.run(
            Arrays.stream(arguments).map(Object::toString).toList(),
            new Console(stdout, stderr, getWorkingDirectory(), environment)
                .withStandardInput(new ByteArrayInputStream(input.getBytes(UTF_8))));
    return new ProcessResult(exitCode, stdout.toString(UTF_8), stderr.toString(UTF_8));
  }

  /** Runs a command that must succeed, and parses what it prints with --json. */
  Json runCliForJson(Object... arguments) throws IOException {
    return Json.parse(
        runCli(Stream.concat(Arrays.stream(arguments), Stream.of("--json")).toArray())
            .assertExitCode(0)
            .stdout());
  }

  ProcessResult runBellbook(Object... arguments) throws IOException {
    return ProcessResult.runCommand(
        getWorkingDirectory(),
        Map.of(),
        Stream.concat(
                Stream.of(TestResources.findExecutable("bellbook")),
                Arrays.stream(arguments).map(Object::toString))
            .toList());
  }

  static Path getExampleTranscript() {
    return TestResources.getRepositoryRoot().resolve("examples/session.jsonl");
  }

  static Map<Path, String> readTree(Path directory) throws IOException {
    return DirectoryTrees.readTree(directory);
  }
}
