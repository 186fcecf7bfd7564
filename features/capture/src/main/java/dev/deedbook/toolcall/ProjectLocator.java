package dev.deedbook.toolcall;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Finds the project that contains a directory of this machine. */
public final class ProjectLocator {
  private ProjectLocator() {}

  /**
   * Returns {@code directory} or its nearest ancestor that has a .git or .deedbook entry, or null.
   * The home directory is never a project, even if it is under version control.
   */
  public static @Nullable String findProjectDirectory(@Nullable String directory) {
    try {
      Path home = Path.of(System.getProperty("user.home"));
      for (Path candidate = directory == null ? null : Path.of(directory);
          candidate != null && candidate.isAbsolute() && !candidate.equals(home);
          candidate = candidate.getParent()) {
        if (Files.exists(candidate.resolve(".git"))
            || Files.exists(candidate.resolve(".deedbook"))) {
          return candidate.toString();
        }
      }
      return null;
    } catch (InvalidPathException _) {
      return null;
    }
  }
}
