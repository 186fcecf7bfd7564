package dev.deedbook.store;

import dev.deedbook.json.JsonException;
import dev.deedbook.tlog.Anchor;
import dev.deedbook.tlog.Checkpoint;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The portable form of a ledger: a zip of its entries, its checkpoint and optionally its content.
 */
public final class DeedFile implements StorageView {
  /** A zip whose first member is named "checkpoint". The name follows a header of 30 bytes. */
  public static final OutputFile.Format FORMAT =
      new OutputFile.Format("a .deed file", "PK\\x03\\x04.{22}\\x0a\\x00..checkpoint");

  private static final String CONTENT = "content.jsonl";
  private static final Set<String> MEMBERS =
      Set.of(DirectoryView.ENTRIES, DirectoryView.CHECKPOINT, CONTENT);
  private static final LocalDateTime FIXED_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);
  private static final int BUFFER_BYTES = 64 << 10;

  private final ZipFile zip;
  private final Map<LedgerPart, Path> extractedFiles = new HashMap<>();

  private DeedFile(ZipFile zip) {
    this.zip = zip;
  }

  /**
   * Opens a file for reading.
   *
   * @throws ZipException if {@code file} is not a zip, or has a member that verification would not
   *     cover
   */
  public static DeedFile open(Path file) throws IOException {
    var zip = new ZipFile(file.toFile());
    var memberNames = new HashSet<String>();
    for (ZipEntry member : Collections.list(zip.entries())) {
      if (!(MEMBERS.contains(member.getName()) || parseAnchorName(member) != null)
          || !memberNames.add(member.getName())) {
        zip.close();
        throw new ZipException(
            "the archive has an unknown or duplicate member, "
                + JsonException.quoteExcerpt(member.getName()));
      }
    }
    return new DeedFile(zip);
  }

  private static @Nullable String parseAnchorName(ZipEntry member) {
    String[] parts = member.getName().split("/", 2);
    return parts.length == 2
            && parts[0].equals(DirectoryView.ANCHORS)
            && Anchor.FILE_NAME.matcher(parts[1]).matches()
        ? parts[1]
        : null;
  }

  @Override
  public SortedMap<String, byte[]> readAnchors() throws IOException {
    var anchors = new TreeMap<String, byte[]>();
    for (ZipEntry member : Collections.list(zip.entries())) {
      String name = parseAnchorName(member);
      if (name != null) {
        try (InputStream in = openMember(member.getName())) {
          anchors.put(name, in.readNBytes(Anchor.BYTES_MAX));
        }
      }
    }
    return anchors;
  }

  /**
   * Writes the first {@code entriesLength} bytes of the entries, and {@code content} unless it is
   * null.
   */
  public static void write(
      StorageView ledger,
      Checkpoint checkpoint,
      List<Anchor> anchors,
      long entriesLength,
      DurableFiles.@Nullable ContentWriter content,
      OutputStream out)
      throws IOException {
    var buffered = new BufferedOutputStream(out, BUFFER_BYTES);
    var zip = new ZipOutputStream(buffered);
    zip.setLevel(Deflater.BEST_SPEED);
    startMember(zip, DirectoryView.CHECKPOINT).write(checkpoint.toBytes());
    for (Anchor anchor : anchors) {
      startMember(zip, DirectoryView.ANCHORS + "/" + anchor.getFileName()).write(anchor.toBytes());
    }
    copyEntries(ledger, entriesLength, startMember(zip, DirectoryView.ENTRIES));
    if (content != null) {
      content.writeTo(startMember(zip, CONTENT));
    }
    zip.finish();
    buffered.flush();
  }

  private static OutputStream startMember(ZipOutputStream zip, String name) throws IOException {
    var member = new ZipEntry(name);
    member.setTimeLocal(FIXED_TIME);
    zip.putNextEntry(member);
    return zip;
  }

  private static void copyEntries(StorageView ledger, long length, OutputStream out)
      throws IOException {
    try (InputStream in = ledger.open(LedgerPart.ENTRIES, 0)) {
      for (long remainingBytes = length; remainingBytes > 0; ) {
        byte[] bytes = in.readNBytes((int) Math.min(remainingBytes, BUFFER_BYTES));
        if (bytes.length == 0) {
          throw new EOFException("the ledger became shorter while it was exported");
        }
        out.write(bytes);
        remainingBytes -= bytes.length;
      }
    }
  }

  private static String getMemberName(LedgerPart part) {
    return part == LedgerPart.ENTRIES ? DirectoryView.ENTRIES : CONTENT;
  }

  private InputStream openMember(String name) throws IOException {
    ZipEntry member = zip.getEntry(name);
    if (member == null) {
      return InputStream.nullInputStream();
    }
    // The declared size shows whether data follows the checkpoint, so it must not be too small.
    return new java.io.FilterInputStream(zip.getInputStream(member)) {
      private long left = member.getSize();

      @Override
      public long skip(long count) throws IOException {
        long skipped = super.skip(count);
        left -= skipped;
        return skipped;
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = super.read(bytes, offset, length);
        left -= Math.max(0, count);
        if (left < 0 || (left == 0 && count > 0 && super.read() >= 0)) {
          throw new ZipException(
              name + " is longer than its declared size of " + member.getSize() + " bytes");
        }
        return count;
      }
    };
  }

  @Override
  public byte @Nullable [] readCheckpoint() throws IOException {
    try (InputStream in = openMember(DirectoryView.CHECKPOINT)) {
      byte[] bytes = in.readNBytes(Checkpoint.BYTES_MAX);
      return bytes.length == 0 ? null : bytes;
    }
  }

  @Override
  public long getLength(LedgerPart part) {
    ZipEntry member = zip.getEntry(getMemberName(part));
    return member == null ? 0 : member.getSize();
  }

  @Override
  public InputStream open(LedgerPart part, long offset) throws IOException {
    if (offset == 0) {
      return openMember(getMemberName(part));
    }
    Path extractedFile = extractedFiles.get(part);
    if (extractedFile == null) {
      extractedFile = Files.createTempFile("deedbook", ".jsonl");
      extractedFiles.put(part, extractedFile);
      try (InputStream in = openMember(getMemberName(part));
          OutputStream out = Files.newOutputStream(extractedFile)) {
        in.transferTo(out);
      }
    }
    return DurableFiles.openAtOffset(extractedFile, offset);
  }

  /** Streams the member without extracting it to disk. */
  @Override
  public InputStream openSequentially(LedgerPart part, long offset) throws IOException {
    // Closing the zip closes this stream too.
    InputStream in = openMember(getMemberName(part));
    in.skipNBytes(offset);
    return in;
  }

  @Override
  public boolean isContentOmitted() {
    return zip.getEntry(CONTENT) == null;
  }

  @Override
  public void close() throws IOException {
    zip.close();
    for (Path extractedFile : extractedFiles.values()) {
      Files.deleteIfExists(extractedFile);
    }
  }
}
