package dev.deedbook.source;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.store.DurableFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermission;

/** The path, mode and SHA-256 of every file of a tree, as the specification hashes them. */
public final class Manifest {
  static final String SUBMODULE_MODE = "160000";
  static final String NO_FILE_MODES_MESSAGE =
      "this file system does not support the executable permission";

  private final JsonObject.Builder files = Json.newObject();

  void add(String path, String mode, Digest sha256) {
    files.put(path, Json.newObject().put("mode", mode).put("sha256", sha256.hex()));
  }

  Digest computeHash() {
    return Digest.sha256(files.build());
  }

  /** Whether the file system of {@code path} has POSIX permissions, which Windows lacks. */
  static boolean supportsFileModes(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  /** Returns the path of {@code file} relative to {@code directory}, with "/" as the separator. */
  static String toRelativePath(Path directory, Path file) {
    return directory.relativize(file).toString().replace(file.getFileSystem().getSeparator(), "/");
  }

  /**
   * Hashes the manifest of every file under {@code directory}, including ignored files but not
   * ".git".
   *
   * @throws FileSystemException if the file system has no POSIX permissions, since the hash could
   *     then differ from that of the same tree on another system
   */
  public static Digest hashDirectory(Path directory) throws IOException {
    if (!supportsFileModes(directory)) {
      throw new FileSystemException(
          directory.toString(),
          null,
          NO_FILE_MODES_MESSAGE
              + ", which a manifest requires. Record the tree from Git, with `deedbook candidate add REV`");
    }
    return hashDirectoryWithDefaultModes(directory);
  }

  /**
   * Like {@link #hashDirectory}, but treats every file as non-executable if the file system has no
   * POSIX permissions.
   */
  static Digest hashDirectoryWithDefaultModes(Path directory) throws IOException {
    Path root = directory.toRealPath();
    if (!Files.isDirectory(root)) {
      throw new NotDirectoryException(directory.toString());
    }
    var manifest = new Manifest();
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(
              Path visitedDirectory, BasicFileAttributes attributes) {
            return visitedDirectory.endsWith(".git") && !visitedDirectory.equals(root)
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            if (!file.endsWith(".git") && !attributes.isOther()) {
              manifest.addFile(toRelativePath(root, file), file, attributes);
            }
            return FileVisitResult.CONTINUE;
          }
        });
    return manifest.computeHash();
  }

  private void addFile(String path, Path file, BasicFileAttributes attributes) throws IOException {
    if (!file.endsWith(path)) {
      throw new FileSystemException(
          file.toString(), null, "a manifest cannot contain a file name that is not UTF-8");
    }
    if (attributes.isSymbolicLink()) {
      add(path, "120000", Digest.sha256(Files.readSymbolicLink(file).toString()));
      return;
    }
    boolean executable =
        supportsFileModes(file)
            && Files.getPosixFilePermissions(file).contains(PosixFilePermission.OWNER_EXECUTE);
    try (InputStream in = Files.newInputStream(file)) {
      add(path, executable ? "100755" : "100644", DurableFiles.computeSha256(in, Long.MAX_VALUE));
    }
  }
}
