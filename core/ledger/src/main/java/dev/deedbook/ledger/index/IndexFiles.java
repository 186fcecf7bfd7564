package dev.deedbook.ledger.index;

import static java.util.Objects.requireNonNull;

import dev.deedbook.ledger.error.DamagedIndexException;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.store.FileHandle;
import dev.deedbook.store.FileOperations;
import dev.deedbook.store.PathLock;
import dev.deedbook.table.PagedLongArray;
import dev.deedbook.table.TableSet;
import dev.deedbook.tlog.Checkpoint;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The pages of an index, one file for each table, and the stamp that says which state they hold.
 *
 * <p>The stamp is truncated and synced before any page is written, and rewritten once all are
 * synced. After a crash the pages are therefore either consistent, or unstamped and then rebuilt.
 * Writers validate records against them, so corruption must be detected too: each page has a
 * checksum, and the stamp has the total size of the files, some of which a cache cleaner may
 * delete.
 */
final class IndexFiles implements TableSet.PageSource {
  /** Change this with the layout of any table. */
  private static final int LAYOUT_VERSION = 8;

  private static final long CRC_OF_ZEROS = 0xc71c0011L;

  private static final int DATA_BYTES = PagedLongArray.PAGE_WORDS * Long.BYTES;
  private static final int PAGE_BYTES = DATA_BYTES + Long.BYTES;
  private static final int STAMP_HEADER_BYTES = Integer.BYTES + 3 * Long.BYTES;

  /**
   * Identifies the state that the pages contain.
   *
   * @param checkpoint the checkpoint that they were verified against
   * @param revision the store's revision at that time
   */
  record Stamp(long nonce, long revision, long tableBytes, Checkpoint checkpoint) {}

  private final Path directory;
  private final DurableFiles disk;
  private final FileOperations calls;
  private final boolean readOnly;
  private final Map<String, FileHandle> openFiles = new HashMap<>();
  private final ByteBuffer page = ByteBuffer.allocate(PAGE_BYTES).order(ByteOrder.nativeOrder());

  /** While true, the files are ignored, and every page reads as zeros. */
  private boolean stale = true;

  /** Whether a table's file was made since the directory was last synced. */
  private boolean hasNewFile;

  IndexFiles(Path directory, DurableFiles disk) {
    this(directory, disk, DurableFiles.isReadOnly(directory));
  }

  IndexFiles(Path directory, DurableFiles disk, boolean readOnly) {
    this.directory = directory;
    this.disk = disk;
    calls = disk.getOperations();
    this.readOnly = readOnly;
  }

  /**
   * Whether the index uses no files, because without the lock another process could change the
   * pages.
   */
  boolean isReadOnly() {
    return readOnly;
  }

  /** No file stays open past the lock, since on Windows no other process could then remove it. */
  Closeable lock() throws IOException {
    if (readOnly) {
      return PathLock.acquireInProcess(directory);
    }
    disk.createPrivateDirectory(directory);
    PathLock lock = PathLock.acquireExclusive(directory.resolve("lock"));
    return () -> {
      try (lock) {
        closeTables();
      }
    };
  }

  @Nullable Stamp readStamp() throws IOException {
    byte[] bytes =
        readOnly
            ? null
            : DurableFiles.readSmallFile(directory.resolve("stamp"), Checkpoint.BYTES_MAX);
    if (bytes == null
        || bytes.length < STAMP_HEADER_BYTES
        || ByteBuffer.wrap(bytes).getInt() != LAYOUT_VERSION) {
      return null;
    }
    ByteBuffer header = ByteBuffer.wrap(bytes).position(Integer.BYTES);
    Checkpoint checkpoint =
        Checkpoint.parse(Arrays.copyOfRange(bytes, STAMP_HEADER_BYTES, bytes.length));
    return checkpoint == null
        ? null
        : new Stamp(header.getLong(), header.getLong(), header.getLong(), checkpoint);
  }

  /** Whether the files are still as large as when they were stamped. */
  boolean matchesStampedSize(Stamp stamp) throws IOException {
    return stamp.tableBytes == sumTableBytes();
  }

  private long sumTableBytes() throws IOException {
    long bytes = 0;
    for (Path file : listTableFiles()) {
      bytes += Files.size(file);
    }
    return bytes;
  }

