package dev.deedbook.redact;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A line of text, split from the prefix that a viewer, grep or diff printed before it.
 *
 * @param contentStart the index after the prefix, the indentation and any list or diff marker
 * @param end the index of the line terminator, or the length of the text
 * @param indent the width of the indentation and the markers. A diff adds one to every line.
 */
record PrefixedLine(String text, int start, int contentStart, int end, int indent) {
  /** How far {@link #findEnclosing} looks in each direction. */
  private static final int DISTANCE_MAX = 500;

  private static final LazyPattern PREFIX =
      new LazyPattern(
          // Claude Code's Read, cat -n, nl, bat, and grep -n on one file.
          "(?: *+\\d{1,9}+(?:[→\\t|-]|:(?:\\d++:)?+| [│|]))?+"
              // grep -n on several files, for a match and for its context.
              + "(?:[^\\s:]{1,200}?(?::\\d++:(?:\\d++:)?+|-\\d++-)"
              // The same without -n.
              + "|[^\\s:]{0,200}[./]\\w++:|[^\\s:]{0,200}?(?:\\.[a-z]{1,10}+|/\\w++)-(?![\\w-]*+[./]\\w++[:-]))?+");

  /** Returns the line around {@code index}, cut off at {@link #DISTANCE_MAX} on each side. */
  static PrefixedLine findEnclosing(String text, int index) {
    return parse(text, findStart(text, index), Math.min(text.length(), index + DISTANCE_MAX));
  }

  static int findStart(String text, int index) {
    int start = index;
    while (start > 0 && index - start < DISTANCE_MAX && text.charAt(start - 1) != '\n') {
      start--;
    }
    return start;
  }

  private static PrefixedLine parse(String text, int start, int limit) {
    int end = text.indexOf('\n', start, limit);
    end = end < 0 ? limit : end;
    end -= end > start && text.charAt(end - 1) == '\r' ? 1 : 0;
    int prefixEnd = Math.min(end, requireNonNull(PREFIX.matchAt(text, start)).end());
    int contentStart = prefixEnd;
    while ((contentStart < end && " \t+-".indexOf(text.charAt(contentStart)) >= 0)
        || (contentStart == prefixEnd && isNormalDiffMarker(text, contentStart, end))) {
      contentStart++;
    }
    return new PrefixedLine(text, start, contentStart, end, contentStart - prefixEnd);
  }

  private static boolean isNormalDiffMarker(String text, int index, int end) {
    return index + 1 < end && (text.startsWith("< ", index) || text.startsWith("> ", index));
  }

  /** Returns null at the end of the text, and after a line that was cut off. */
  @Nullable PrefixedLine findNext() {
    int newline = text.startsWith("\r", end) ? end + 1 : end;
    return text.startsWith("\n", newline) ? parse(text, newline + 1, text.length()) : null;
  }

  /** Returns null at the start of the text, and before a line that was cut off. */
  @Nullable PrefixedLine findPrevious() {
    return text.startsWith("\n", start - 1)
        ? parse(text, text.lastIndexOf('\n', start - 2) + 1, start - 1)
        : null;
  }

  /** Whether the line is blank or has only markers, as {@code ---} does. */
  boolean isEmpty() {
    return contentStart == end;
  }

  boolean startsWith(String prefix) {
    return text.startsWith(prefix, contentStart);
  }

  String getContent() {
    return text.substring(contentStart, end).stripTrailing();
  }
}
