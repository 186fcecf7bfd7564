package dev.deedbook.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The exit code, standard output and standard error of a finished process. */
public record ProcessResult(int exitCode, String stdout, String stderr) {
  /** Runs {@code command} with empty standard input, and waits for it to exit. */
  public static ProcessResult runCommand(
      Path workingDirectory, Map<String, String> environment, List<String> command) {
    try {
      Path stderrFile = Files.createTempFile("deedbook-test", ".err");
      try {
        var builder =
            new ProcessBuilder(command)
                .directory(workingDirectory.toFile())
                .redirectError(stderrFile.toFile());
        builder.environment().putAll(environment);
        Process process = builder.start();
        process.getOutputStream().close();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new ProcessResult(
            process.waitFor(), out, new String(Files.readAllBytes(stderrFile), UTF_8));
      } finally {
        Files.delete(stderrFile);
      }
    } catch (IOException | InterruptedException e) {
      throw new AssertionError("could not run " + command, e);
    }
  }

  /** The command that starts a main class on the class path of this test. */
  public static List<String> createJavaCommand(Class<?> mainClass, String... arguments) {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass.getName()));
    command.addAll(List.of(arguments));
    return command;
  }

  /** Fails the test, showing the output, unless the program exited with this code. */
  public ProcessResult assertExitCode(int expectedExitCode) {
    if (exitCode != expectedExitCode) {
      throw new AssertionError(
          "expected exit " + expectedExitCode + ", got " + exitCode + "\n" + stdout + stderr);
    }
    return this;
  }
}
