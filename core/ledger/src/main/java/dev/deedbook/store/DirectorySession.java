package dev.deedbook.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.deedbook.entry.Content;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.tlog.Checkpoint;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** A ledger's directory while it is locked. */
final class DirectorySession extends DirectoryView implements WriteSession {
  private static final long SEGMENT_BYTES = 256 << 20;

  private final DurableFiles disk;
  private final DirectoryChangeGuard changeGuard;
  private final @Nullable Closeable lock;
  private byte @Nullable [] cachedCheckpoint;

  DirectorySession(Path ledgerDirectory, DurableFiles disk, @Nullable Closeable lock) {
    super(ledgerDirectory, ledgerDirectory.resolve(ENTRIES));
    this.disk = disk;
    this.lock = lock;
    changeGuard = new DirectoryChangeGuard(ledgerDirectory, disk);
  }

  byte @Nullable [] readCheckpointUnlessMoved() throws IOException {
    return hasMoveMarker() ? null : readCheckpoint();
  }

  private boolean hasMoveMarker() {
    return Files.isRegularFile(directory.resolve(DirectoryStore.MOVE_MARKER));
  }

  /**
   * The entries file is created last, so a size-1 checkpoint without it is an interrupted creation.
   */
  @Override
  public boolean exists() throws IOException {
    if (Files.exists(entriesFile)) {
      return true;
    }
    byte[] bytes = readCheckpoint();
    Checkpoint checkpoint = bytes == null ? null : Checkpoint.parse(bytes);
    return bytes != null && (checkpoint == null || checkpoint.size() > 1);
  }

  @Override
  public byte @Nullable [] readCheckpoint() throws IOException {
    cachedCheckpoint = super.readCheckpoint();
    return cachedCheckpoint;
  }

  @Override
  public long getRevision() throws IOException {
    long revision = 0;
    for (LedgerPart part : LedgerPart.values()) {
      for (Path file : listPartFiles(part)) {
        revision = 31 * revision + Files.getLastModifiedTime(file).to(TimeUnit.NANOSECONDS);
      }
    }
    return revision;
  }

  @Override
  public StorageView createSnapshot() throws IOException {
    byte[] checkpoint = readCheckpoint();
    long entriesLength = getLength(LedgerPart.ENTRIES);
    long contentLength = getLength(LedgerPart.CONTENT);
    SortedMap<String, byte[]> anchors = readAnchors();
    return new DirectoryView(directory, entriesFile) {
      @Override
      public SortedMap<String, byte[]> readAnchors() {
        return anchors;
      }

      @Override
      public byte @Nullable [] readCheckpoint() {
        return checkpoint;
      }

      @Override
      public long getLength(LedgerPart part) {
        return part == LedgerPart.ENTRIES ? entriesLength : contentLength;
      }
    };
  }

  @Override
  public void create(byte[] header, byte[] checkpoint) throws IOException {
    changeGuard.applyChange(() -> {
      disk.syncAncestors(directory);
      disk.replace(directory.resolve(".gitignore"), DirectoryStore.GITIGNORE_TEXT.getBytes(UTF_8));
      disk.replace(directory.resolve(CHECKPOINT), checkpoint);
      disk.replace(entriesFile, header);
    });
    cachedCheckpoint = null;
  }

  /** In the reverse order of {@link #create}. */
  @Override
  public void undoCreate() throws IOException {
    changeGuard.applyChange(() -> {
      disk.delete(entriesFile);
      disk.delete(directory.resolve(CHECKPOINT));
      disk.delete(directory.resolve(".gitignore"));
    });
    cachedCheckpoint = null;
  }

  @Override
  public void append(JsonWriter content, JsonWriter newEntries) throws IOException {
    if (content.length() > 0) {
      append(getOrCreateOpenSegment(), content);
    }
    append(entriesFile, newEntries);
  }

