package dev.deedbook.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.store.GitDirectories;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Locates the default ledger directory. */
public final class LedgerLocator {
  public static final String DEFAULT_NAME = ".deedbook";

  private LedgerLocator() {}

  /**
   * Returns {@code DEEDBOOK_LOG} if set, else the nearest {@code .deedbook} at or above {@code
   * start}, else the path for a new one.
   */
  public static Path findDirectory(Path start, Map<String, String> environment) {
    String configuredPath = environment.getOrDefault("DEEDBOOK_LOG", "");
    if (!configuredPath.isEmpty()) {
      return start.resolve(configuredPath);
    }
    for (Path directory = start; directory != null; directory = directory.getParent()) {
      if (Files.isDirectory(directory.resolve(DEFAULT_NAME))) {
        return directory.resolve(DEFAULT_NAME);
      }
      Path mainWorktree = GitDirectories.findMainWorktree(directory);
      if (mainWorktree != null && Files.isDirectory(mainWorktree.resolve(DEFAULT_NAME))) {
        return mainWorktree.resolve(DEFAULT_NAME);
      }
    }
    // `git worktree remove` would delete a ledger in a linked worktree.
    Path worktreeRoot = GitDirectories.findWorkingTree(start);
    Path main = worktreeRoot == null ? null : GitDirectories.findMainWorktree(worktreeRoot);
    return requireNonNullElse(main, start).resolve(DEFAULT_NAME);
  }
}
