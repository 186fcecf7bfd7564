package dev.deedbook.store;

import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Finds Git's own directories without starting Git. */
public final class GitDirectories {
  private static final String LINK_PREFIX = "gitdir: ";

  private GitDirectories() {}

  /** The top of the working tree that holds {@code directory}, or null. */
  public static @Nullable Path findWorkingTree(@Nullable Path directory) {
    Path root = directory;
    while (root != null && !Files.exists(root.resolve(".git"))) {
      root = root.getParent();
    }
    return root;
  }

  /** The directory that all worktrees of the repository at {@code workingTree} share. */
  public static Path resolveCommonDirectory(Path workingTree) throws IOException {
    Path git = workingTree.resolve(".git");
    if (Files.isRegularFile(git)) {
      String link = TextFiles.read(git).strip();
      if (!link.startsWith(LINK_PREFIX)) {
        throw new IOException(git + " does not start with \"" + LINK_PREFIX + "\"");
      }
      git = workingTree.resolve(link.substring(LINK_PREFIX.length()));
    }
    Path common = git.resolve("commondir");
    return (Files.exists(common) ? git.resolve(TextFiles.read(common).strip()) : git).normalize();
  }

  /**
   * The main working tree, if {@code directory} is the top of one that {@code git worktree} added.
   */
  public static @Nullable Path findMainWorktree(Path directory) {
    try {
      Path common =
          Files.isRegularFile(directory.resolve(".git")) ? resolveCommonDirectory(directory) : null;
      return common != null && common.endsWith(".git") ? common.getParent() : null;
    } catch (IOException e) {
      return null;
    }
  }
}