  @Override
  public void writeCheckpoint(byte[] checkpoint) throws IOException {
    Path file = directory.resolve(CHECKPOINT);
    byte[] previousCheckpoint = cachedCheckpoint != null ? cachedCheckpoint : readCheckpoint();
    cachedCheckpoint = null;
    // A file's length and data are not persisted atomically, so only a checkpoint of equal length
    // is overwritten in place.
    if (previousCheckpoint == null || previousCheckpoint.length != checkpoint.length) {
      changeGuard.applyChange(() -> disk.replace(file, checkpoint));
      return;
    }
    try {
      // It fits one sector, so a crash leaves the old one or the new one.
      disk.write(file, 0, checkpoint, checkpoint.length);
    } catch (IOException e) {
      // The write may be partial, and the lock kept readers from seeing it, so restore the old
      // checkpoint.
      try {
        changeGuard.applyChange(() -> disk.replace(file, previousCheckpoint));
      } catch (IOException restoreFailure) {
        e.addSuppressed(restoreFailure);
      }
      throw e;
    }
  }

  private void append(Path file, JsonWriter bytes) throws IOException {
    disk.write(file, Files.size(file), bytes.getBuffer(), bytes.length());
  }

  private Path getOrCreateOpenSegment() throws IOException {
    List<Path> segments = listPartFiles(LedgerPart.CONTENT);
    if (!segments.isEmpty() && Files.size(segments.getLast()) < SEGMENT_BYTES) {
      return segments.getLast();
    }
    changeGuard.applyChange(() -> {
      disk.createPrivateDirectory(directory.resolve(CONTENT));
      disk.replace(getSegmentPath(segments.size()), new byte[0]);
    });
    return getSegmentPath(segments.size());
  }

  @Override
  public void quarantineTail(LedgerPart part, long offset, long ledgerSize) throws IOException {
    Path quarantineDirectory = getQuarantineDirectory(ledgerSize);
    changeGuard.applyChange(() -> {
      disk.createPrivateDirectory(quarantineDirectory);
      try (InputStream hashInput = open(part, offset);
          InputStream tail = open(part, offset)) {
        disk.replace(
            quarantineDirectory.resolve(
                part.getJsonName()
                    + "-"
                    + DurableFiles.computeSha256(hashInput, Long.MAX_VALUE).toShortHex()),
            tail);
      }
    });
    long retainedBytes = offset;
    for (Path file : listPartFiles(part)) {
      long size = Files.size(file);
      if (size > retainedBytes) {
        disk.truncate(file, retainedBytes);
      }
      retainedBytes = Math.max(0, retainedBytes - size);
    }
  }

  @Override
  public void addAnchor(String name, byte[] anchor) throws IOException {
    changeGuard.applyChange(() -> {
      disk.createPrivateDirectory(directory.resolve(ANCHORS));
      if (!Files.exists(directory.resolve(ANCHORS).resolve(name))) {
        disk.replace(directory.resolve(ANCHORS).resolve(name), anchor);
      }
    });
  }

  @Override
  public void removeContent(LongPredicate isErased) throws IOException {
    for (Path segment : listPartFiles(LedgerPart.CONTENT)) {
      if (containsAnyItem(isErased, segment)) {
        changeGuard.applyChange(
            () -> disk.replace(segment, out -> copyExcludingItems(isErased, segment, out)));
      }
    }
  }

  private static boolean containsAnyItem(LongPredicate entries, Path segment) throws IOException {
    try (InputStream in = DurableFiles.openAtOffset(segment, 0)) {
      return Content.containsAnyItem(entries, in);
    }
  }

  /** The segment is closed again before it is replaced, as Windows requires. */
  private static void copyExcludingItems(LongPredicate isErased, Path segment, OutputStream out)
      throws IOException {
    try (InputStream in = DurableFiles.openAtOffset(segment, 0)) {
      Content.copyExcludingItems(isErased, in, out);
    }
  }

