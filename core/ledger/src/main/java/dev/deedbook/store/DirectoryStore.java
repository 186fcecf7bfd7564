package dev.deedbook.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A ledger in a directory. It keeps no file open between sessions, so it detects a replaced
 * directory.
 */
public final class DirectoryStore implements WritableStore {
  /** How long a reader waits for a lock before it reads the last checkpoint without one. */
  public static final Duration READ_LOCK_TIMEOUT = Duration.ofSeconds(10);

  private static final String LOCK = "lock";
  static final String QUARANTINE = "unsealed";
  static final String MOVE_MARKER = "moved";
  static final List<String> LEDGER_FILES =
      List.of(
          DirectoryView.ENTRIES,
          DirectoryView.CHECKPOINT,
          DirectoryView.CONTENT,
          DirectoryView.ANCHORS,
          QUARANTINE,
          MOVE_MARKER,
          LOCK);
  static final String GITIGNORE_TEXT = "/.*\n/" + String.join("*\n/", LEDGER_FILES) + "\n";

  private final Path directory;
  private final DurableFiles disk;

  private volatile boolean hasReadTimedOut;

  /** Used only under the lock. */
  private boolean isGuarded;

  public DirectoryStore(Path directory, DurableFiles disk) {
    this.directory = resolveRealPath(directory.toAbsolutePath());
    this.disk = disk;
  }

  /** Resolves symbolic links as far as the path exists, so that one directory has one name. */
  public static Path resolveRealPath(Path absolute) {
    try {
      return absolute.toRealPath();
    } catch (IOException e) {
      Path parent = absolute.getParent();
      return parent == null
          ? absolute
          : resolveRealPath(parent).resolve(absolute.getFileName()).normalize();
    }
  }

  /** Whether a directory holds a ledger, even an incomplete one. */
  public static boolean containsLedger(Path directory) {
    return Files.exists(directory.resolve(DirectoryView.ENTRIES))
        || Files.exists(directory.resolve(DirectoryView.CHECKPOINT));
  }

  /** Whether an absolute path is, or is inside, a file or directory of any ledger. */
  public static boolean isLedgerFile(Path path) {
    Path parent = path.getParent();
    return parent != null
        && ((LEDGER_FILES.stream().anyMatch(path::endsWith)
                && Files.isRegularFile(parent.resolve(DirectoryView.ENTRIES)))
            || isLedgerFile(parent));
  }

  /**
   * Opens an entries file that was shared without content, with the checkpoint in the same
   * directory, if any.
   */
  public static StorageView openEntriesFile(Path file) {
    return new DirectoryView(requireNonNull(file.toAbsolutePath().getParent()), file) {
      @Override
      public boolean isContentOmitted() {
        return true;
      }

      @Override
      public boolean isCheckpointOptional() {
        return true;
      }
    };
  }

  @Override
  public String getLocation() {
    return directory.toString();
  }

  @Override
  public byte @Nullable [] peekCheckpoint() throws IOException {
    return new DirectorySession(directory, disk, null).readCheckpointUnlessMoved();
  }

  @Override
  public Store resolveStore(String location) {
    return new DirectoryStore(Path.of(location), disk);
  }

  @Override
  public ReadSession lockForReading() throws IOException {
    Path lock = directory.resolve(LOCK);
    return new DirectorySession(directory, disk, Files.isReadable(lock) ? lockShared(lock) : null);
  }

  /**
   * Returns null on timeout. Sealed bytes do not change, so a reader need not wait for a suspended
   * writer.
   */
  private @Nullable PathLock lockShared(Path lock) throws IOException {
    Duration timeout =
        hasReadTimedOut
            ? Duration.ZERO
            : requireNonNullElse(WaitLimit.getTimeout(), READ_LOCK_TIMEOUT);
    try {
      PathLock acquired = WaitLimit.call(timeout, () -> PathLock.acquireShared(lock));
      hasReadTimedOut = false;
      return acquired;
    } catch (WaitLimit.TimeoutException e) {
      hasReadTimedOut = true;
      return null;
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  @Override
  public WriteSession lockForWriting() throws IOException {
    if (!Files.exists(directory.resolve(LOCK))) {
      requireNoUnrelatedFiles();
    }
    DirectoryWriteLock lock = DirectoryWriteLock.acquire(directory.resolve(LOCK), disk);
    try {
      new DirectoryChangeGuard(directory, disk).recoverInterruptedChange();
      installGitCleanGuard();
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
    // A new ledger is guarded last, because the guard's line in Git's exclude file is never
    // removed.
    return new DirectorySession(
        directory,
        disk,
        () -> {
          try (lock) {
            installGitCleanGuard();
          }
        });
  }

  private void installGitCleanGuard() {
    if (!isGuarded && containsLedger(directory)) {
      GitCleanGuard.install(directory, disk);
      isGuarded = true;
    }
  }

  /**
   * A new ledger must not use a project's directory, or overwrite unrelated files with reserved
   * names.
   */
  private void requireNoUnrelatedFiles() throws IOException {
    // .gitignore is written first, and a power loss may persist it but not the lock file.
    Path gitignoreFile = directory.resolve(".gitignore");
    if (Files.isRegularFile(gitignoreFile)
        && Arrays.equals(
            DurableFiles.readSmallFile(gitignoreFile, Checkpoint.BYTES_MAX),
            GITIGNORE_TEXT.getBytes(UTF_8))) {
      return;
    }
    for (String name :
        List.of(".git", ".gitignore", DirectoryView.CONTENT, QUARANTINE, MOVE_MARKER)) {
      if (Files.exists(directory.resolve(name))
          && !Files.exists(directory.resolve(LOCK))
          && !containsLedger(directory)) {
        throw new FileSystemException(
            getLocation(),
            null,
            "the directory contains other files, such as "
                + name
                + ", and no ledger; specify a new or empty directory");
      }
    }
  }
}
