package dev.deedbook.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Guards the rare changes that create, replace or remove a file in a ledger's directory.
 *
 * <p>A writer that crashes between a rename and the directory sync leaves a file that appears
 * durable. The next writer would append to it and acknowledge, and a power loss would then restore
 * the old file. So a marker file exists during each such change, and a writer that finds it syncs
 * the directories first. The marker needs no sync, since everything that survives a power loss is
 * durable.
 */
final class DirectoryChangeGuard {
  private static final String MARKER_FILE = ".changing";
  private static final Pattern LEDGER_FILE_NAME =
      Pattern.compile("ledger\\.jsonl|checkpoint|moved|\\.gitignore|[0-9]{6}\\.jsonl");

  interface Change {
    void apply() throws IOException;
  }

  private final Path directory;
  private final DurableFiles disk;

  DirectoryChangeGuard(Path directory, DurableFiles disk) {
    this.directory = directory;
    this.disk = disk;
  }

  /** Applies {@code change} durably. If it fails, the marker file remains. */
  void applyChange(Change change) throws IOException {
    recoverInterruptedChange();
    disk.getOperations().createFile(directory.resolve(MARKER_FILE));
    change.apply();
    disk.getOperations().remove(directory.resolve(MARKER_FILE));
  }

  /** Syncs the results of an interrupted change, and deletes its temporary files. */
  void recoverInterruptedChange() throws IOException {
    if (Files.exists(directory.resolve(MARKER_FILE))) {
      deleteTemporaryFiles();
      for (String name :
          List.of(DirectoryView.CONTENT, DirectoryView.ANCHORS, DirectoryStore.QUARANTINE)) {
        syncDirectoryTree(directory.resolve(name));
      }
      disk.getOperations().syncDirectory(directory);
      disk.getOperations().remove(directory.resolve(MARKER_FILE));
    }
  }

  private void syncDirectoryTree(Path root) throws IOException {
    if (Files.isDirectory(root)) {
      for (Path child :
          Files.isSymbolicLink(root) ? List.<Path>of() : DurableFiles.listDirectory(root)) {
        syncDirectoryTree(child);
      }
      disk.getOperations().syncDirectory(root);
    }
  }

  /**
   * Deletes temporary files. That of a segment holds content, which must not survive an erasure.
   */
  void deleteTemporaryFiles() throws IOException {
    for (Path parent : List.of(directory, directory.resolve(DirectoryView.CONTENT))) {
      for (Path file : DurableFiles.listDirectory(parent)) {
        String name = DurableFiles.parseTemporaryFileTarget(file);
        if (name != null && LEDGER_FILE_NAME.matcher(name).matches()) {
          disk.delete(file);
        }
      }
    }
  }
}
