package dev.deedbook.toolcall;

import org.jspecify.annotations.Nullable;

/** Normalizes paths with respect to one project directory, without accessing the file system. */
public final class ProjectPaths {
  private final @Nullable String project;
  private final @Nullable String home;

  /** Creates an instance for {@code projectDirectory}, which is null if it is unknown. */
  public ProjectPaths(@Nullable String projectDirectory) {
    project = projectDirectory == null ? null : resolve(null, projectDirectory);
    home = project == null ? null : inferHome(project);
  }

  private static @Nullable String inferHome(String path) {
    String[] names = path.split("/", 4);
    if (names.length > 1 && names[1].equals("root")) {
      return "/root";
    }
    return names.length > 2 && (names[1].equals("home") || names[1].equals("Users"))
        ? names[0] + "/" + names[1] + "/" + names[2]
        : null;
  }

  /** On macOS, /tmp and /var are links into /private. */
  private static String resolve(@Nullable String directory, String path) {
    String resolved = PortablePaths.resolve(directory, path);
    return resolved.startsWith("/private/tmp") || resolved.startsWith("/private/var/")
        ? resolved.substring("/private".length())
        : resolved;
  }

  /** Resolves {@code path} against {@code directory}, or against the project if that is null. */
  String toAbsolute(@Nullable String directory, String path) {
    if (path.startsWith("$") || path.startsWith("`")) {
      return path.startsWith("$") ? path : "$" + path;
    }
    String expanded =
        home != null && (path.equals("~") || path.startsWith("~/"))
            ? home + path.substring(1)
            : path;
    return resolve(directory == null ? project : directory, expanded);
  }

  /**
   * Resolves {@code path} against {@code directory}. The result is relative if it is in the
   * project, "." for the project itself, starts with "~" if it is elsewhere in the home directory
   * that contains the project, and is otherwise absolute.
   */
  public String normalize(@Nullable String directory, String path) {
    String absolute = toAbsolute(directory, path);
    if (project != null && PortablePaths.isInside(project, absolute)) {
      return absolute.equals(project) ? "." : PortablePaths.relativize(project, absolute);
    }
    return home != null && PortablePaths.isInside(home, absolute)
        ? "~" + absolute.substring(home.length())
        : absolute;
  }

  /** Whether the normalized {@code path} is known to be outside the project. */
  public boolean isOutside(String path) {
    return project != null && PortablePaths.isAbsolute(path);
  }

  /** Whether the normalized {@code path} is an ancestor of the project. */
  public boolean isAncestor(String path) {
    return project != null && PortablePaths.isInside(toAbsolute(null, path), project);
  }
}
