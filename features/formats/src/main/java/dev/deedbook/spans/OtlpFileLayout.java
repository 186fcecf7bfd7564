package dev.deedbook.spans;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.JsonException;
import dev.deedbook.stream.TextFiles;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How export requests are stored in a file. */
enum OtlpFileLayout {
  JSON_LINES,
  /** One or more requests that each take several lines. */
  JSON,
  PROTOBUF,
  /** Requests with four-byte length prefixes, as the collector's file exporter writes them. */
  FRAMED_PROTOBUF;

  static final int SNIFFED_BYTES = 64 << 10;

  private static final Pattern REQUEST =
      Pattern.compile("(?:\\A[ \t]*+|\n)\\{\\s*+\"(?:resourceSpans|resource_spans|batches)\"");
  private static final Pattern ONE_LINE_REQUEST = Pattern.compile("\n\\{ ?\"(?:resource|batches)");

  /**
   * Matches a span's first two fields. A request's first byte is ambiguous, since it is a line
   * feed.
   */
  private static final Pattern SPAN_IDS = Pattern.compile("(?s)\\x0a\\x10.{16}\\x12\\x08");

  /**
   * Detects the layout from {@code start}, the first bytes of a file. Returns null if it has no
   * spans.
   */
  static @Nullable OtlpFileLayout detect(byte[] start) {
    int bomLength = TextFiles.getBomLength(start);
    String text = new String(start, bomLength, start.length - bomLength, ISO_8859_1);
    if (SPAN_IDS.matcher(text).find()) {
      return start[0] == '\n'
          ? PROTOBUF
          : start[0] >>> 3 == 0 && start[4] == '\n' ? FRAMED_PROTOBUF : null;
    }
    if (!REQUEST.matcher(text).find()) {
      return null;
    }
    String lines = text.stripLeading();
    int end = lines.indexOf('\n');
    return end < 0 || isJson(lines.substring(0, end)) || ONE_LINE_REQUEST.matcher(lines).find()
        ? JSON_LINES
        : JSON;
  }

  private static boolean isJson(String line) {
    try {
      return JsonSpan.of(line.getBytes(ISO_8859_1)).isObject();
    } catch (JsonException e) {
      return false;
    }
  }
}
