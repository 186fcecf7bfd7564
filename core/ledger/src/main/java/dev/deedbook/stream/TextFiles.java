package dev.deedbook.stream;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads the small UTF-8 files that users supply: rules, keys and lists. */
public final class TextFiles {
  private static final int BYTES_MAX = 16 << 20;
  private static final String LFS_POINTER = "version https://git-lfs.github.com/spec/";
  private static final int PREFIX_BYTES = 64;

  private TextFiles() {}

  /** The length of the UTF-8 byte order mark at the start, which Windows editors add: 3 or 0. */
  public static int getBomLength(byte[] bytes) {
    return bytes.length >= 3
            && bytes[0] == (byte) 0xef
            && bytes[1] == (byte) 0xbb
            && bytes[2] == (byte) 0xbf
        ? 3
        : 0;
  }

  /** The bytes of a small file. */
  public static byte[] readBytes(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new FileSystemException(file.toString(), null, "expected a file, found a directory");
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(BYTES_MAX + 1);
      if (bytes.length > BYTES_MAX) {
        throw new FileSystemException(file.toString(), null, "the file is larger than 16 MiB");
      }
      return bytes;
    }
  }

  /** The text of a small file, without a byte order mark. */
  public static String read(Path file) throws IOException {
    return decode(readBytes(file), file);
  }

  /**
   * Decodes the bytes of a file, without a byte order mark. It rejects UTF-16, Git LFS pointers and
   * merge conflicts, which would often be accepted as a passphrase or a list of patterns.
   */
  public static String decode(byte[] bytes, Path file) throws IOException {
    validatePrefix(bytes, file.toString());
    try {
      String text =
          UTF_8
              .newDecoder()
              .decode(ByteBuffer.wrap(bytes).position(getBomLength(bytes)))
              .toString();
      requireNoMergeConflict(text, file);
      return text;
    } catch (CharacterCodingException e) {
      throw new FileSystemException(
          file.toString(), null, "the file is not UTF-8 text; save it as UTF-8");
    }
  }

  /**
   * Reads the start of a file of any size or format, and throws if it is UTF-16 or a Git LFS
   * pointer.
   */
  public static void validatePrefix(InputStream in, String name) throws IOException {
    validatePrefix(in.readNBytes(PREFIX_BYTES), name);
  }

  private static void validatePrefix(byte[] bytes, String name) throws FileSystemException {
    String prefix = new String(bytes, 0, Math.min(bytes.length, PREFIX_BYTES), ISO_8859_1);
    if (prefix.startsWith(LFS_POINTER, getBomLength(bytes))) {
      throw new FileSystemException(
          name, null, "the file is a Git LFS pointer, not the content; run `git lfs pull`");
    }
    if (prefix.startsWith("\u00ff\u00fe")
        || prefix.startsWith("\u00fe\u00ff")
        || isUtf16WithoutBom(bytes)) {
      throw new FileSystemException(
          name, null, "the file is UTF-16, as Windows PowerShell writes; save it as UTF-8");
    }
  }

  /** Without a byte order mark, UTF-16 of plain letters is valid UTF-8 with every other byte 0. */
  private static boolean isUtf16WithoutBom(byte[] bytes) {
    return bytes.length >= 4
        && (bytes[0] == 0) != (bytes[1] == 0)
        && (bytes[0] == 0) == (bytes[2] == 0)
        && (bytes[1] == 0) == (bytes[3] == 0);
  }

  private static void requireNoMergeConflict(String text, Path file) throws FileSystemException {
    List<String> lines = text.contains("\n>>>>>>> ") ? text.lines().toList() : List.of();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).startsWith("<<<<<<< ")) {
        throw new FileSystemException(
            file.toString(), null, "line " + (i + 1) + " starts a merge conflict; resolve it");
      }
    }
  }
}
