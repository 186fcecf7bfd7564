package dev.deedbook.mcp.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.mcp.JsonRpc;
import dev.deedbook.stream.MessageLineReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads server-sent events, each with its raw bytes. Not thread-safe. */
final class SseReader {
  /** One event or comment. Its data is empty if it has none, or exceeds the size limit. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Event(byte[] raw, byte[] data, @Nullable String id, @Nullable Duration retry) {}

  static final String MEDIA_TYPE = "text/event-stream";
  private static final int EVENT_BYTES_MAX = JsonRpc.RESPONSE_BYTES_MAX;
  private static final Pattern RETRY_FIELD = Pattern.compile("retry: ?0*([0-9]{1,18})\r?\n");
  private final MessageLineReader lines;
  private final MessageLineReader.OverflowSink overflow;

  SseReader(InputStream in, MessageLineReader.OverflowSink overflow) {
    lines = new MessageLineReader(in, EVENT_BYTES_MAX);
    this.overflow = overflow;
  }

  static boolean isEventStream(HttpResponse<?> response) {
    return response
        .headers()
        .firstValue("Content-Type")
        .orElse("")
        .toLowerCase(Locale.ROOT)
        .startsWith(MEDIA_TYPE);
  }

  /** The next event, or null at the end of the stream. */
  @Nullable Event readEvent() throws IOException {
    var raw = new ByteArrayOutputStream();
    var data = new ByteArrayOutputStream();
    String id = null;
    Duration retry = null;
    for (byte[] line = lines.readLine(overflow); line != null; line = lines.readLine(overflow)) {
      boolean isStandaloneComment = raw.size() == 0 && line[0] == ':';
      raw.writeBytes(line);
      String prefix = new String(line, 0, Math.min(line.length, "data:".length()), ISO_8859_1);
      if (prefix.equals("data:")) {
        data.write(line, prefix.length(), line.length - prefix.length());
      } else if (prefix.startsWith("id:")) {
        id = new String(line, UTF_8).substring("id:".length()).strip();
      } else if (prefix.equals("retry")) {
        Matcher field = RETRY_FIELD.matcher(new String(line, ISO_8859_1));
        retry = field.matches() ? Duration.ofMillis(Long.parseLong(field.group(1))) : retry;
      } else if (isStandaloneComment || prefix.equals("\n") || prefix.equals("\r\n")) {
        return new Event(raw.toByteArray(), data.toByteArray(), id, retry);
      }
      if (raw.size() > EVENT_BYTES_MAX) {
        break;
      }
    }
    // SSE discards the data and id of an unfinished event, but applies retry as soon as it is read.
    return raw.size() == 0 ? null : new Event(raw.toByteArray(), new byte[0], null, retry);
  }

  /** Puts {@code json} on one line. This is safe because line breaks occur only between tokens. */
  static byte[] toSingleLine(byte[] json) {
    String text = new String(json, ISO_8859_1).replace('\r', ' ').replace('\n', ' ').trim();
    return (text + "\n").getBytes(ISO_8859_1);
  }
}
