package dev.deedbook.check;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.source.Git;
import dev.deedbook.store.DirectoryStore;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * The installed dependencies that a check needs, and that no Git tree contains. Build output is
 * excluded, since it was built from the working tree.
 *
 * @param ignoredPaths the outermost paths that Git ignores
 * @param directories the dependency directories inside the working tree
 * @param virtualEnvironments the other Python environments that the command would use
 */
record Dependencies(
    List<Path> ignoredPaths, List<Path> directories, List<Path> virtualEnvironments) {
  private static final Set<String> DIRECTORY_NAMES =
      Set.of(
          "node_modules",
          "bower_components",
          "vendor",
          ".bundle",
          "deps",
          "Pods",
          "__pypackages__");
  private static final Set<String> BUILD_OUTPUT_NAMES =
      Set.of("build", "_build", "dist", "target", "out", "bin", "obj", "lib");
  private static final List<String> MODULE_PATH_VARIABLES =
      List.of(
          "NODE_PATH", "PYTHONPATH", "RUBYLIB", "GEM_HOME", "GEM_PATH", "BUNDLE_PATH", "PERL5LIB");

  /** The depth of a file in {@code lib/pythonX.Y/site-packages}. */
  private static final int SITE_PACKAGES_DEPTH = 4;

  /**
   * Finds the dependencies of {@code command}.
   *
   * @param worktrees has a root for each working tree of the repository
   */
  static Dependencies find(Git git, List<String> command, PathMapping worktrees)
      throws IOException {
    Path repositoryRoot = git.findRoot();
    List<Path> ignoredPaths = git.listIgnored();
    var directories = new TreeSet<Path>();
    for (Path path : ignoredPaths) {
      if (Files.isDirectory(path)
          && (isVirtualEnvironment(path)
              || hasName(repositoryRoot.relativize(path), DIRECTORY_NAMES))
          && !path.endsWith("__pycache__")) {
        directories.add(path);
      }
    }
    for (String variable : MODULE_PATH_VARIABLES) {
      listAbsolutePaths(git.environment().get(variable)).stream()
          .map(DirectoryStore::resolveRealPath)
          .filter(path ->
              Files.isDirectory(path)
                  && isIgnored(path, ignoredPaths)
                  && !isBuildOutput(path, ignoredPaths))
          .forEach(directories::add);
    }
    var outermost = new ArrayList<Path>();
    for (Path directory : directories) {
      if (outermost.stream().noneMatch(directory::startsWith)) {
        outermost.add(directory);
      }
    }
    var environments = new ArrayList<Path>();
    for (Path environment : listUsedEnvironments(git.environment(), command, worktrees)) {
      if (outermost.stream()
          .map(DirectoryStore::resolveRealPath)
          .noneMatch(DirectoryStore.resolveRealPath(environment)::startsWith)) {
        environments.add(environment);
      }
    }
    return new Dependencies(ignoredPaths, outermost, environments);
  }

  /**
   * Lists the active virtual environment, and any on the {@code PATH} with an editable install of
   * this source.
   */
  private static Set<Path> listUsedEnvironments(
      Map<String, String> variables, List<String> command, PathMapping worktrees)
      throws IOException {
    var usedEnvironments = new LinkedHashSet<Path>();
    listAbsolutePaths(variables.get("VIRTUAL_ENV")).stream()
        .filter(Dependencies::isVirtualEnvironment)
        .forEach(usedEnvironments::add);
    var binDirectories = new ArrayList<>(listAbsolutePaths(variables.get("PATH")));
    listAbsolutePaths(command.getFirst()).stream()
        .map(Path::getParent)
        .filter(Objects::nonNull)
        .forEach(binDirectories::add);
    for (Path binDirectory : binDirectories) {
      Path root = binDirectory.getParent();
      if (root != null
          && !usedEnvironments.contains(root)
          && isVirtualEnvironment(root)
          && hasEditableInstall(root, worktrees)) {
        usedEnvironments.add(root);
      }
    }
    return usedEnvironments;
  }

  private static boolean hasEditableInstall(Path environment, PathMapping worktrees)
      throws IOException {
    try (Stream<Path> files =
        Files.find(
            environment.toRealPath(),
            SITE_PACKAGES_DEPTH,
            DependencyCopier::mayContainAbsolutePaths)) {
      for (Path file : files.toList()) {
        if (DependencyCopier.relocateText(file, worktrees) != null) {
          return true;
        }
      }
      return false;
    }
  }

  private static boolean isVirtualEnvironment(Path directory) {
    return Files.isRegularFile(directory.resolve("pyvenv.cfg"));
  }

  /** The absolute entries of a search path. */
  static List<Path> listAbsolutePaths(@Nullable String searchPath) {
    return Pattern.compile(File.pathSeparator, Pattern.LITERAL)
        .splitAsStream(requireNonNullElse(searchPath, ""))
        .map(Dependencies::parseAbsolutePath)
        .filter(Objects::nonNull)
        .toList();
  }

  /** Returns the normalized path, or null if {@code text} is not an absolute path. */
  static @Nullable Path parseAbsolutePath(String text) {
    try {
      Path path = Path.of(text);
      return path.isAbsolute() ? path.normalize() : null;
    } catch (InvalidPathException _) {
      return null;
    }
  }

  /**
   * Whether {@code path} is source or build output, and so depends on the candidate. Returns false
   * for other paths, such as an ignored tool or data set.
   */
  boolean isCandidateSpecific(Path path, Path repositoryRoot) {
    if (!path.startsWith(repositoryRoot) || path.startsWith(repositoryRoot.resolve(".git"))) {
      return false;
    }
    if (isIgnored(path, ignoredPaths)) {
      return isBuildOutput(path, ignoredPaths);
    }
    return Files.exists(path) || hasName(repositoryRoot.relativize(path), BUILD_OUTPUT_NAMES);
  }

  private static boolean isIgnored(Path path, List<Path> ignoredPaths) {
    return ignoredPaths.stream().anyMatch(path::startsWith);
  }

  private static boolean isBuildOutput(Path path, List<Path> ignoredPaths) {
    return ignoredPaths.stream()
        .anyMatch(root ->
            path.startsWith(root)
                && BUILD_OUTPUT_NAMES.contains(String.valueOf(root.getFileName())));
  }

  private static boolean hasName(Path path, Set<String> names) {
    return StreamSupport.stream(path.spliterator(), false)
        .map(Path::toString)
        .anyMatch(names::contains);
  }
}
