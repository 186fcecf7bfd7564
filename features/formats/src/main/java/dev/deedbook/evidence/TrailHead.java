package dev.deedbook.evidence;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonReader;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The sequence number and hash of a trail's newest record, as stored in a {@code .head} file. */
record TrailHead(long seq, String hash) {
  static final TrailHead NONE = new TrailHead(-1, Digest.ZERO.hex());

  static TrailHead of(TrailRecord record) {
    return new TrailHead(record.seq(), record.recordHash());
  }

  /** Reads a {@code .head} file, or returns null if it does not exist. */
  static @Nullable TrailHead read(Path file) throws IOException {
    if (!Files.exists(file)) {
      return null;
    }
    try {
      byte[] bytes = TextFiles.readBytes(file);
      Json json = new JsonReader(bytes, TextFiles.getBomLength(bytes), bytes.length).readDocument();
      return new TrailHead(json.get("seq").asLong(), json.get("head_hash").asText());
    } catch (JsonException e) {
      throw LedgerException.createRefused(
          file
              + " is damaged ("
              + e.getMessage()
              + "), so dropped records cannot be detected. Delete it to continue from the last record",
          e);
    }
  }

  byte[] toBytes() {
    return ("{\"seq\": " + seq + ", \"head_hash\": \"" + hash + "\"}").getBytes(US_ASCII);
  }
}
