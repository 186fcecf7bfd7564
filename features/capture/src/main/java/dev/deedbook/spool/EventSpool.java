package dev.deedbook.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.store.PathLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A durable, bounded queue of JSON events in a directory, one file each. Adding an event takes no
 * lock, so a suspended process cannot block it. Past a limit, events are only counted, in a gap
 * that is queued like an event. Any number of threads and processes may use one spool.
 */
public final class EventSpool {
  /** The capacity of a spool. */
  public record Limits(int eventCount, long byteCount) {
    public static final Limits DEFAULT = new Limits(10_000, 256 << 20);
  }

  /** Receives a spool's events in order. If a method throws, its event stays in the spool. */
  public interface Receiver {
    /**
     * Returns false if {@code event} can never be recorded, which makes it a gap.
     *
     * @param mayBeRecorded whether an earlier attempt may have recorded it
     */
    boolean receiveEvent(Json event, boolean mayBeRecorded) throws IOException;

    /** Receives a count of dropped events. After a crash it may come again with the same id. */
    void receiveGap(String id, long eventCount) throws IOException;
  }

  private static final String EVENT = ".event";
  private static final String ATTEMPTED = ".attempted";
  private static final String GAP = ".gap";

  /** A sequence number, a random number that distinguishes concurrent writers, and the size. */
  private static final Pattern FILE_NAME =
      Pattern.compile("[0-9]{19}-[0-9a-f]{16}-[0-9]{1,10}\\.(?:event|attempted|gap)");

  private static final int SEQUENCE_LENGTH = 19;

  private final Path directory;
  private final DurableFiles disk;
  private final Limits limits;

  public EventSpool(Path directory, DurableFiles disk, Limits limits) {
    this.directory = DirectoryStore.resolveRealPath(directory);
    this.disk = disk;
    this.limits = limits;
  }

  /** Returns the number of queued events and gaps. */
  public int countFiles() throws IOException {
    return listFiles().size();
  }

  private List<Path> listFiles() throws IOException {
    return DurableFiles.listDirectory(directory).stream()
        .filter(file -> FILE_NAME.matcher(getName(file)).matches())
        .toList();
  }

  /**
   * Durably adds {@code event}, and returns false if it was only counted.
   *
   * @param mayBeRecorded whether a failed attempt may have recorded it
   */
  public boolean addEvent(Json event, boolean mayBeRecorded) throws IOException {
    List<Path> files = listFiles();
    if (files.isEmpty()) {
      disk.createPrivateDirectory(directory);
      disk.syncAncestors(directory);
    }
    byte[] bytes = new JsonWriter().writeValue(event).toBytes();
    long byteCount = bytes.length + files.stream().mapToLong(EventSpool::getSize).sum();
    if (files.size() >= limits.eventCount || byteCount > limits.byteCount) {
      extendGap();
      return false;
    }
    disk.replaceOwnerOnly(
        createPath(files, bytes.length, mayBeRecorded ? ATTEMPTED : EVENT), bytes);
    return true;
  }

  @SuppressWarnings("try")
  private void extendGap() throws IOException {
    try (PathLock lock = lockGaps()) {
      List<Path> files = listFiles();
      boolean endsInGap = !files.isEmpty() && getName(files.getLast()).endsWith(GAP);
      writeGap(
          endsInGap ? files.getLast() : createPath(files, 0, GAP),
          endsInGap ? readGap(files.getLast()) + 1 : 1);
    }
  }

  private PathLock lockGaps() throws IOException {
    return PathLock.acquireExclusive(directory.resolve("gap.lock"));
  }

  private void writeGap(Path file, long eventCount) throws IOException {
    disk.replaceOwnerOnly(file, Long.toString(eventCount).getBytes(UTF_8));
  }

  /** Reads the event count of a gap. A corrupt count reads as 1. */
  private static long readGap(Path file) throws IOException {
    String text = new String(Files.readAllBytes(file), UTF_8);
    return text.matches("[1-9][0-9]{0,8}") ? Long.parseLong(text) : 1;
  }

  /**
   * Creates the next file name. The clock orders concurrent writers, and the last of {@code files}
   * preserves the order if the clock moves backwards.
   */
  private Path createPath(List<Path> files, int size, String suffix) {
    long sequence = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    if (!files.isEmpty()) {
      sequence =
          Math.max(
              sequence, Long.parseLong(getName(files.getLast()).substring(0, SEQUENCE_LENGTH)) + 1);
    }
    return directory.resolve(
        String.format(
            Locale.ROOT,
            "%019d-%016x-%d%s",
            sequence,
            ThreadLocalRandom.current().nextLong(),
            size,
            suffix));
  }

  /**
   * Passes events to {@code receiver} and removes them, until none is left or {@code timeout} has
   * passed. Returns whether none is left.
   */
  @SuppressWarnings("try")
  public boolean deliverEvents(Receiver receiver, Duration timeout) throws IOException {
    long start = System.nanoTime();
    try (PathLock lock = PathLock.acquireExclusive(directory.resolve("delivery.lock"))) {
      for (List<Path> files = listFiles(); !files.isEmpty(); files = listFiles()) {
        for (Path file : files) {
          if (Duration.ofNanos(System.nanoTime() - start).compareTo(timeout) > 0) {
            return false;
          }
          deliverFile(file, receiver);
        }
      }
      return true;
    }
  }

  @SuppressWarnings("try")
  private void deliverFile(Path file, Receiver receiver) throws IOException {
    if (getName(file).endsWith(GAP)) {
      try (PathLock lock = lockGaps()) {
        receiver.receiveGap(
            Digest.sha256(getName(file) + readGap(file)).toShortHex(), readGap(file));
        disk.delete(file);
      }
      return;
    }
    // The name must show, after a crash, that the event may have been recorded.
    Path attempted = replaceSuffix(file, ATTEMPTED);
    rename(file, attempted);
    Json event = parseEvent(attempted);
    if (event != null && receiver.receiveEvent(event, file.equals(attempted))) {
      disk.delete(attempted);
    } else {
      // The file's text is not a count, so it reads as a gap of one event.
      Path gap = replaceSuffix(file, GAP);
      rename(attempted, gap);
      deliverFile(gap, receiver);
    }
  }

  private static @Nullable Json parseEvent(Path file) throws IOException {
    try {
      return new JsonReader(Files.readAllBytes(file)).withTolerantDialect().readDocument();
    } catch (JsonException e) {
      return null;
    }
  }

  /** Moves the events of {@code other} into this spool, preserving their order. */
  public void moveEventsFrom(EventSpool other) throws IOException {
    for (Path file : other.listFiles()) {
      disk.createPrivateDirectory(directory);
      rename(file, directory.resolve(getName(file)));
    }
  }

  private void rename(Path from, Path to) throws IOException {
    if (!from.equals(to)) {
      disk.getOperations().rename(from, to);
      disk.getOperations().syncDirectory(directory);
    }
  }

  private static Path replaceSuffix(Path file, String suffix) {
    String name = getName(file);
    return file.resolveSibling(name.substring(0, name.indexOf('.')) + suffix);
  }

  private static long getSize(Path file) {
    String name = getName(file);
    return Long.parseLong(name.substring(name.lastIndexOf('-') + 1, name.indexOf('.')));
  }

  private static String getName(Path file) {
    return String.valueOf(file.getFileName());
  }
}
