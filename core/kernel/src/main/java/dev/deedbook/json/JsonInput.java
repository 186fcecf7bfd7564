package dev.deedbook.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The read position in a JSON text and the flags of the current value, shared by all scanners. */
final class JsonInput {
  /** The number of bytes needed to recognize a merge conflict, a Git LFS pointer or UTF-16. */
  private static final int DIAGNOSTIC_PREFIX_BYTES = 24;

  private static final byte[] NO_BYTES = {};

  final byte[] bytes;
  final int end;

  /** The index of the next unread byte. */
  int position;

  JsonDialect dialect = JsonDialect.STRICT;

  /** Whether the text of the current value is in RFC 8785 form so far. */
  boolean isCanonical = true;

  /** Whether the current value has no number so far that RFC 8785 would round. */
  boolean hasOnlySafeNumbers = true;

  private final int start;
  private byte[] scratch = NO_BYTES;

  JsonInput(byte[] bytes, int from, int to) {
    this.bytes = bytes;
    start = from;
    position = from;
    end = to;
  }

  /** Skips white space, and returns the next byte without consuming it, or -1 at the end. */
  int peek() {
    return position < end && bytes[position] > ' ' ? bytes[position] : peekAfterWhitespace();
  }

  private int peekAfterWhitespace() {
    for (; position < end; position++) {
      byte b = bytes[position];
      if (b != ' ' && b != '\n' && b != '\r' && b != '\t') {
        return b & 0xff;
      }
      isCanonical = false;
    }
    return -1;
  }

  /** Consumes {@code punctuation} if it is the next byte after any white space. */
  boolean tryConsume(char punctuation) {
    if (peek() != punctuation) {
      return false;
    }
    position++;
    return true;
  }

  void expect(char punctuation) {
    if (!tryConsume(punctuation)) {
      throw createUnexpectedInputError("'" + punctuation + "'");
    }
  }

  /** Consumes the {@code opening} bracket, and returns whether an item follows. */
  boolean beginContainer(char opening, char closing) {
    expect(opening);
    return !tryConsume(closing);
  }

  /** Consumes a comma or the {@code closing} bracket, and returns whether another item follows. */
  boolean hasNextItem(char closing) {
    if (tryConsume(',')) {
      return true;
    }
    if (!tryConsume(closing)) {
      throw createUnexpectedInputError("',' or '" + closing + "'");
    }
    return false;
  }

  /** Consumes {@code character} if it is the next byte. Does not skip white space. */
  boolean tryConsumeByte(char character) {
    if (position < end && bytes[position] == character) {
      position++;
      return true;
    }
    return false;
  }

  /** Consumes {@code expected} if it matches the next bytes. Does not skip white space. */
  boolean tryConsumeBytes(byte[] expected) {
    if (end - position < expected.length) {
      return false;
    }
    for (int i = 0; i < expected.length; i++) {
      if (bytes[position + i] != expected[i]) {
        return false;
      }
    }
    position += expected.length;
    return true;
  }

  void expectLiteral(String literal) {
    for (int i = 0; i < literal.length(); i++) {
      if (!tryConsumeByte(literal.charAt(i))) {
        throw createUnexpectedInputError("a JSON value");
      }
    }
  }

  /** Returns a buffer of at least {@code length} bytes. Growing it preserves its content. */
  byte[] getScratchBuffer(int length) {
    if (length > scratch.length) {
      scratch = Arrays.copyOf(scratch, 2 * length + 40);
    }
    return scratch;
  }

  JsonException createUnexpectedInputError(String expected) {
    if (position >= end) {
      return createError("expected " + expected + ", found the end of the input");
    }
    if (bytes[position] == '/') {
      return createError("expected " + expected + "; JSON does not allow comments");
    }
    boolean isClosingBracket = bytes[position] == '}' || bytes[position] == ']';
    return createError(
        "expected "
            + expected
            + (isClosingBracket && followsComma() ? "; JSON does not allow a trailing comma" : ""));
  }

  private boolean followsComma() {
    int index = position - 1;
    while (index >= start && Character.isWhitespace(bytes[index])) {
      index--;
    }
    return index >= start && bytes[index] == ',';
  }

  /**
   * Creates an exception with the current location. A recognized non-JSON format replaces {@code
   * problem}.
   */
  JsonException createError(String problem) {
    int line = 1;
    for (int index = start; index < Math.min(position, end); index++) {
      line += bytes[index] == '\n' ? 1 : 0;
    }
    return new JsonException(
        requireNonNullElse(describeNonJsonInput(), problem),
        (line > 1 ? " (line " + line + ", byte " : " (byte ") + (position - start + 1) + ")");
  }

  private @Nullable String describeNonJsonInput() {
    int from = Math.min(position, end);
    String next =
        new String(bytes, from, Math.min(DIAGNOSTIC_PREFIX_BYTES, end - from), ISO_8859_1);
    if (next.startsWith("<<<<<<< ")) {
      return "a merge conflict starts here";
    }
    if (next.startsWith("version https://git-lfs")) {
      return "the file is a Git LFS pointer";
    }
    boolean hasByteOrderMark = next.startsWith("\u00ff\u00fe") || next.startsWith("\u00fe\u00ff");
    return hasByteOrderMark ? "the file is UTF-16; save it as UTF-8" : null;
  }
}