  @Override
  public void deleteQuarantinedTails() throws IOException {
    changeGuard.applyChange(() -> {
      disk.delete(directory.resolve(DirectoryStore.QUARANTINE));
      changeGuard.deleteTemporaryFiles();
    });
  }

  @Override
  public List<WriteSession.QuarantinedTail> listQuarantinedTails(long ledgerSize)
      throws IOException {
    var tails = new ArrayList<WriteSession.QuarantinedTail>();
    if (Files.isDirectory(getQuarantineDirectory(ledgerSize))) {
      for (LedgerPart part : LedgerPart.values()) {
        try (DirectoryStream<Path> files =
            Files.newDirectoryStream(
                getQuarantineDirectory(ledgerSize), part.getJsonName() + "-*")) {
          for (Path file : files) {
            try (InputStream in = DurableFiles.openAtOffset(file, 0)) {
              tails.add(
                  new WriteSession.QuarantinedTail(
                      part,
                      DirectoryStore.QUARANTINE + "/" + ledgerSize + "/" + file.getFileName(),
                      Files.size(file),
                      DurableFiles.computeSha256(in, Long.MAX_VALUE)));
            }
          }
        }
      }
    }
    return tails;
  }

  @Override
  public byte @Nullable [] readMoveMarker() throws IOException {
    return hasMoveMarker()
        ? DurableFiles.readSmallFile(
            directory.resolve(DirectoryStore.MOVE_MARKER), Checkpoint.BYTES_MAX)
        : null;
  }

  @Override
  public void writeMoveMarker(byte @Nullable [] marker) throws IOException {
    changeGuard.applyChange(() -> {
      if (marker == null) {
        disk.delete(directory.resolve(DirectoryStore.MOVE_MARKER));
      } else {
        disk.replace(
            directory.resolve(".gitignore"), DirectoryStore.GITIGNORE_TEXT.getBytes(UTF_8));
        disk.replace(directory.resolve(DirectoryStore.MOVE_MARKER), marker);
      }
    });
  }

  @Override
  public void copyFrom(StorageView ledger) throws IOException {
    changeGuard.applyChange(() -> copyLedgerFiles(ledger));
  }

  private void copyLedgerFiles(StorageView ledger) throws IOException {
    disk.syncAncestors(directory);
    disk.delete(directory.resolve(CONTENT));
    try (var in = new PushbackInputStream(ledger.open(LedgerPart.CONTENT, 0))) {
      int segmentIndex = 0;
      for (int first = in.read(); first >= 0; first = in.read()) {
        in.unread(first);
        disk.createPrivateDirectory(directory.resolve(CONTENT));
        disk.replace(getSegmentPath(segmentIndex++), out -> copySegment(in, out));
      }
    }
    try (InputStream in = ledger.open(LedgerPart.ENTRIES, 0)) {
      disk.replace(entriesFile, in);
    }
    disk.replace(directory.resolve(CHECKPOINT), requireNonNull(ledger.readCheckpoint()));
    cachedCheckpoint = null;
  }

  /** A segment ends with a whole line, since an erasure rewrites each segment separately. */
  private static void copySegment(InputStream in, OutputStream file) throws IOException {
    var out = new BufferedOutputStream(file);
    var block = new byte[1 << 16];
    for (long copied = 0; copied < SEGMENT_BYTES; copied += block.length) {
      int count = in.readNBytes(block, 0, block.length);
      out.write(block, 0, count);
      if (count < block.length) {
        break;
      }
    }
    for (int next = in.read(); next >= 0; next = next == '\n' ? -1 : in.read()) {
      out.write(next);
    }
    out.flush();
  }

  private Path getQuarantineDirectory(long ledgerSize) {
    return directory.resolve(DirectoryStore.QUARANTINE).resolve(Long.toString(ledgerSize));
  }

  @Override
  public void close() throws IOException {
    if (lock != null) {
      lock.close();
    }
  }
}
