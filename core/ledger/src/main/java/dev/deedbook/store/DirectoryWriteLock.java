package dev.deedbook.store;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The exclusive lock of a ledger's directory. If no ledger is there when it is closed, it removes
 * the lock file and the directories that it created.
 */
final class DirectoryWriteLock implements Closeable {
  private static final int ATTEMPTS_MAX = 100;

  private final Path file;
  private final PathLock lock;
  private final List<Path> createdDirectories;

  private DirectoryWriteLock(Path file, PathLock lock, List<Path> createdDirectories) {
    this.file = file;
    this.lock = lock;
    this.createdDirectories = createdDirectories;
  }

  /**
   * The previous holder may have removed {@code file}, and a lock on a removed file excludes
   * nobody.
   */
  static DirectoryWriteLock acquire(Path file, DurableFiles disk) throws IOException {
    var createdDirectories = new ArrayList<Path>();
    for (int attempt = 1; attempt <= ATTEMPTS_MAX; attempt++) {
      try {
        Object identity = readIdentity(file);
        if (identity == null) {
          for (Path parent = file.getParent();
              parent != null && !Files.exists(parent);
              parent = parent.getParent()) {
            createdDirectories.add(parent);
          }
          disk.createPrivateDirectory(requireNonNull(file.getParent()));
        }
        PathLock lock = PathLock.acquireExclusive(file);
        boolean isCurrent = false;
        try {
          isCurrent = identity != null && identity.equals(readIdentity(file));
        } finally {
          if (!isCurrent) {
            lock.close();
          }
        }
        if (isCurrent) {
          return new DirectoryWriteLock(file, lock, createdDirectories);
        }
      } catch (NoSuchFileException e) {
        if (attempt == ATTEMPTS_MAX) {
          throw e;
        }
      }
    }
    throw new FileSystemException(
        file.toString(),
        null,
        "the lock file was replaced during each of " + ATTEMPTS_MAX + " attempts to lock it");
  }

  /**
   * Null if there is no such file. The creation time distinguishes two files that had the same
   * inode.
   */
  private static @Nullable Object readIdentity(Path file) throws IOException {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return Arrays.asList(attributes.fileKey(), attributes.creationTime());
    } catch (FileSystemException e) {
      if (Files.exists(file)) {
        throw e;
      }
      return null;
    }
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      if (!DirectoryStore.containsLedger(requireNonNull(file.getParent()))
          && !Files.exists(file.resolveSibling(".gitignore"))) {
        removeCreatedFiles();
      }
    }
  }

  private void removeCreatedFiles() {
    try {
      Files.delete(file);
      for (Path directory : createdDirectories) {
        Files.delete(directory);
      }
    } catch (IOException e) {
      // Another process has put a file there, so the directory is in use.
    }
  }
}
