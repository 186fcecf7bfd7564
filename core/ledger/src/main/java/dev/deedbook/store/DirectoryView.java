package dev.deedbook.store;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.tlog.Anchor;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The files of a ledger's directory, for reading. */
class DirectoryView implements StorageView {
  static final String ENTRIES = "ledger.jsonl";
  static final String CHECKPOINT = "checkpoint";
  static final String CONTENT = "content";
  static final String ANCHORS = "anchors";

  final Path directory;
  final Path entriesFile;

  DirectoryView(Path directory, Path entriesFile) {
    this.directory = directory;
    this.entriesFile = entriesFile;
  }

  @Override
  public byte @Nullable [] readCheckpoint() throws IOException {
    return DurableFiles.readSmallFile(directory.resolve(CHECKPOINT), Checkpoint.BYTES_MAX);
  }

  @Override
  public SortedMap<String, byte[]> readAnchors() throws IOException {
    var anchors = new TreeMap<String, byte[]>();
    for (Path file : DurableFiles.listDirectory(directory.resolve(ANCHORS))) {
      String name = String.valueOf(file.getFileName());
      if (Anchor.FILE_NAME.matcher(name).matches()) {
        anchors.put(
            name,
            requireNonNullElse(DurableFiles.readSmallFile(file, Anchor.BYTES_MAX), new byte[0]));
      }
    }
    return anchors;
  }

  Path getSegmentPath(int segmentIndex) {
    return directory
        .resolve(CONTENT)
        .resolve(Integer.toString(1_000_000 + segmentIndex).substring(1) + ".jsonl");
  }

  /** The files that make up a part, in order. */
  List<Path> listPartFiles(LedgerPart part) {
    if (part == LedgerPart.ENTRIES) {
      return Files.exists(entriesFile) ? List.of(entriesFile) : List.of();
    }
    var segments = new ArrayList<Path>();
    while (Files.exists(getSegmentPath(segments.size()))) {
      segments.add(getSegmentPath(segments.size()));
    }
    return segments;
  }

  @Override
  public long getLength(LedgerPart part) throws IOException {
    long length = 0;
    for (Path file : listPartFiles(part)) {
      length += Files.size(file);
    }
    return length;
  }

  @Override
  public InputStream open(LedgerPart part, long offset) throws IOException {
    var streams = new ArrayList<InputStream>();
    long bytesToSkip = offset;
    for (Path file : listPartFiles(part)) {
      long size = Files.size(file);
      if (bytesToSkip < size) {
        streams.add(DurableFiles.openAtOffset(file, bytesToSkip));
      }
      bytesToSkip = Math.max(0, bytesToSkip - size);
    }
    return streams.size() == 1
        ? streams.getFirst()
        : new SequenceInputStream(Collections.enumeration(streams));
  }
}
