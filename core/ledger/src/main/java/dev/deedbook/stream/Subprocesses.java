package dev.deedbook.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Starts and terminates subprocesses. */
public final class Subprocesses {
  private Subprocesses() {}

  /**
   * Creates a builder that runs {@code command} in the given directory, with exactly {@code
   * environment}.
   */
  public static ProcessBuilder createBuilder(
      List<String> command, Path directory, Map<String, String> environment) {
    var builder =
        new ProcessBuilder(resolveExecutable(command, environment)).directory(directory.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    return builder;
  }

  /** Java would search its own PATH, which need not be the caller's. */
  private static List<String> resolveExecutable(
      List<String> command, Map<String, String> environment) {
    var resolved = new ArrayList<>(command);
    if (!command.getFirst().contains(File.separator)) {
      Pattern.compile(File.pathSeparator)
          .splitAsStream(environment.getOrDefault("PATH", ""))
          .map(directory -> Path.of(directory, command.getFirst()))
          .filter(
              file -> file.isAbsolute() && Files.isRegularFile(file) && Files.isExecutable(file))
          .findFirst()
          .ifPresent(file -> resolved.set(0, file.toString()));
    }
    return resolved;
  }

  /**
   * Returns up to the last {@code bytesMax} bytes of {@code output}. The text starts at a line
   * boundary, since the redactor might miss a truncated secret.
   */
  public static String readOutputTail(RandomAccessFile output, int bytesMax) throws IOException {
    long length = output.length();
    var bytes = new byte[(int) Math.min(length, bytesMax)];
    output.seek(length - bytes.length);
    output.readFully(bytes);
    String text = new String(bytes, UTF_8);
    return bytes.length == length
        ? text
        : "[the start was cut]" + (text.contains("\n") ? text.substring(text.indexOf('\n')) : "");
  }

  /**
   * Requests termination of {@code process} and its descendants, waits for the grace period, and
   * then kills the remaining processes.
   */
  public static void terminateProcessTree(Process process, Duration gracePeriod) {
    var processTree = new ArrayList<ProcessHandle>(List.of(process.toHandle()));
    processTree.addAll(process.isAlive() ? process.descendants().toList() : List.of());
    if (gracePeriod.isPositive()) {
      processTree.forEach(ProcessHandle::destroy);
      process
          .onExit()
          .completeOnTimeout(process, gracePeriod.toMillis(), TimeUnit.MILLISECONDS)
          .join();
    }
    processTree.forEach(ProcessHandle::destroyForcibly);
  }
}
