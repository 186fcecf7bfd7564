package dev.deedbook.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.analysis.commands.ProjectChecks;
import dev.deedbook.ledger.LedgerLocator;
import dev.deedbook.stream.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;

/** Locates and parses a project's {@value ProjectChecks#FILE_NAME}. */
public final class ProjectChecksLoader {
  private ProjectChecksLoader() {}

  /**
   * Loads the file for the working directory or, if the ledger is in another project's default
   * location, for that project.
   */
  public static ProjectChecks load(OperationContext context) {
    Path directory = context.settings().workingDirectory().toAbsolutePath().normalize();
    Path ledger = context.getLedger().findDirectory();
    Path project =
        ledger != null && ledger.normalize().endsWith(LedgerLocator.DEFAULT_NAME)
            ? ledger.toAbsolutePath().normalize().getParent()
            : null;
    return load(context, project == null || directory.startsWith(project) ? directory : project);
  }

  /**
   * Loads the nearest file in {@code start} or its ancestors, up to the root of the Git repository.
   *
   * @throws OperationFailedException if the file is invalid
   */
  public static ProjectChecks load(OperationContext context, Path start) {
    for (Path directory = start; directory != null; directory = directory.getParent()) {
      Path file = directory.resolve(ProjectChecks.FILE_NAME);
      if (Files.exists(file)) {
        return context.readInput(
            "the check commands",
            file,
            path -> ProjectChecks.parse(TextFiles.read(path).getBytes(UTF_8)));
      }
      if (Files.exists(directory.resolve(".git"))) {
        break;
      }
    }
    return ProjectChecks.NONE;
  }
}
