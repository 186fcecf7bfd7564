package dev.deedbook.check;

import static java.util.Objects.requireNonNull;

import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.source.Git;
import dev.deedbook.source.TemporaryDirectory;
import dev.deedbook.store.DirectoryStore;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A temporary copy of a tree with the user's installed dependencies, in which a command neither
 * reads nor changes the working tree by accident.
 */
final class Workspace {
  private final Git git;
  private final Path repositoryRoot;
  private final Path treeCopy;
  private final Dependencies dependencies;
  private final PathMapping mapping;
  private final List<String> copiedDependencies = new ArrayList<>();

  private Workspace(Git git, Path treeCopy, Dependencies dependencies, PathMapping mapping)
      throws IOException {
    this.git = git;
    this.repositoryRoot = git.findRoot();
    this.treeCopy = treeCopy;
    this.dependencies = dependencies;
    this.mapping = mapping;
  }

  /**
   * Creates a temporary directory in {@code TMPDIR}, unless that is inside the working tree, where
   * Node would resolve the working tree's modules.
   */
  static TemporaryDirectory createTempDirectory(Git git) throws IOException {
    Path parent = Dependencies.parseAbsolutePath(git.environment().getOrDefault("TMPDIR", ""));
    return parent != null
            && Files.isDirectory(parent)
            && !parent.toRealPath().startsWith(git.findRoot())
        ? TemporaryDirectory.createIn(parent)
        : TemporaryDirectory.create();
  }

  static Workspace create(Git git, String tree, List<String> command, Path tempDirectory)
      throws IOException {
    Path treeCopy = tempDirectory.resolve("tree");
    git.checkOut(tree, treeCopy, tempDirectory.resolve("index"));
    var roots = new HashMap<Path, Path>();
    git.listWorktrees().forEach(worktree -> roots.put(worktree, treeCopy));
    roots.put(git.findRoot(), treeCopy);
    Dependencies dependencies = Dependencies.find(git, command, new PathMapping(roots));
    for (Path directory : dependencies.directories()) {
      roots.put(directory.toRealPath(), treeCopy.resolve(git.findRoot().relativize(directory)));
    }
    var environmentByRealPath = new LinkedHashMap<Path, Path>();
    for (Path environment : dependencies.virtualEnvironments()) {
      Path copy =
          environmentByRealPath.computeIfAbsent(
              environment.toRealPath(), _ -> tempDirectory.resolve("venv" + roots.size()));
      roots.put(environment, copy);
      roots.put(environment.toRealPath(), copy);
    }
    var workspace = new Workspace(git, treeCopy, dependencies, new PathMapping(roots));
    workspace.populate(environmentByRealPath);
    return workspace;
  }

  private void populate(Map<Path, Path> environmentCopies) throws IOException {
    var copier = new DependencyCopier(mapping, treeCopy);
    try (Stream<Path> links =
        Files.find(treeCopy, Integer.MAX_VALUE, (_, attributes) -> attributes.isSymbolicLink())) {
      for (Path link : links.toList()) {
        if (Files.readSymbolicLink(link).isAbsolute()) {
          Path target = copier.relocateLink(link, link);
          Files.delete(link);
          Files.createSymbolicLink(link, target);
        }
      }
    }
    for (Path directory : dependencies.directories()) {
      Path destination = treeCopy.resolve(repositoryRoot.relativize(directory));
      Path parent = requireNonNull(destination.getParent());
      // Tracked files take precedence, and a tracked symbolic link could point outside the copy.
      if (!Files.exists(destination, LinkOption.NOFOLLOW_LINKS)
          && canCreateParent(parent, directory)) {
        Files.createDirectories(parent);
        copier.copyDirectory(directory, destination);
        copiedDependencies.add(
            repositoryRoot.relativize(directory).toString().replace(File.separatorChar, '/'));
      }
    }
    for (Map.Entry<Path, Path> environment : environmentCopies.entrySet()) {
      copier.copyDirectory(environment.getKey(), environment.getValue());
      // Its path would disclose the user's directories in a delivery.
      copiedDependencies.add("a Python virtual environment");
    }
  }

