package dev.deedbook.analysis.checks;

import dev.deedbook.toolcall.PortablePaths;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Determines which files cannot belong to a session's project. The ledger contains only the
 * session's working directories, which may be below the project's root, so a file in a sibling
 * directory counts as part of the project.
 */
public final class ProjectScope {
  private static final Pattern TEMPORARY =
      Pattern.compile(
          "(?:/private)?/(?:tmp|var/tmp|var/folders)(?:/|$)|[A-Z]:/.*/AppData/Local/Temp/");

  /** Matches the ancestors that two unrelated directories of one user can have in common. */
  private static final Pattern SHARED_ROOT =
      Pattern.compile("(?:[A-Z]:)?(?:/root|/(?:home|Users)(?:/[^/]+)?)?/?");

  private final Set<String> directories = new LinkedHashSet<>();

  public void addDirectory(String directory) {
    if (PortablePaths.isAbsolute(directory) && !directory.matches("(?:/private)?/tmp")) {
      directories.add(directory);
    }
  }

  /**
   * @param path a resolved path
   */
  boolean isOutside(String path) {
    if (!PortablePaths.isAbsolute(path)
        || directories.stream().anyMatch(directory -> PortablePaths.isInside(directory, path))) {
      return false;
    }
    if (TEMPORARY.matcher(path).lookingAt() || path.startsWith("~/.")) {
      return true;
    }
    return !path.startsWith("~")
        && !directories.isEmpty()
        && directories.stream()
            .allMatch(directory ->
                !directory.startsWith("~")
                    && SHARED_ROOT.matcher(findCommonAncestor(directory, path)).matches());
  }

  private static String findCommonAncestor(String directory, String path) {
    String ancestor = directory;
    while (!ancestor.isEmpty() && !PortablePaths.isInside(ancestor, path)) {
      ancestor = ancestor.substring(0, Math.max(0, ancestor.lastIndexOf('/')));
    }
    return ancestor;
  }
}
