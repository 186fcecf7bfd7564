package dev.deedbook.source;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.payload.SourceTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Git repository that contains a directory. It invokes the user's {@code git}, so that their
 * ignore rules, filters and line-ending settings apply, and never modifies their index or files.
 */
public record Git(Path directory, Map<String, String> environment) {
  /** The variables that bind Git to one repository, regardless of the working directory. */
  public static final List<String> LOCATION_VARIABLES =
      List.of("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE");

  private static final int ANCESTORS_MAX = 10_000;

  /** The tree of a revision, bound by its manifest. */
  public SourceTree readRevisionTree(String revision) throws IOException {
    GitProcess git = createProcess();
    git.run("rev-parse", "--git-dir");
    String object = git.tryRun("rev-parse", "--verify", "--end-of-options", revision);
    String tree = object == null ? null : git.findTreeId(object);
    if (tree == null) {
      throw LedgerException.createRefused(
          "unknown Git revision " + JsonException.quoteExcerpt(revision));
    }
    return SourceTree.reported(tree)
        .withCommit(git.tryRun("rev-parse", "--verify", object + "^{commit}"))
        .withManifest(computeManifestHash(tree));
  }

  /**
   * The working tree as {@code git add --all} would commit it, bound by its manifest.
   *
   * @throws LedgerException if a submodule has uncommitted changes, which a tree cannot hold
   */
  public SourceTree readWorkingTree() throws IOException {
    GitProcess git = createProcess();
    String tree = writeWorkingTree();
    GitTree listing = GitTree.list(git, tree);
    requireCommittedSubmodules(listing);
    return SourceTree.reported(tree)
        .withCommit(tree.equals(git.findTreeId("HEAD")) ? git.run("rev-parse", "HEAD") : null)
        .withManifest(listing.computeManifestHash());
  }

  /** Stores the working tree as {@code git add --all} would, and returns the id of that tree. */
  public String writeWorkingTree() throws IOException {
    GitProcess git = createProcess();
    try (TemporaryDirectory tempDirectory = TemporaryDirectory.create()) {
      Path index = tempDirectory.path().resolve("index");
      Path userIndex = git.findIndexFile();
      if (Files.exists(userIndex)) {
        Files.copy(userIndex, index, StandardCopyOption.COPY_ATTRIBUTES);
      }
      return git.withVariable("GIT_INDEX_FILE", index).addAll();
    }
  }

  /** Compares trees, since {@code git status} can be configured not to show such changes. */
  private void requireCommittedSubmodules(GitTree listing) throws IOException {
    for (Map.Entry<String, String> submodule : listing.getSubmodules().entrySet()) {
      Git submoduleGit = openSubmodule(submodule.getKey());
      if (submoduleGit != null
          && !submoduleGit
              .readWorkingTree()
              .tree()
              .equals(submoduleGit.createProcess().findTreeId(submodule.getValue()))) {
        throw LedgerException.createRefused(
            "the submodule "
                + submodule.getKey()
                + " has uncommitted changes, and a candidate holds only a submodule's commit. Commit them inside the submodule, or discard them");
      }
    }
  }

  /** Opens the submodule at {@code path}, or returns null if it is not checked out. */
  private @Nullable Git openSubmodule(String path) throws IOException {
    Path directory = findRoot().resolve(path);
    // A Git hook has these set for the outer repository.
    var submoduleEnvironment = new HashMap<>(environment);
    LOCATION_VARIABLES.forEach(submoduleEnvironment::remove);
    return Files.exists(directory.resolve(".git"))
        ? new Git(directory, submoduleEnvironment)
        : null;
  }

  /** Whether the directory is inside a working tree. Returns false if Git is not installed. */
  public boolean isRepository() {
    try {
      return "true".equals(createProcess().tryRun("rev-parse", "--is-inside-work-tree"));
    } catch (IOException _) {
      return false;
    }
  }

  public boolean hasTree(String revision) throws IOException {
    return createProcess().findTreeId(revision) != null;
  }

  /** The id of the commit that {@code revision} names, or of its tree if it names no commit. */
  public String resolveRevision(String revision) throws IOException {
    SourceTree source = readRevisionTree(revision);
    return requireNonNullElse(source.commit(), source.tree());
  }

  public static String abbreviateId(String id) {
    return id.substring(0, Math.min(id.length(), Digest.SHORT_HEX_LENGTH));
  }

  /** The newest commit that all of {@code commits} contain, or null if there is none. */
  public @Nullable String findMergeBase(List<String> commits) throws IOException {
    return createProcess()
        .tryRun(
            Stream.concat(Stream.of("merge-base", "--octopus"), commits.stream())
                .toArray(String[]::new));
  }

  /** {@code commit} and its first parents, nearest first. */
  public List<Revision> listFirstParents(String commit, int countMax) throws IOException {
    return listRevisions(commit, "--first-parent", countMax);
  }

