package dev.deedbook.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.stream.TextFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * Keeps {@code git clean -x} and {@code git stash --all} from removing a ledger. They remove
 * ignored files, but never a nested repository, so the ledger's directory gets an empty one. Git
 * does not read a nested repository's {@code .gitignore}, so the enclosing one must exclude the
 * directory.
 */
final class GitCleanGuard {
  private static final String DESCRIPTION =
      "This empty repository keeps `git clean` from deleting the Deedbook ledger around it.\n";

  /** Also covers a copy such as .deedbook.bak, which `git add` would otherwise reject. */
  private static final String DEFAULT_PATTERN = ".deedbook*/";

  private GitCleanGuard() {}

  /** Does nothing if {@code directory} is in no working tree, or holds anything but the ledger. */
  static void install(Path directory, DurableFiles disk) {
    try {
      Path workingTree = GitDirectories.findWorkingTree(directory.getParent());
      if (workingTree != null && containsOnlyLedger(directory)) {
        addExcludePattern(workingTree, directory, disk);
        createRepository(directory.resolve(".git"), disk);
      }
    } catch (IOException e) {
      // A sandbox can make .git read-only. That must not stop a write, and the next one tries
      // again.
    }
  }

  /** An owner who has changed {@code .gitignore} or added files may mean to commit them. */
  private static boolean containsOnlyLedger(Path directory) throws IOException {
    Path git = directory.resolve(".git");
    if (Files.exists(git.resolve("HEAD"))) {
      return hasText(git.resolve("description"), DESCRIPTION);
    }
    return hasText(directory.resolve(".gitignore"), DirectoryStore.GITIGNORE_TEXT)
        && DurableFiles.listDirectory(directory).stream()
            .map(file -> String.valueOf(file.getFileName()))
            .allMatch(name -> name.startsWith(".") || DirectoryStore.LEDGER_FILES.contains(name));
  }

  private static boolean hasText(Path file, String text) throws IOException {
    return Files.isRegularFile(file) && TextFiles.read(file).equals(text);
  }

  private static void addExcludePattern(Path workingTree, Path directory, DurableFiles disk)
      throws IOException {
    String relative = workingTree.relativize(directory).toString().replace(File.separatorChar, '/');
    String pattern =
        directory.endsWith(".deedbook")
            ? DEFAULT_PATTERN
            : "/" + relative.replaceAll("[\\\\*?\\[]", "\\\\$0").replaceAll("[\r\n]", "?") + "/";
    Path repository = GitDirectories.resolveCommonDirectory(workingTree);
    if (!Files.exists(repository.resolve("HEAD"))) {
      throw new NoSuchFileException(repository + " is not a repository");
    }
    Path file = repository.resolve("info/exclude");
    String patterns = Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
    if (patterns.lines().noneMatch(pattern::equals)) {
      disk.createPrivateDirectory(repository.resolve("info"));
      String separator = patterns.isEmpty() || patterns.endsWith("\n") ? "" : "\n";
      Files.writeString(
          file, separator + pattern + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
  }

  /** Each directory has a file, since some backup tools drop empty ones. HEAD completes it. */
  private static void createRepository(Path git, DurableFiles disk) throws IOException {
    if (!Files.exists(git.resolve("HEAD"))) {
      for (String name : List.of("objects", "refs")) {
        disk.createPrivateDirectory(git.resolve(name));
        disk.replace(git.resolve(name).resolve(".keep"), new byte[0]);
      }
      disk.replace(git.resolve("description"), DESCRIPTION.getBytes(UTF_8));
      disk.replace(git.resolve("HEAD"), "ref: refs/heads/main\n".getBytes(UTF_8));
    }
  }
}