  /** A page that was never written is all zeros, its checksum too. */
  private long computeChecksum() {
    var crc = new CRC32();
    crc.update(page.array(), 0, DATA_BYTES);
    return crc.getValue() ^ CRC_OF_ZEROS;
  }

  /** Durably removes the stamp and every page. */
  void delete() throws IOException {
    if (!readOnly) {
      deleteStamp();
      deleteTables();
    }
  }

  /**
   * Deletes the tables durably: a file that reappeared after a power loss would pass its checksums
   * under a newer stamp.
   */
  private void deleteTables() throws IOException {
    closeTables();
    for (Path file : listTableFiles()) {
      calls.remove(file);
    }
    calls.syncDirectory(directory);
  }

  /** Deletes the indexes of the ledger {@code origin} at its other locations. */
  void deleteOtherIndexes(String origin) throws IOException {
    for (Path other : DurableFiles.listDirectory(requireNonNull(directory.getParent()))) {
      var files = new IndexFiles(other, disk);
      Stamp stamp = other.equals(directory) ? null : files.readStamp();
      if (stamp != null && stamp.checkpoint.origin().equals(origin)) {
        files.delete();
      }
    }
  }

  private void deleteStamp() throws IOException {
    disk.delete(directory.resolve("stamp"));
  }

  boolean isStale() {
    return stale;
  }

  /** Closes the tables. Later reads use the pages on disk only if {@code usePages} is true. */
  void reset(boolean usePages) throws IOException {
    closeTables();
    stale = !usePages;
  }

  @Override
  public void read(String table, int pageIndex, long[] words) {
    try {
      if (!stale && (openFiles.containsKey(table) || Files.exists(directory.resolve(table)))) {
        int length = openTableFile(table).read((long) pageIndex * PAGE_BYTES, page.array());
        if (length > 0) {
          if (length < PAGE_BYTES || page.getLong(DATA_BYTES) != computeChecksum()) {
            deleteStamp();
            throw new DamagedIndexException(directory);
          }
          page.asLongBuffer().get(words);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Saves the dirty pages. If {@code checkpoint} is null they are only spilled, and stay unstamped.
   */
  @Nullable Stamp save(TableSet tables, @Nullable Checkpoint checkpoint, long revision)
      throws IOException {
    try (FileHandle stampFile = calls.open(directory.resolve("stamp"), false)) {
      stampFile.resize(0);
      stampFile.sync();
      if (stale) {
        deleteTables();
        stale = false;
      }
      var written = new HashSet<FileHandle>();
      tables.saveDirtyPages((table, pageIndex, words) -> {
        FileHandle file = openTableFile(table);
        page.asLongBuffer().put(words);
        page.putLong(DATA_BYTES, computeChecksum());
        file.write((long) pageIndex * PAGE_BYTES, page.array(), 0, PAGE_BYTES);
        written.add(file);
      });
      for (FileHandle file : written) {
        file.sync();
      }
      if (hasNewFile) {
        calls.syncDirectory(directory);
        hasNewFile = false;
      }
      if (checkpoint == null) {
        return null;
      }
      var stamp =
          new Stamp(ThreadLocalRandom.current().nextLong(), revision, sumTableBytes(), checkpoint);
      byte[] text = checkpoint.toBytes();
      stampFile.write(
          0,
          ByteBuffer.allocate(STAMP_HEADER_BYTES + text.length)
              .putInt(LAYOUT_VERSION)
              .putLong(stamp.nonce)
              .putLong(revision)
              .putLong(stamp.tableBytes)
              .put(text)
              .array(),
          0,
          STAMP_HEADER_BYTES + text.length);
      return stamp;
    }
  }

  private List<Path> listTableFiles() throws IOException {
    var tables = new ArrayList<Path>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
      for (Path file : files) {
        if (!file.endsWith("lock") && !file.endsWith("stamp")) {
          tables.add(file);
        }
      }
    }
    return tables;
  }

  private FileHandle openTableFile(String table) throws IOException {
    FileHandle file = openFiles.get(table);
    if (file == null) {
      hasNewFile |= !Files.exists(directory.resolve(table));
      file = calls.open(directory.resolve(table), false);
      openFiles.put(table, file);
    }
    return file;
  }

  private void closeTables() throws IOException {
    for (FileHandle file : openFiles.values()) {
      file.close();
    }
    openFiles.clear();
  }
}
