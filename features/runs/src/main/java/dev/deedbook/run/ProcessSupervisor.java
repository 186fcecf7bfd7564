package dev.deedbook.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.stream.Subprocesses;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs commands so that none of their processes outlives its timeout or this process, even if this
 * process is killed. Thread-safe.
 *
 * <p>Java cannot create a process group or react to SIGKILL, so {@code supervise.bash} does both.
 */
final class ProcessSupervisor {
  private static final int OUTPUT_BYTES_MAX = 1 << 20;
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);

  private final String script;
  private final Set<Process> running = new HashSet<>();
  private boolean closed;

  /**
   * The exit code and output of a command.
   *
   * @param exitCode null if it was stopped
   */
  record CommandResult(@Nullable Integer exitCode, String output) {}

  ProcessSupervisor() throws IOException {
    try (InputStream in =
        requireNonNull(ProcessSupervisor.class.getResourceAsStream("supervise.bash"))) {
      script = new String(in.readAllBytes(), UTF_8);
    }
  }

  /** Throws unless commands can be supervised with {@code environment}. */
  static void requirePlatform(Map<String, String> environment) throws LedgerException {
    if (File.separatorChar != '/') {
      throw LedgerException.createRefused(
          "a run needs process groups to stop its tasks, and Windows has none. Use WSL");
    }
    try {
      Subprocesses.createBuilder(List.of("bash", "-p", "-c", ":"), Path.of("/"), environment)
          .start()
          .destroy();
    } catch (IOException e) {
      throw LedgerException.createRefused(
          "a run needs bash to supervise its tasks, and none on the PATH can be started. Install bash",
          e);
    }
  }

  CommandResult run(
      List<String> command,
      Path workingDirectory,
      Map<String, String> environment,
      Duration timeout)
      throws IOException {
    var arguments = new ArrayList<>(List.of("bash", "-p", "-c", script, "deedbook"));
    arguments.addAll(command);
    Path file = Files.createTempFile("deedbook", ".output");
    try (var output = new RandomAccessFile(file.toFile(), "r")) {
      Process process;
      try {
        process =
            startProcess(
                Subprocesses.createBuilder(arguments, workingDirectory, environment)
                    .redirectErrorStream(true)
                    .redirectOutput(file.toFile()));
      } finally {
        // The output is not yet redacted, so it must not remain on disk after a crash.
        Files.delete(file);
      }
      boolean finished = awaitExit(process, timeout);
      stopProcesses(List.of(process));
      return new CommandResult(
          finished ? process.exitValue() : null,
          Subprocesses.readOutputTail(output, OUTPUT_BYTES_MAX));
    }
  }

  private synchronized Process startProcess(ProcessBuilder builder) throws IOException {
    if (closed) {
      throw new InterruptedIOException("the run was stopped");
    }
    Process process = builder.start();
    running.add(process);
    return process;
  }

  private static boolean awaitExit(Process process, Duration timeout) {
    try {
      return process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private void stopProcesses(List<Process> processes) {
    for (Process process : processes) {
      try {
        process.getOutputStream().close();
      } catch (IOException e) {
        Subprocesses.terminateProcessTree(process, Duration.ZERO);
      }
    }
    for (Process process : processes) {
      if (!awaitExit(process, STOP_TIMEOUT)) {
        Subprocesses.terminateProcessTree(process, Duration.ZERO);
      }
    }
    synchronized (this) {
      processes.forEach(running::remove);
    }
  }

  synchronized boolean isClosed() {
    return closed;
  }

  /** Stops all commands and rejects new ones. */
  void close() {
    List<Process> remaining;
    synchronized (this) {
      closed = true;
      remaining = List.copyOf(running);
    }
    stopProcesses(remaining);
  }
}
