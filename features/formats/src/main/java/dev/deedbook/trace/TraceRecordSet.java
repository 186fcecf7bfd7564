package dev.deedbook.trace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonReader;
import dev.deedbook.stream.TextFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The TRACE records in one file, or in the JSON files of one directory.
 *
 * @param complete whether they came from a directory, which must contain every referenced record
 */
public record TraceRecordSet(List<TrustRecord> records, boolean complete) {
  private static final int BYTES_MAX = 32 << 20;
  private static final int SNIFFED_BYTES = 4096;
  private static final Pattern DISTINCTIVE_MEMBER =
      Pattern.compile(
          "\"(eat_profile|build_provenance|enforcement_mode|cnf)\"\\s*:|\"subject\"\\s*:\\s*\"(spiffe|did):");

  /** Whether {@code path} looks like a record, or is a directory that contains one. */
  public static boolean containsRecords(Path path) throws IOException {
    for (Path file : listCandidateFiles(path)) {
      if (looksLikeRecord(file)) {
        return true;
      }
    }
    return false;
  }

  private static boolean looksLikeRecord(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return DISTINCTIVE_MEMBER
          .matcher(new String(in.readNBytes(SNIFFED_BYTES), ISO_8859_1))
          .find();
    }
  }

  private static List<Path> listCandidateFiles(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> files = Files.list(path)) {
      return files
          .filter(file ->
              file.toString().endsWith(".json")
                  && !String.valueOf(file.getFileName()).startsWith(".")
                  && Files.isRegularFile(file))
          .sorted()
          .toList();
    }
  }

  /**
   * Reads the records at {@code path}. In a directory, other JSON files, such as keys, are skipped.
   *
   * @throws InvalidTraceRecordException with the name of the invalid file and member
   */
  public static TraceRecordSet read(Path path) throws IOException {
    var records = new ArrayList<TrustRecord>();
    for (Path file : listCandidateFiles(path)) {
      String name = String.valueOf(file.getFileName());
      boolean isRecord = file.equals(path);
      try {
        if (Files.size(file) > BYTES_MAX) {
          throw new InvalidTraceRecordException(
              "the record exceeds the limit of " + (BYTES_MAX >> 20) + " MiB");
        }
        byte[] bytes = Files.readAllBytes(file);
        // A record in UTF-16, or replaced by a Git LFS pointer, must not be skipped as unrelated.
        TextFiles.validatePrefix(new ByteArrayInputStream(bytes), file.toString());
        Json json =
            new JsonReader(bytes, TextFiles.getBomLength(bytes), bytes.length).readDocument();
        isRecord |=
            Stream.of("eat_profile", "cnf", "subject")
                .anyMatch(member -> !json.get(member).isNull());
        if (isRecord) {
          records.add(new TrustRecord(name, json.asObject()));
        }
      } catch (InvalidTraceRecordException | JsonException e) {
        // An empty file may be a record whose write was interrupted.
        if (isRecord || Files.size(file) == 0 || looksLikeRecord(file)) {
          throw new InvalidTraceRecordException(name + ": " + e.getMessage(), e);
        }
      }
    }
    return new TraceRecordSet(records, Files.isDirectory(path));
  }
}
