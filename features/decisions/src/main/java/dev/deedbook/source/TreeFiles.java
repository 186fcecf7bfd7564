package dev.deedbook.source;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Predicate;

/** The files of a Git tree. A changed copy is a new tree, made without the user's index. */
public final class TreeFiles {
  private final GitProcess git;
  private final String id;
  private final SortedMap<String, GitTree.TreeEntry> entries;

  private TreeFiles(GitProcess git, String id) throws IOException {
    this.git = git;
    this.id = id;
    entries = GitTree.list(git, id).indexByPath();
  }

  /**
   * Lists the files of {@code revision}.
   *
   * @throws LedgerException if the repository does not have {@code revision}
   */
  public static TreeFiles list(Git git, String revision) throws IOException {
    var rootGit = new GitProcess(git.findRoot(), git.environment());
    String tree = rootGit.findTreeId(revision);
    if (tree == null) {
      throw Git.createMissingTreeError(revision);
    }
    return new TreeFiles(rootGit, tree);
  }

  public String getId() {
    return id;
  }

  /** Returns the sorted paths of the files and submodules. */
  public Set<String> getPaths() {
    return Collections.unmodifiableSet(entries.keySet());
  }

  public boolean contains(String path) {
    return entries.containsKey(path);
  }

  /** Whether both trees have the same contents at {@code path}, or both lack it. */
  public boolean hasSameContents(String path, TreeFiles other) {
    return findObjectId(path).equals(other.findObjectId(path));
  }

  private Optional<String> findObjectId(String path) {
    return Optional.ofNullable(entries.get(path)).map(GitTree.TreeEntry::id);
  }

  /** The text of a file, or "" if the tree has none at {@code path}. */
  public String readText(String path) throws IOException {
    GitTree.TreeEntry entry = entries.get(path);
    return entry == null || entry.mode().equals(Manifest.SUBMODULE_MODE)
        ? ""
        : git.run("cat-file", "blob", entry.id());
  }

  /** This tree, but with the paths that {@code filter} matches exactly as in {@code source}. */
  public TreeFiles replaceFiles(Predicate<String> filter, TreeFiles source) throws IOException {
    var updates = new StringBuilder();
    for (GitTree.TreeEntry entry : entries.values()) {
      if (!source.contains(entry.path()) && filter.test(entry.path())) {
        updates.append("0 " + entry.id() + "\t" + entry.path() + "\0");
      }
    }
    for (GitTree.TreeEntry entry : source.entries.values()) {
      if (!entry.equals(entries.get(entry.path())) && filter.test(entry.path())) {
        updates.append(entry.mode() + " " + entry.id() + "\t" + entry.path() + "\0");
      }
    }
    if (updates.isEmpty()) {
      return this;
    }
    try (TemporaryDirectory tempDirectory = TemporaryDirectory.create()) {
      GitProcess staging =
          git.withVariable("GIT_INDEX_FILE", tempDirectory.path().resolve("index"));
      staging.run("read-tree", id);
      staging.runStreaming(
          Files.writeString(tempDirectory.path().resolve("updates"), updates),
          InputStream::readAllBytes,
          "update-index",
          "-z",
          "--index-info");
      return new TreeFiles(git, staging.run("write-tree"));
    }
  }
}
