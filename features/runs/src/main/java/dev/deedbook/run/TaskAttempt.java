package dev.deedbook.run;

import dev.deedbook.crypto.Digest;
import dev.deedbook.payload.Artifact;
import dev.deedbook.schedule.Scheduler.AttemptOutcome;
import dev.deedbook.store.DurableFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The result of one attempt at a task.
 *
 * @param exitCode that of the check if it ran, else of the command; null if the process was stopped
 */
public record TaskAttempt(
    String task,
    AttemptOutcome outcome,
    @Nullable Integer exitCode,
    String output,
    List<Artifact> artifacts) {
  static TaskAttempt createInterrupted(String task) {
    return new TaskAttempt(task, AttemptOutcome.INTERRUPTED, null, "", List.of());
  }

  /** Runs the command and then the check, and hashes each declared artifact. */
  static TaskAttempt execute(
      RunPlan.Task task,
      Path workingDirectory,
      Map<String, String> environment,
      ProcessSupervisor supervisor)
      throws IOException {
    long startNanos = System.nanoTime();
    ProcessSupervisor.CommandResult result =
        supervisor.run(task.command(), workingDirectory, environment, task.timeout());
    String output = result.output();
    AttemptOutcome failure = AttemptOutcome.FAILED;
    if (Objects.equals(result.exitCode(), 0) && !task.check().isEmpty()) {
      result =
          supervisor.run(
              task.check(),
              workingDirectory,
              environment,
              task.timeout().minusNanos(System.nanoTime() - startNanos));
      output += result.output();
      failure = AttemptOutcome.CHECK_FAILED;
    }
    Integer exitCode = result.exitCode();
    if (exitCode == null || exitCode != 0) {
      return new TaskAttempt(
          task.getId(),
          exitCode == null ? AttemptOutcome.TIMED_OUT : failure,
          exitCode,
          output,
          List.of());
    }
    var artifacts = new TreeSet<Artifact>();
    for (String name : task.produces()) {
      Digest digest = hashFile(workingDirectory.resolve(name));
      if (digest == null) {
        return new TaskAttempt(
            task.getId(),
            AttemptOutcome.ARTIFACT_MISSING,
            0,
            output + name + " is not a file that can be read\n",
            List.of());
      }
      artifacts.add(new Artifact("sha256-bytes", digest.hex(), name));
    }
    return new TaskAttempt(
        task.getId(), AttemptOutcome.SUCCEEDED, 0, output, List.copyOf(artifacts));
  }

  /** Returns the SHA-256 of {@code file}, or null if it is not a readable regular file. */
  public static @Nullable Digest hashFile(Path file) {
    if (!Files.isRegularFile(file)) {
      return null;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return DurableFiles.computeSha256(in, Long.MAX_VALUE);
    } catch (IOException e) {
      return null;
    }
  }
}
