package dev.deedbook.analysis;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.entry.Timestamps;
import dev.deedbook.json.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Extracts text from content, and formats text for display. */
public final class TextFormatter {
  private TextFormatter() {}

  /** The text of a message or an output: a string, its text blocks, or else its JSON. */
  public static String extractText(Json value) {
    if (value.isNull() || value.asTextOrNull() != null) {
      return requireNonNullElse(value.asTextOrNull(), "");
    }
    var parts = new ArrayList<String>();
    for (Json block : value instanceof Json.Array ? value.asList() : List.of(value)) {
      for (String member : List.of("text", "stdout", "stderr")) {
        String text = block.get(member).asTextOrNull();
        if (text != null && !text.isEmpty()) {
          parts.add(text);
        }
      }
    }
    return parts.isEmpty() && value.get("stdout").isNull()
        ? value.toString()
        : String.join("\n", parts);
  }

  /**
   * Collapses the whitespace in {@code text} to single spaces, and truncates it to {@code width}
   * code points.
   */
  public static String toSingleLine(String text, int width) {
    var line = new StringBuilder();
    int count = 0;
    boolean hasPendingSpace = false;
    for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      int codePoint = text.codePointAt(i);
      if (Character.isWhitespace(codePoint)) {
        hasPendingSpace = count > 0;
        continue;
      }
      count += hasPendingSpace ? 2 : 1;
      if (count > width) {
        return line.append('…').toString();
      }
      (hasPendingSpace ? line.append(' ') : line).appendCodePoint(codePoint);
      hasPendingSpace = false;
    }
    return line.toString();
  }

  /** Pads {@code text} to {@code width} with spaces, and appends at least one. */
  public static String padRight(String text, int width) {
    return text + " ".repeat(Math.max(1, width - text.length()));
  }

  /** A number with its noun, such as "1 entry" or "3 entries". */
  public static String formatCount(long number, String noun) {
    return number
        + " "
        + (number == 1
            ? noun
            : noun.endsWith("y") && !noun.endsWith("ey")
                ? noun.substring(0, noun.length() - 1) + "ies"
                : noun + "s");
  }

  /** Counts by name, such as "2 alpha, 1 beta". */
  public static String formatCounts(Map<String, Long> counts) {
    return counts.entrySet().stream()
        .map(count -> count.getValue() + " " + count.getKey())
        .collect(Collectors.joining(", "));
  }

  /** Formats {@code time} in UTC, with a precision of seconds. */
  public static String formatTime(Instant time) {
    return Timestamps.format(time).substring(0, "0000-00-00T00:00:00".length()) + "Z";
  }
}
