package dev.deedbook.api;

import dev.deedbook.analysis.SessionFormatter;
import dev.deedbook.api.query.EntryFilterBuilder;
import dev.deedbook.api.query.LogRequest;
import dev.deedbook.api.query.ShowRequest;
import dev.deedbook.api.query.ShowResult;
import dev.deedbook.json.Json;
import dev.deedbook.testing.ProcessResult;
import dev.deedbook.testing.TestEnvironments;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** Executes requests through {@link Deedbook}, in a temporary working directory and home. */
public abstract class ApiFixture {
  protected static final Path EXAMPLE_TRANSCRIPT =
      TestResources.getRepositoryRoot().resolve("examples/session.jsonl");

  @TempDir protected Path temporaryDirectory;

  protected Path getWorkingDirectory() throws IOException {
    return Files.createDirectories(temporaryDirectory.resolve("work"));
  }

  protected Path getEntriesFile() throws IOException {
    return getWorkingDirectory().resolve(".deedbook/ledger.jsonl");
  }

  protected Path writeFile(String name, String text) throws IOException {
    Path file = getWorkingDirectory().resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  /** Returns a mutable environment whose DEEDBOOK_HOME is the temporary directory {@code home}. */
  protected Map<String, String> createEnvironment(String home) {
    return TestEnvironments.createIsolated(temporaryDirectory.resolve(home));
  }

  protected SettingsBuilder createSettings() throws IOException {
    return createSettings("home");
  }

  protected SettingsBuilder createSettings(String home) throws IOException {
    return Settings.builder()
        .workingDirectory(getWorkingDirectory())
        .environment(createEnvironment(home));
  }

  /** Executes {@code operation}, and asserts that its exit code is 0. */
  protected <R> R execute(Operation<R> operation) throws IOException {
    return execute(createSettings(), operation);
  }

  protected <R> R execute(SettingsBuilder settings, Operation<R> operation) throws IOException {
    return tryExecute(settings, operation).assertExitCode(0).result();
  }

  /** Executes {@code operation}, and returns its result or its failure. */
  protected <R> OperationOutcome<R> tryExecute(Operation<R> operation) throws IOException {
    return tryExecute(createSettings(), operation);
  }

  protected <R> OperationOutcome<R> tryExecute(SettingsBuilder settings, Operation<R> operation)
      throws IOException {
    return OperationOutcome.capture(settings.build(), operation);
  }

  protected List<Json> readLog(EntryFilterBuilder filter) throws IOException {
    return readLog(createSettings(), filter);
  }

  protected List<Json> readLog(SettingsBuilder settings, EntryFilterBuilder filter)
      throws IOException {
    var entries = new ArrayList<Json>();
    try (Deedbook deedbook = Deedbook.open(settings.build(), OperationListener.NONE)) {
      deedbook.execute(
          new LogRequest(filter.build(), 0L, false), entry -> entries.add(entry.toJson()));
    }
    return entries;
  }

  protected Json readSession(String id) throws IOException {
    return execute(new ShowRequest(id, null)).toJson();
  }

  /** Returns the text view of a session, or the JSON of an entry. */
  protected String describeReference(String reference) throws IOException {
    return switch (execute(new ShowRequest(reference, null))) {
      case ShowResult.OfSession session ->
          String.join("\n", SessionFormatter.formatLines(session.summary(), 100));
      case ShowResult.OfEntry entry -> entry.toJson().toString();
    };
  }

  protected ProcessResult runBellbook(String... arguments) throws IOException {
    var command = new ArrayList<>(List.of(arguments));
    command.addFirst(TestResources.findExecutable("bellbook"));
    return ProcessResult.runCommand(getWorkingDirectory(), Map.of(), command);
  }
}
