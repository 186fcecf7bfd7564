package dev.deedbook.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * Primitive file system operations, none durable by itself. Tests substitute an implementation that
 * fails, or that loses unsynced data.
 */
public class FileOperations {
  /**
   * Opens a file, and creates it if it does not exist.
   *
   * @param syncsEachWrite whether a write returns only once its data is durable
   */
  public FileHandle open(Path file, boolean syncsEachWrite) throws IOException {
    return new SystemFileHandle(file, syncsEachWrite);
  }

  /** Creates an empty file, which must not exist. */
  public void createFile(Path file) throws IOException {
    Files.createFile(file);
  }

  /** Creates a directory that only its owner can enter, unless it exists. */
  public void createPrivateDirectory(Path directory) throws IOException {
    if (DurableFiles.isPosix(directory)) {
      Files.createDirectories(
          directory,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } else {
      Files.createDirectories(directory);
    }
  }

  /** Atomically renames a file within its directory, replacing any existing target. */
  public void rename(Path source, Path target) throws IOException {
    Files.move(source, target, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Removes a file or an empty directory, and returns whether it existed. */
  public boolean remove(Path path) throws IOException {
    return Files.deleteIfExists(path);
  }

  /**
   * Makes a directory's entries durable. Windows cannot open a directory, and syncs its entries
   * itself.
   */
  public void syncDirectory(Path directory) throws IOException {
    if (DurableFiles.isPosix(directory)) {
      try {
        Uninterruptibles.run(() -> {
          try (FileChannel channel = FileChannel.open(directory)) {
            channel.force(true);
            return channel;
          }
        });
      } catch (IOException e) {
        throw SystemFileHandle.addPathToException(directory, e);
      }
    }
  }
}
