package dev.deedbook.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * A user-specified output file. It replaces an existing file only if that is empty, is in the same
 * format, or {@code force} is set. It never replaces one of a ledger's own files.
 */
public record OutputFile(Path path, Format format, boolean force) {
  private static final int SIGNATURE_BYTES_MAX = 4096;

  /**
   * A kind of output.
   *
   * @param description with its article, as in "a report"
   * @param signature matches the start of such a file, decoded as ISO 8859-1. It must not match
   *     other programs' files of the same syntax.
   */
  public record Format(String description, String signature) {
    boolean isFormatOf(Path file) throws IOException {
      try (InputStream in = DurableFiles.openAtOffset(file, 0)) {
        String start = new String(in.readNBytes(SIGNATURE_BYTES_MAX), ISO_8859_1);
        return Pattern.compile(signature, Pattern.DOTALL).matcher(start).lookingAt();
      }
    }
  }

  /**
   * Throws if {@link #write} would reject the path, so that a caller can fail before it does any
   * work.
   */
  public void requireWritable() throws IOException {
    Path target = resolveTarget(path);
    if (!force
        && Files.isRegularFile(target)
        && Files.size(target) > 0
        && !format.isFormatOf(target)) {
      throw createWriteException(
          path, "the file exists and is not " + format.description + "; --force replaces it");
    }
  }

  /** Writes the whole file or none of it. A device or a pipe is written to directly. */
  public void write(DurableFiles.ContentWriter contents) throws IOException {
    requireWritable();
    Path target = resolveTarget(path);
    if (Files.exists(target) && !Files.isRegularFile(target)) {
      try (OutputStream out = Files.newOutputStream(target)) {
        contents.writeTo(out);
      }
    } else {
      new DurableFiles().replace(target, contents);
    }
  }

  /** Writes a new file that only its owner can read. It replaces nothing, whatever its format. */
  public static void createPrivate(Path path, byte[] bytes) throws IOException {
    Path target = resolveTarget(path);
    try {
      Files.createFile(target);
    } catch (FileAlreadyExistsException e) {
      throw createWriteException(path, "the file exists");
    }
    new DurableFiles().replaceOwnerOnly(target, bytes);
  }

  /** Follows symbolic links, and throws if no output may be written there at all. */
  private static Path resolveTarget(Path path) throws FileSystemException {
    Path target = DirectoryStore.resolveRealPath(path.toAbsolutePath());
    if (DirectoryStore.isLedgerFile(target)) {
      throw createWriteException(path, "the path is one of a ledger's own files");
    }
    if (Files.isDirectory(target)) {
      throw createWriteException(path, "the path is a directory");
    }
    if (!Files.isDirectory(requireNonNull(target.getParent()))) {
      throw createWriteException(path, "the parent directory does not exist");
    }
    return target;
  }

  private static FileSystemException createWriteException(Path path, String reason) {
    return new FileSystemException(null, null, "cannot write " + path + ": " + reason);
  }
}
