package dev.deedbook.source;

import dev.deedbook.crypto.Digest;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The files and submodules of a tree in a repository. */
final class GitTree {
  record TreeEntry(String mode, String id, String path) {}

  private final GitProcess git;
  private final List<TreeEntry> files = new ArrayList<>();
  private final Map<String, String> submodules = new LinkedHashMap<>();

  private GitTree(GitProcess git) {
    this.git = git;
  }

  static GitTree list(GitProcess git, String id) throws IOException {
    String listing =
        TextFiles.decode(
            git.runStreaming(
                null, InputStream::readAllBytes, "ls-tree", "-r", "-z", "--full-tree", id),
            Path.of("a file name in tree " + id));
    var tree = new GitTree(git);
    Pattern.compile("\0")
        .splitAsStream(listing)
        .filter(line -> !line.isEmpty())
        .map(line -> line.split("[ \t]", 4))
        .forEach(fields -> tree.add(new TreeEntry(fields[0], fields[2], fields[3])));
    return tree;
  }

  private void add(TreeEntry item) {
    if (item.mode.equals(Manifest.SUBMODULE_MODE)) {
      submodules.put(item.path, item.id);
    } else {
      files.add(item);
    }
  }

  /** The commit of each submodule, by its path. */
  Map<String, String> getSubmodules() {
    return submodules;
  }

  /** Its files and submodules, by path. */
  SortedMap<String, TreeEntry> indexByPath() {
    var items = new TreeMap<String, TreeEntry>();
    files.forEach(file -> items.put(file.path, file));
    submodules.forEach(
        (path, commit) -> items.put(path, new TreeEntry(Manifest.SUBMODULE_MODE, commit, path)));
    return items;
  }

  Digest computeManifestHash() throws IOException {
    var manifest = new Manifest();
    submodules.forEach(
        (path, commit) -> manifest.add(path, Manifest.SUBMODULE_MODE, Digest.sha256(commit)));
    String blobIds = files.stream().map(file -> file.id + "\n").collect(Collectors.joining());
    try (TemporaryDirectory tempDirectory = TemporaryDirectory.create()) {
      return git.runStreaming(
          Files.writeString(tempDirectory.path().resolve("blobs"), blobIds),
          in -> {
            for (TreeEntry file : files) {
              manifest.add(
                  file.path, file.mode, DurableFiles.computeSha256(in, readSize(in, file.path)));
              in.skipNBytes(1);
            }
            return manifest.computeHash();
          },
          "cat-file",
          "--buffer",
          "--batch=%(objectsize)");
    }
  }

  private static long readSize(InputStream in, String path) throws IOException {
    long size = 0;
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < '0' || next > '9') {
        throw LedgerException.createRefused("the Git repository is missing the blob of " + path);
      }
      size = size * 10 + (next - '0');
    }
    return size;
  }
}
