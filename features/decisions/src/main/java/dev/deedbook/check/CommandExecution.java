package dev.deedbook.check;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.stream.Subprocesses;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The exit status of a command, and the tail of its output.
 *
 * @param exitCode null if the command could not start or timed out
 * @param exitDescription a short description, such as "exit 0"
 */
public record CommandExecution(
    @Nullable Integer exitCode,
    boolean started,
    String exitDescription,
    String stdout,
    String stderr) {
  private static final int OUTPUT_TAIL_BYTES = 4 << 20;

  /**
   * Runs {@code command} with empty standard input. Its output is buffered in two files in {@code
   * tempDirectory}.
   */
  static CommandExecution run(
      List<String> command,
      Path directory,
      Map<String, String> environment,
      Duration timeout,
      Path tempDirectory)
      throws IOException {
    Path stdoutFile = tempDirectory.resolve("stdout");
    Path stderrFile = tempDirectory.resolve("stderr");
    var builder =
        Subprocesses.createBuilder(command, directory, environment)
            .redirectOutput(stdoutFile.toFile())
            .redirectError(stderrFile.toFile());

    Process process;
    try {
      process = builder.start();
    } catch (IOException e) {
      return new CommandExecution(
          null,
          false,
          "could not start",
          "",
          String.valueOf(requireNonNullElse(e.getCause(), e).getMessage()));
    }
    var shutdownHook = new Thread(() -> terminateProcess(process));
    Runtime.getRuntime().addShutdownHook(shutdownHook);
    try {
      process.getOutputStream().close();
      boolean finished = process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS);
      terminateProcess(process);
      process.waitFor();
      return new CommandExecution(
          finished ? process.exitValue() : null,
          true,
          finished
              ? "exit " + process.exitValue()
              : "timed out after " + timeout.toSeconds() + " s",
          readTail(stdoutFile),
          readTail(stderrFile));
    } catch (InterruptedException e) {
      terminateProcess(process);
      throw new InterruptedIOException("interrupted while the command ran");
    } finally {
      // This throws during JVM shutdown, so a command killed by the same signal is not graded.
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    }
  }

  private static void terminateProcess(Process process) {
    Subprocesses.terminateProcessTree(process, Duration.ZERO);
  }

  private static String readTail(Path file) throws IOException {
    try (var in = new RandomAccessFile(file.toFile(), "r")) {
      return Subprocesses.readOutputTail(in, OUTPUT_TAIL_BYTES);
    }
  }
}