  /**
   * Whether the parent of a dependency directory may be created. The directory of a package that
   * the candidate removed is not recreated.
   */
  private boolean canCreateParent(Path parent, Path directory) {
    return Files.isDirectory(parent)
        ? DirectoryStore.resolveRealPath(parent).startsWith(treeCopy)
        : dependencies.ignoredPaths().stream()
                .anyMatch(requireNonNull(directory.getParent())::startsWith)
            && DirectoryStore.resolveRealPath(parent).equals(parent);
  }

  Path getTreeCopy() {
    return treeCopy;
  }

  List<String> getCopiedDependencies() {
    return copiedDependencies;
  }

  /** The user's variables, with their paths relocated, for a command in {@code directory}. */
  Map<String, String> buildEnvironment(Path directory) {
    var environment = new HashMap<>(git.environment());
    Git.LOCATION_VARIABLES.forEach(environment::remove);
    environment.replaceAll((name, value) ->
        name.equals("HOME") || name.startsWith("DEEDBOOK_")
            ? value
            : Arrays.stream(value.split(File.pathSeparator, -1))
                .map(part ->
                    relocatePath(part).equals(part)
                        ? mapping.replacePaths(part, this::relocatePath)
                        : relocatePath(part))
                .collect(Collectors.joining(File.pathSeparator)));
    environment.put("PWD", directory.toString());
    if (Stream.of("pyproject.toml", "setup.py")
        .anyMatch(file -> Files.exists(directory.resolve(file)))) {
      // This precedes an install of the working tree, whether a stale copy or one outside any
      // virtual environment.
      Path sources =
          Files.isDirectory(directory.resolve("src")) ? directory.resolve("src") : directory;
      environment.merge(
          "PYTHONPATH",
          sources.toString(),
          (original, sourcePath) -> original + File.pathSeparator + sourcePath);
    }
    return environment;
  }

  /**
   * Returns {@code command} with dependency paths relocated, such as a virtual environment's
   * Python.
   *
   * @throws LedgerException if {@code command} refers to the working tree's source or build output
   */
  List<String> relocateCommand(List<String> command) throws LedgerException {
    var sourcePaths = new ArrayList<String>();
    UnaryOperator<String> relocator =
        text -> {
          String relocated = relocatePath(text);
          if (!relocated.equals(text) && !isDependency(Path.of(relocated))) {
            sourcePaths.add(text);
          }
          return relocated;
        };
    List<String> relocated =
        command.stream()
            .map(relocator)
            .map(argument -> mapping.replacePaths(argument, relocator))
            .toList();
    if (!sourcePaths.isEmpty()) {
      throw LedgerException.createRefused(
          "the command names "
              + sourcePaths.getFirst()
              + ", so it would judge your working tree. Give a relative path for the candidate's own, or move it out of the repository");
    }
    return relocated;
  }

  private boolean isDependency(Path relocated) {
    return !relocated.startsWith(treeCopy)
        || dependencies.directories().stream()
            .anyMatch(repositoryRoot.resolve(treeCopy.relativize(relocated))::startsWith);
  }

  /**
   * Returns the workspace path for {@code text}, or {@code text} itself if it is not a
   * candidate-specific path.
   */
  private String relocatePath(String text) {
    Path original = Dependencies.parseAbsolutePath(text);
    if (original == null) {
      return text;
    }
    // The user may have reached the repository through a link.
    Path path =
        mapping.mapPath(original) != null ? original : DirectoryStore.resolveRealPath(original);
    Path mapped = mapping.mapPath(path);
    return mapped != null
            && (Files.exists(mapped, LinkOption.NOFOLLOW_LINKS)
                || dependencies.isCandidateSpecific(path, repositoryRoot))
        ? mapped.toString()
        : text;
  }
}