  private List<Revision> listRevisions(String commit, String order, int countMax)
      throws IOException {
    return createProcess()
        .tryReadLines("rev-list", order, "--max-count=" + countMax, "--format=%H %T", commit, "--")
        .stream()
        .filter(line -> !line.startsWith("commit "))
        .map(line -> line.split(" ", 2))
        .map(ids -> new Revision(ids[0], ids[1]))
        .toList();
  }

  /** The outermost ignored files and directories, with those of submodules. */
  public List<Path> listIgnored() throws IOException {
    var root = new GitProcess(findRoot(), environment);
    var ignored = new ArrayList<Path>();
    for (String path :
        root.listRecords(
            "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")) {
      ignored.add(root.directory().resolve(path));
    }
    for (String entry : root.listRecords("ls-files", "-z", "--stage")) {
      Git submoduleGit =
          entry.startsWith(Manifest.SUBMODULE_MODE) ? openSubmodule(entry.split("\t", 2)[1]) : null;
      ignored.addAll(submoduleGit == null ? List.of() : submoduleGit.listIgnored());
    }
    return ignored;
  }

  /** The root directory of each of the repository's working trees. */
  public List<Path> listWorktrees() throws IOException {
    return createProcess().tryReadLines("worktree", "list", "--porcelain").stream()
        .filter(line -> line.startsWith("worktree "))
        .map(line -> Path.of(line.substring("worktree ".length())))
        .toList();
  }

  /**
   * Makes a path or a glob relative to the repository root.
   *
   * @throws LedgerException unless {@code path} is below the root
   */
  public String relativize(String path) throws IOException {
    Path root = findRoot();
    Path resolved = root.resolve(getPrefix()).resolve(path).normalize();
    if (!resolved.startsWith(root) || resolved.equals(root)) {
      throw LedgerException.createRefused(
          JsonException.quoteExcerpt(path) + " is not a path inside the repository");
    }
    return Manifest.toRelativePath(root, resolved);
  }

  /** A commit and its tree. For a tree that no commit has, both are the tree's id. */
  public record Revision(String id, String tree) {}

  /**
   * Lists the revision of {@code source} and its ancestors, nearest first. If {@code source} has no
   * commit, the ancestors are those of {@code fallbackCommit}.
   */
  public List<Revision> listHistory(SourceTree source, String fallbackCommit) throws IOException {
    var history =
        new ArrayList<Revision>(
            source.commit() != null
                ? List.of()
                : List.of(new Revision(source.tree(), source.tree())));
    history.addAll(
        listRevisions(
            requireNonNullElse(source.commit(), fallbackCommit), "--topo-order", ANCESTORS_MAX));
    return history;
  }

  /**
   * Returns the {@code commits} that are not an ancestor of another, or an empty list if one is not
   * a commit.
   */
  public List<String> findIndependentCommits(List<String> commits) throws IOException {
    return createProcess()
        .tryReadLines(
            Stream.concat(Stream.of("merge-base", "--independent"), commits.stream())
                .toArray(String[]::new));
  }

  /** Returns the root directory of the working tree. */
  public Path findRoot() throws IOException {
    return Path.of(createProcess().run("rev-parse", "--show-toplevel"));
  }

  /**
   * Returns the directory's path relative to the repository root: "" at the root, otherwise a path
   * that ends in "/".
   */
  public String getPrefix() throws IOException {
    return createProcess().run("rev-parse", "--show-prefix");
  }

  /**
   * Checks out {@code tree} and its submodules into {@code destination}, using the temporary index
   * file {@code index}.
   */
  public void checkOut(String tree, Path destination, Path index) throws IOException {
    GitProcess root = new GitProcess(findRoot(), environment).withVariable("GIT_INDEX_FILE", index);
    if (root.tryRun("read-tree", tree) == null) {
      throw createMissingTreeError(tree);
    }
    Files.createDirectories(destination);
    root.run(
        "-c",
        "core.sparseCheckout=false",
        "checkout-index",
        "--all",
        "--prefix=" + destination + "/");
    for (Map.Entry<String, String> submodule :
        GitTree.list(root, tree).getSubmodules().entrySet()) {
      Git submoduleGit = openSubmodule(submodule.getKey());
      String submoduleTree =
          submoduleGit == null
              ? null
              : submoduleGit.createProcess().findTreeId(submodule.getValue());
      if (submoduleGit == null || submoduleTree == null) {
        throw LedgerException.createRefused(
            "the submodule "
                + submodule.getKey()
                + " is missing commit "
                + submodule.getValue()
                + ". Run `git submodule update --init --recursive`");
      }
      submoduleGit.checkOut(submoduleTree, destination.resolve(submodule.getKey()), index);
    }
  }

  static LedgerException createMissingTreeError(String tree) {
    return LedgerException.createRefused(
        "this repository has no tree "
            + tree
            + ". Git prunes one that was never committed after about two weeks");
  }

  /** The manifest of a tree in the repository. */
  public Digest computeManifestHash(String tree) throws IOException {
    return GitTree.list(createProcess(), tree).computeManifestHash();
  }

  private GitProcess createProcess() {
    return new GitProcess(directory, environment);
  }
}
