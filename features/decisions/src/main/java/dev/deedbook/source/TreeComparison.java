package dev.deedbook.source;

import dev.deedbook.crypto.Digest;
import dev.deedbook.payload.SourceTree;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The result of comparing a directory with a candidate's source.
 *
 * @param uncompared what the match does not cover, such as paths that Git ignores
 */
public record TreeComparison(boolean matches, List<String> uncompared) {
  /**
   * Compares {@code directory} with {@code source}, first with all of its files and then as Git
   * would commit it.
   *
   * @param excludedPaths files that are not part of the source, such as the evidence itself
   */
  public static TreeComparison compare(
      SourceTree source, Path directory, List<Path> excludedPaths, Map<String, String> environment)
      throws IOException {
    Digest manifest = source.manifest();
    if (manifest != null && manifest.equals(Manifest.hashDirectoryWithDefaultModes(directory))) {
      return new TreeComparison(true, List.of());
    }
    var git = new GitProcess(directory.toRealPath(), environment);
    for (boolean normalizeCrlf : new boolean[] {false, true}) {
      UntrustedDirectory actual =
          UntrustedDirectory.read(git, source.algorithm(), excludedPaths, normalizeCrlf);
      if (manifest != null
          ? manifest.equals(actual.source().manifest())
          : source.tree().equals(actual.source().tree())) {
        var uncompared =
            new ArrayList<>(normalizeCrlf ? List.of("line ends, which differ") : List.<String>of());
        uncompared.addAll(actual.ignoredPaths());
        return new TreeComparison(compareSubmodules(git, actual, uncompared), uncompared);
      }
    }
    if (!Manifest.supportsFileModes(directory) && !Files.exists(directory.resolve(".git"))) {
      throw new FileSystemException(
          directory.toString(),
          null,
          "the directory does not match the source, but "
              + Manifest.NO_FILE_MODES_MESSAGE
              + ". Compare a Git clone, whose index stores file modes");
    }
    return new TreeComparison(false, List.of());
  }

  /** A manifest binds only a submodule's commit, so its files are compared with that commit. */
  private static boolean compareSubmodules(
      GitProcess git, UntrustedDirectory actual, List<String> uncompared) throws IOException {
    for (Map.Entry<String, String> submodule : actual.submodules().entrySet()) {
      Path directory = git.directory().resolve(submodule.getKey());
      try (Stream<Path> files = Files.list(directory)) {
        if (files.findAny().isEmpty()) {
          uncompared.add(submodule.getKey() + "/ (a submodule that is not there)");
          continue;
        }
      }
      String tree = new GitProcess(directory, git.environment()).findTreeId(submodule.getValue());
      TreeComparison submoduleComparison =
          tree == null
              ? null
              : compare(SourceTree.reported(tree), directory, List.of(), git.environment());
      if (submoduleComparison == null || !submoduleComparison.matches) {
        return false;
      }
      submoduleComparison.uncompared.forEach(
          path -> uncompared.add(submodule.getKey() + ": " + path));
    }
    return true;
  }
}
