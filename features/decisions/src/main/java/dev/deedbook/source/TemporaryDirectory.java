package dev.deedbook.source;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.DosFileAttributes;
import org.jspecify.annotations.Nullable;

/** A private temporary directory, which is deleted recursively on close. */
public record TemporaryDirectory(Path path) implements Closeable {
  public static TemporaryDirectory create() throws IOException {
    return new TemporaryDirectory(Files.createTempDirectory("deedbook").toRealPath());
  }

  public static TemporaryDirectory createIn(Path parent) throws IOException {
    return new TemporaryDirectory(Files.createTempDirectory(parent, "deedbook").toRealPath());
  }

  @Override
  public void close() throws IOException {
    deleteRecursively(path);
  }

  /**
   * Deletes a file or a directory tree without following links. Directories are made writable
   * first, since build tools leave some read-only.
   */
  public static void deleteRecursively(Path root) throws IOException {
    if (!Files.exists(root, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
            return directory.toFile().setWritable(true)
                ? FileVisitResult.CONTINUE
                : FileVisitResult.SKIP_SUBTREE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            // Git's objects are read-only, and Windows does not delete such a file.
            if (attributes instanceof DosFileAttributes dos && dos.isReadOnly()) {
              Files.setAttribute(file, "dos:readonly", false, LinkOption.NOFOLLOW_LINKS);
            }
            Files.delete(file);
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult postVisitDirectory(Path directory, @Nullable IOException failure)
              throws IOException {
            Files.delete(directory);
            return FileVisitResult.CONTINUE;
          }
        });
  }
}
