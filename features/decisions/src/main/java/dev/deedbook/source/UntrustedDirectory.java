package dev.deedbook.source;

import dev.deedbook.payload.SourceTree;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * An untrusted directory, as Git would commit it. It is read through a temporary repository, so
 * that its Git configuration runs no command, and its index supplies file names but not contents.
 *
 * @param ignoredPaths the paths that were excluded
 * @param submodules the commit of each submodule, by path
 */
record UntrustedDirectory(
    SourceTree source, List<String> ignoredPaths, Map<String, String> submodules) {
  /**
   * Reads the directory of {@code git}, without {@code excludedPaths}.
   *
   * @param normalizeCrlf whether to read CRLF as LF
   */
  static UntrustedDirectory read(
      GitProcess git,
      SourceTree.Algorithm algorithm,
      List<Path> excludedPaths,
      boolean normalizeCrlf)
      throws IOException {
    Path directory = git.directory();
    try (TemporaryDirectory tempDirectory = TemporaryDirectory.create()) {
      Path repository = tempDirectory.path().resolve("git");
      new GitProcess(tempDirectory.path(), git.environment())
          .run(
              "init",
              "--quiet",
              "--bare",
              "--template=",
              "--object-format=" + algorithm.getJsonName(),
              repository.toString());
      GitProcess isolatedGit =
          git.withVariable("GIT_DIR", repository).withVariable("GIT_WORK_TREE", directory);
      if (normalizeCrlf) {
        isolatedGit.run("config", "core.autocrlf", "input");
      }
      Files.writeString(
          Files.createDirectories(repository.resolve("info")).resolve("exclude"),
          formatExcludePatterns(directory, excludedPaths));
      String trackedEntries =
          Files.exists(directory.resolve(".git"))
              ? isolatedGit
                  .withVariable("GIT_INDEX_FILE", git.findIndexFile())
                  .tryRun("ls-files", "--stage")
              : null;
      if (trackedEntries != null && !trackedEntries.isEmpty()) {
        isolatedGit.runStreaming(
            Files.writeString(tempDirectory.path().resolve("tracked"), trackedEntries + "\n"),
            InputStream::readAllBytes,
            "update-index",
            "--index-info");
      }
      String id = isolatedGit.addAll();
      GitTree tree = GitTree.list(isolatedGit, id);
      return new UntrustedDirectory(
          SourceTree.reported(id).withManifest(tree.computeManifestHash()),
          isolatedGit
              .run("ls-files", "--others", "--directory", "--no-empty-directory")
              .lines()
              .toList(),
          tree.getSubmodules());
    }
  }

  private static String formatExcludePatterns(Path directory, List<Path> excludedPaths) {
    return excludedPaths.stream()
        .filter(path -> path.startsWith(directory))
        .map(path ->
            "/"
                + Manifest.toRelativePath(directory, path).replaceAll("[\\\\*?\\[ ]", "\\\\$0")
                + "\n")
        .collect(Collectors.joining());
  }
}
