package dev.deedbook.api.policy;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.policy.PolicyFiles;
import dev.deedbook.policy.StarterPolicy;
import dev.deedbook.toolcall.ProjectLocator;
import dev.deedbook.toolcall.ProjectPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * Writes the starter policy.
 *
 * @param policy the policy's directory, which is created if necessary; by default, "policy"
 */
public record PolicyInitRequest(@Nullable Path policy) implements Operation<PolicyInitResult> {
  @Override
  public PolicyInitResult execute(OperationContext context) throws IOException {
    Path directory = context.resolvePath(requireNonNullElse(policy, Path.of("policy"))).normalize();
    if (Files.exists(directory) && !Files.isDirectory(directory)) {
      throw new OperationFailedException(context.formatPath(directory) + " is not a directory");
    }
    // The starter policy permits by default, which would override an existing allowlist.
    Path existing = Files.exists(directory) ? PolicyFiles.findCedarFile(directory) : null;
    if (existing != null) {
      throw new OperationFailedException(
          context.formatPath(directory.resolve(existing))
              + " exists. Give a directory that contains no policy");
    }
    String workingDirectory = context.settings().workingDirectory().toString();
    var paths =
        new ProjectPaths(
            requireNonNullElse(
                ProjectLocator.findProjectDirectory(workingDirectory), workingDirectory));
    Path file = Files.createDirectories(directory).resolve(StarterPolicy.FILE_NAME);
    Files.writeString(
        file,
        StarterPolicy.createText(paths.normalize(null, directory.toString())),
        StandardOpenOption.CREATE_NEW);
    return new PolicyInitResult(directory, file);
  }
}
