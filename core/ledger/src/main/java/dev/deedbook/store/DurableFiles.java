package dev.deedbook.store;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Durable file operations. Each change is synced to disk before its method returns. */
public class DurableFiles {
  private static final int SECTOR_BYTES = 512;
  private static final Pattern TEMPORARY_FILE_NAME = Pattern.compile("\\.(.+)\\.[0-9a-f]{1,16}");
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rw-------");

  private final FileOperations operations;

  public DurableFiles() {
    this(new FileOperations());
  }

  public DurableFiles(FileOperations operations) {
    this.operations = operations;
  }

  /** Returns the primitive operations, for callers that order their own syncs. */
  public final FileOperations getOperations() {
    return operations;
  }

  /** Writes at an offset of a file that exists, and syncs the data. */
  public void write(Path file, long offset, byte[] bytes, int length) throws IOException {
    try (FileHandle out = operations.open(file, true)) {
      out.write(offset, bytes, 0, length);
    }
  }

  public void truncate(Path file, long length) throws IOException {
    try (FileHandle out = operations.open(file, false)) {
      out.resize(length);
      out.sync();
    }
  }

  /** Atomically creates or replaces {@code file}. */
  public void replace(Path file, InputStream bytes) throws IOException {
    replace(file, out -> bytes.transferTo(out));
  }

  /** Writes the bytes of a new file. */
  public interface ContentWriter {
    void writeTo(OutputStream out) throws IOException;
  }

  /**
   * Atomically creates or replaces {@code file}. A crash or a failure leaves either the old file or
   * the complete new one.
   */
  public void replace(Path file, ContentWriter contents) throws IOException {
    replace(
        file,
        contents,
        isPosix(file) && Files.exists(file) ? Files.getPosixFilePermissions(file) : null);
  }

  /** Like {@link #replace}, for a file that only its owner may ever read. */
  public final void replaceOwnerOnly(Path file, byte[] bytes) throws IOException {
    replace(file, out -> out.write(bytes), isPosix(file) ? OWNER_ONLY : null);
  }

  protected void replace(
      Path file, ContentWriter contents, @Nullable Set<PosixFilePermission> permissions)
      throws IOException {
    Path temporaryFile =
        file.resolveSibling(
            "."
                + file.getFileName()
                + "."
                + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    try {
      operations.createFile(temporaryFile);
      try (FileHandle out = operations.open(temporaryFile, false)) {
        if (permissions != null) {
          Files.setPosixFilePermissions(temporaryFile, permissions);
        }
        contents.writeTo(out.createOutputStream());
        out.sync();
      }
      operations.rename(temporaryFile, file);
    } catch (IOException | RuntimeException | Error e) {
      try {
        operations.remove(temporaryFile);
      } catch (IOException cleanupFailure) {
        e.addSuppressed(cleanupFailure);
      }
      throw e;
    }
    syncParent(file);
  }

  /**
   * Returns the name of the file that {@code file} was to replace, or null if it is not a temporary
   * file.
   */
  static @Nullable String parseTemporaryFileTarget(Path file) {
    Matcher name = TEMPORARY_FILE_NAME.matcher(String.valueOf(file.getFileName()));
    return name.matches() ? name.group(1) : null;
  }

  public final void replace(Path file, byte[] bytes) throws IOException {
    replace(file, new ByteArrayInputStream(bytes));
  }

  /** Deletes {@code path} recursively. */
  public void delete(Path path) throws IOException {
    for (Path child : Files.isSymbolicLink(path) ? List.<Path>of() : listDirectory(path)) {
      delete(child);
    }
    if (operations.remove(path)) {
      syncParent(path);
    }
  }

  /** Returns the sorted children of a directory, or an empty list if it is not one. */
  public static List<Path> listDirectory(Path directory) throws IOException {
    try (Stream<Path> paths =
        Files.isDirectory(directory) ? Files.list(directory) : Stream.empty()) {
      return paths.sorted().toList();
    }
  }

  /** Creates a directory that only its owner can enter, and any missing parents. */
  public void createPrivateDirectory(Path directory) throws IOException {
    if (Files.isDirectory(directory)) {
      return;
    }
    Path parent = directory.toAbsolutePath().getParent();
    if (parent != null) {
      createPrivateDirectory(parent);
    }
    operations.createPrivateDirectory(directory);
    syncParent(directory);
  }

  /** Whether this user can neither add a file to a directory, nor create the directory. */
  public static boolean isReadOnly(Path directory) {
    Path parent = directory.toAbsolutePath().getParent();
    if (parent != null && !Files.exists(directory)) {
      return isReadOnly(parent);
    }
    return !Files.isDirectory(directory) || !Files.isWritable(directory);
  }

  static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private void syncParent(Path path) throws IOException {
    operations.syncDirectory(requireNonNull(path.toAbsolutePath().getParent()));
  }

  /**
   * Syncs the ancestors of a directory. Its existence does not imply durability: the process that
   * created it may have crashed before syncing the parent.
   */
  public final void syncAncestors(Path directory) throws IOException {
    if (!directory.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      return;
    }
    Path realPath = directory.toRealPath();
    Object device = Files.getAttribute(realPath, "unix:dev");
    // Stop at a mount point or an inaccessible directory, where this user created nothing.
    for (Path ancestor = realPath.getParent();
        ancestor != null
            && Files.isWritable(ancestor)
            && Files.isReadable(ancestor)
            && device.equals(Files.getAttribute(ancestor, "unix:dev"));
        ancestor = ancestor.getParent()) {
      operations.syncDirectory(ancestor);
    }
  }

  /**
   * Returns the SHA-256 of the next {@code count} bytes of {@code in}, or of fewer if it ends
   * first.
   */
  public static Digest computeSha256(InputStream in, long count) throws IOException {
    MessageDigest hash = Digest.newSha256();
    var buffer = new byte[(int) Math.min(count, 1 << 16)];
    for (long remainingBytes = count; remainingBytes > 0; ) {
      int readCount = in.read(buffer, 0, (int) Math.min(remainingBytes, buffer.length));
      if (readCount < 0) {
        break;
      }
      hash.update(buffer, 0, readCount);
      remainingBytes -= readCount;
    }
    return Digest.fromBytes(hash.digest());
  }

  /**
   * Reads up to {@code bytesMax} bytes of {@code file}, or returns null if it does not exist. Runs
   * on every commit.
   */
  public static byte @Nullable [] readSmallFile(Path file, int bytesMax) throws IOException {
    try (var in = new RandomAccessFile(file.toFile(), "r")) {
      // Querying the length would make the file system give the next write a fine-grained
      // timestamp, which is slower.
      var bytes = new byte[SECTOR_BYTES];
      int length = Math.max(0, in.read(bytes));
      if (length == bytes.length) {
        bytes = Arrays.copyOf(bytes, bytesMax);
        length += Math.max(0, in.read(bytes, length, bytesMax - length));
      }
      return Arrays.copyOf(bytes, length);
    } catch (FileNotFoundException e) {
      if (Files.exists(file)) {
        throw e;
      }
      return null;
    }
  }

  /** Opens {@code file} for reading at {@code offset}. */
  public static InputStream openAtOffset(Path file, long offset) throws IOException {
    var in = new FileInputStream(file.toFile());
    try {
      in.skipNBytes(offset);
      return in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }
}
