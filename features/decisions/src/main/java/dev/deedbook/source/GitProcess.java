package dev.deedbook.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.stream.Subprocesses;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the user's {@code git} in a directory. A non-zero exit code throws an exception with Git's
 * standard error.
 */
record GitProcess(Path directory, Map<String, String> environment) {
  private static final List<String> BASE_COMMAND =
      List.of(
          "git",
          "--no-replace-objects",
          "-c",
          "core.fsmonitor=false",
          "-c",
          "core.splitIndex=false");

  interface OutputReader<T> {
    T read(InputStream output) throws IOException;
  }

  GitProcess withVariable(String variable, Path value) {
    var variables = new HashMap<>(environment);
    variables.put(variable, value.toString());
    return new GitProcess(directory, variables);
  }

  /** Returns Git's standard output without the final line feed. */
  String run(String... arguments) throws IOException {
    String output = new String(runStreaming(null, InputStream::readAllBytes, arguments), UTF_8);
    return output.endsWith("\n") ? output.substring(0, output.length() - 1) : output;
  }

  /** Like {@link #run}, but returns null on a non-zero exit code. */
  @Nullable String tryRun(String... arguments) throws IOException {
    try {
      return run(arguments);
    } catch (LedgerException e) {
      return null;
    }
  }

  /** Returns the lines of Git's standard output, or an empty list on a non-zero exit code. */
  List<String> tryReadLines(String... arguments) throws IOException {
    return requireNonNullElse(tryRun(arguments), "").lines().toList();
  }

  /** The NUL-terminated records that Git prints. */
  List<String> listRecords(String... arguments) throws IOException {
    return Pattern.compile("\0")
        .splitAsStream(run(arguments))
        .filter(record -> !record.isEmpty())
        .toList();
  }

  <T> T runStreaming(@Nullable Path input, OutputReader<T> reader, String... arguments)
      throws IOException {
    ProcessBuilder builder =
        Subprocesses.createBuilder(
            Stream.concat(BASE_COMMAND.stream(), Stream.of(arguments)).toList(),
            directory,
            environment);
    Process git;
    try {
      git = (input == null ? builder : builder.redirectInput(input.toFile())).start();
    } catch (IOException e) {
      throw new IOException("cannot start git: " + e.getMessage(), e);
    }
    var stderrReader =
        new FutureTask<>(() -> new String(git.getErrorStream().readAllBytes(), UTF_8));
    Thread.ofPlatform().daemon().start(stderrReader);
    try (InputStream output = git.getInputStream()) {
      git.getOutputStream().close();
      T result = reader.read(output);
      if (git.waitFor() != 0) {
        throw LedgerException.createRefused(
            "git failed: " + String.join(" ", stderrReader.get().strip().lines().toList()));
      }
      return result;
    } catch (InterruptedException | ExecutionException e) {
      throw new IOException("interrupted while Git ran", e);
    } finally {
      git.destroy();
    }
  }

  /** Returns the tree id of {@code object}, or null if the repository has none. */
  @Nullable String findTreeId(String object) throws IOException {
    return tryRun("rev-parse", "--verify", object + "^{tree}");
  }

  Path findIndexFile() throws IOException {
    return directory.resolve(run("rev-parse", "--git-path", "index"));
  }

  /**
   * Adds the whole working tree to the index, which must be a temporary one, and returns the tree
   * id.
   */
  String addAll() throws IOException {
    if (tryRun("add", "--all", "--", ":/") == null) {
      // A ledger directory contains an empty repository, which Git refuses to add unless it is
      // excluded.
      var command = new ArrayList<>(List.of("add", "--all", "--", ":/"));
      for (String path : run("ls-files", "--others", "--exclude-standard", "-z").split("\0", -1)) {
        if (path.endsWith("/") && DirectoryStore.containsLedger(directory.resolve(path))) {
          command.add(":(exclude,literal)" + path);
        }
      }
      run(command.toArray(String[]::new));
    }
    return run("write-tree");
  }
}
