package dev.deedbook.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.JsonException;
import dev.deedbook.store.DurableFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads the end of a JSON Lines transcript that its agent may still be writing. */
public final class TranscriptTail {
  private static final int TAIL_BYTES = 1 << 20;

  private TranscriptTail() {}

  /** Returns the complete JSON objects in the last mebibyte of {@code transcript}, newest first. */
  public static List<JsonSpan> readNewestLines(Path transcript) throws IOException {
    long offset = Math.max(0, Files.size(transcript) - TAIL_BYTES);
    var objects = new ArrayList<JsonSpan>();
    try (InputStream in = DurableFiles.openAtOffset(transcript, offset)) {
      for (String line : new String(in.readNBytes(2 * TAIL_BYTES), UTF_8).split("\n", -1)) {
        byte[] bytes = line.getBytes(UTF_8);
        try {
          objects.add(JsonSpan.parseObject(bytes, 0, bytes.length));
        } catch (JsonException _) {
          // The first line is truncated, and the last may be partly written.
        }
      }
    }
    return objects.reversed();
  }
}
