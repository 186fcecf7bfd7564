package dev.deedbook.bernstein;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.crypto.Digest;
import dev.deedbook.files.NumberedLineReader;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.pythonjson.PythonJson;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.stream.LineBlockReader;
import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A run's lineage file: a second hash chain, whose last row about the journal is the seal. Its rows
 * contain only strings and integers under ASCII names, so both hash profiles serialize them
 * identically.
 */
final class LineageSpine {
  static final String FILE_NAME = "spine.jsonl";

  private static final String HEAD_FILE = "spine.head";
  private static final String SEAL_PREFIX = "replay-journal-head:";
  private static final String DOMAIN = "bernstein:lineage:v2";
  private static final Set<String> HASHED_MEMBERS =
      Set.of(
          "prev_hash", "artifact_path", "content_hash", "actor", "step_id", "model", "timestamp");
  private static final Set<String> OPTIONAL_HASHED_MEMBERS =
      Set.of("traceparent", "tracestate", "baggage");

  /** The chain head, file hash and path of the sealed journal. */
  record Seal(String head, String contentHash, String path) {
    boolean matchesFileHash(Digest bytes) {
      return contentHash.equals("sha256:" + bytes);
    }
  }

  private final @Nullable AuditKey key;
  private @Nullable Seal seal;
  private @Nullable String corruption;
  private @Nullable String hmacMismatch;
  private boolean versionOne;
  private long rowCount;
  private String lastHash = "";

  private LineageSpine(@Nullable AuditKey key) {
    this.key = key;
  }

  /** Reads the spine of one run. Its directory need not exist. */
  static LineageSpine read(@Nullable Path directory, @Nullable AuditKey key) throws IOException {
    var spine = new LineageSpine(key);
    if (directory != null && Files.isRegularFile(directory.resolve(FILE_NAME))) {
      spine.readRows(directory.resolve(FILE_NAME));
      if (spine.corruption == null && Files.isRegularFile(directory.resolve(HEAD_FILE))) {
        spine.verifyHeadFile(directory.resolve(HEAD_FILE));
      }
    }
    return spine;
  }

  /** Continues after a corrupt row, so that it cannot hide a seal in a later row. */
  private void readRows(Path file) throws IOException {
    try (InputStream in = DurableFiles.openAtOffset(file, 0)) {
      var lines = new NumberedLineReader(in, 0, JournalRow.LINE_BYTES_MAX);
      for (LineBlockReader.Line line = lines.next(); line != null; line = lines.next()) {
        try {
          verifyRow(JournalRow.read(line), lines.getLineNumber());
        } catch (JsonException e) {
          corruption =
              requireNonNullElse(
                  corruption, formatLocation(lines.getLineNumber()) + ": " + e.getMessage());
        }
      }
    }
  }

  private static String formatLocation(long line) {
    return FILE_NAME + ", line " + line;
  }

  private void verifyRow(JournalRow row, long line) {
    Json version = row.json().get("v");
    versionOne = version.equals(Json.of(1));
    if (!versionOne && !version.equals(Json.of(2))) {
      throw new JsonException(
          "version must be 1 or 2, not " + JsonException.quoteExcerpt(version.toString()));
    }
    JsonObject hashed =
        row.filterMembers(name ->
            HASHED_MEMBERS.contains(name)
                || (OPTIONAL_HASHED_MEMBERS.contains(name) && !row.json().get(name).isNull()));
    String hash =
        "sha256:"
            + Digest.sha256(
                PythonJson.writeJcs(hashed, new JsonWriter().writeAscii(versionOne ? "" : DOMAIN)));
    if (!hash.equals(row.requireString("entry_hash"))) {
      throw new JsonException("entry_hash does not match the row");
    }
    String step = row.requireString("step_id");
    if (step.startsWith(SEAL_PREFIX)) {
      seal =
          new Seal(
              step.substring(SEAL_PREFIX.length()),
              row.requireString("content_hash"),
              row.requireString("artifact_path"));
    }
    if (!row.requireString("prev_hash").equals(lastHash)) {
      throw new JsonException("prev_hash is not the hash of the previous row");
    }
    rowCount++;
    lastHash = hash;
    checkHmac(row, formatLocation(line));
  }

  private void checkHmac(JournalRow row, String location) {
    if (key != null && hmacMismatch == null && !key.verifyHmac(row, versionOne)) {
      hmacMismatch = location;
    }
  }

  /** The head file is written after the row, so after a crash it can be stale, but never ahead. */
  private void verifyHeadFile(Path file) throws IOException {
    byte[] bytes = TextFiles.readBytes(file);
    try {
      var head =
          new JournalRow(
              new JsonReader(bytes, TextFiles.getBomLength(bytes), bytes.length)
                  .readDocument()
                  .asObject());
      long count = head.json().get("count").asLong();
      if (count > rowCount
          || (count == rowCount && !head.requireString("head_hash").equals(lastHash))) {
        corruption = FILE_NAME + " does not end in the row that " + HEAD_FILE + " names";
      }
      checkHmac(head, HEAD_FILE);
    } catch (JsonException e) {
      corruption = HEAD_FILE + ": " + e.getMessage();
    }
  }

  /** Returns the last seal whose entry hash is correct. */
  @Nullable Seal getSeal() {
    return seal;
  }

  /** Returns the first fault that does not depend on the key, or null. */
  @Nullable String getCorruption() {
    return corruption;
  }

  /** Returns the first location whose HMAC does not match the key, or null. */
  @Nullable String getHmacMismatch() {
    return hmacMismatch;
  }
}
