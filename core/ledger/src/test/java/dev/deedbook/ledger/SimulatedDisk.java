package dev.deedbook.ledger;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Models the state of a directory tree after a power loss. A file's bytes are durable once the file
 * is synced, and a name once its directory is. Any subset of the unsynced sectors, lengths and
 * names may survive, in any order. Only sector writes and renames are assumed to be atomic.
 */
final class SimulatedDisk {
  private static final int SECTOR_BYTES = 512;

  private sealed interface Node {}

  private static final class FileNode implements Node {
    byte[] durable = new byte[0];
    final List<Change> unsynced = new ArrayList<>();
    FileTime modified = FileTime.fromMillis(0);
  }

  /** Bytes at an offset; or, with no bytes, a new length. */
  private static final class Change {
    final int offset;
    final byte[] bytes;

    Change(long offset, byte[] bytes) {
      this.offset = Math.toIntExact(offset);
      this.bytes = bytes;
    }
  }

  private static final class DirectoryNode implements Node {
    final Map<String, Node> durable = new TreeMap<>();
    final Map<String, Node> visible = new TreeMap<>();
    final List<Consumer<Map<String, Node>>> unsynced = new ArrayList<>();

    void applyChange(Consumer<Map<String, Node>> change) {
      change.accept(visible);
      unsynced.add(change);
    }
  }

  private final Path rootDirectory;
  private final DirectoryNode root = new DirectoryNode();

  /** Starts from an empty directory. */
  SimulatedDisk(Path rootDirectory) {
    this.rootDirectory = rootDirectory;
  }

  private Node findNode(Path path) {
    return path.equals(rootDirectory) ? root : findParent(path).visible.get(getFileName(path));
  }

  private DirectoryNode findParent(Path path) {
    return (DirectoryNode) findNode(path.getParent());
  }

  private static String getFileName(Path path) {
    return path.getFileName().toString();
  }

  void recordCreate(Path path) {
    if (findNode(path) == null) {
      Node node = Files.isDirectory(path) ? new DirectoryNode() : new FileNode();
      findParent(path).applyChange(names -> names.put(getFileName(path), node));
    }
  }

  void recordRename(Path from, Path to) {
    Node node = findNode(from);
    findParent(to)
        .applyChange(names -> {
          names.remove(getFileName(from));
          names.put(getFileName(to), node);
        });
  }

  void recordRemove(Path path) {
    findParent(path).applyChange(names -> names.remove(getFileName(path)));
  }

  void recordWrite(Path file, long offset, byte[] bytes) throws IOException {
    if (bytes.length > 0) {
      recordChange(file, new Change(offset, bytes));
    }
  }

  void recordResize(Path file, long length) throws IOException {
    recordChange(file, new Change(length, new byte[0]));
  }

  private void recordChange(Path file, Change change) throws IOException {
    // An index's file may be open after another object has removed it.
    if (findNode(file) instanceof FileNode data) {
      data.unsynced.add(change);
      data.modified = Files.getLastModifiedTime(file);
    }
  }

  void recordSync(Path path) {
    Node node = path.startsWith(rootDirectory) ? findNode(path) : null;
    if (node instanceof FileNode data) {
      persistChanges(data, () -> true);
    } else if (node instanceof DirectoryNode directory) {
      persistChanges(directory, () -> true);
    }
  }

  private static void persistChanges(DirectoryNode directory, BooleanSupplier survives) {
    directory.unsynced.stream()
        .filter(change -> survives.getAsBoolean())
        .forEach(change -> change.accept(directory.durable));
    directory.unsynced.clear();
    directory.visible.clear();
    directory.visible.putAll(directory.durable);
  }

  private static void persistChanges(FileNode data, BooleanSupplier survives) {
    byte[] bytes = data.durable;
    int length = bytes.length;
    for (Change change : data.unsynced) {
      int end = change.offset + change.bytes.length;
      if (end > bytes.length) {
        bytes = Arrays.copyOf(bytes, Math.max(end, 2 * bytes.length));
      }
      if (change.bytes.length == 0 && survives.getAsBoolean()) {
        Arrays.fill(bytes, end, bytes.length, (byte) 0);
        length = end;
      }
      for (int offset = change.offset; offset < end; ) {
        int next = Math.min(end, (offset / SECTOR_BYTES + 1) * SECTOR_BYTES);
        if (survives.getAsBoolean()) {
          System.arraycopy(change.bytes, offset - change.offset, bytes, offset, next - offset);
        }
        length = survives.getAsBoolean() ? Math.max(length, next) : length;
        offset = next;
      }
    }
    data.durable = Arrays.copyOf(bytes, length);
    data.unsynced.clear();
  }

  /** Replaces the real files with the state that survives a power loss. */
  void simulatePowerLoss(Random random) throws IOException {
    LedgerFixture.deleteRecursively(rootDirectory);
    double survivalProbability = new double[] {0, 0.5, 0.5, 0.9}[random.nextInt(4)];
    restoreNode(root, rootDirectory, () -> random.nextDouble() < survivalProbability);
  }

  private static void restoreNode(Node node, Path path, BooleanSupplier survives)
      throws IOException {
    switch (node) {
      case FileNode data -> {
        persistChanges(data, survives);
        // Another modification time would trigger an index rebuild, and hide index corruption.
        Files.setLastModifiedTime(Files.write(path, data.durable), data.modified);
      }
      case DirectoryNode directory -> {
        persistChanges(directory, survives);
        Files.createDirectory(path);
        for (Map.Entry<String, Node> child : directory.durable.entrySet()) {
          restoreNode(child.getValue(), path.resolve(child.getKey()), survives);
        }
      }
    }
  }
}
