package dev.deedbook.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** Decodes JSON escapes, and the single-byte escapes of URLs, Git, shells and Python. */
final class EscapeDecoder {
  /** Each level of nesting in a string doubles the number of backslashes. */
  private static final int BACKSLASHES_MAX = 16;

  private final String text;
  private final StringBuilder decoded;

  /** A run of escaped bytes, which is decoded together. */
  private final ByteArrayOutputStream pendingBytes = new ByteArrayOutputStream();

  private EscapeDecoder(String text) {
    this.text = text;
    decoded = new StringBuilder(text.length());
  }

  /** Decodes the escapes in {@code text}, and copies everything else unchanged. */
  static String decodeEscapes(String text, boolean decodePercentEscapes) {
    var decoder = new EscapeDecoder(text);
    for (int index = 0; index < text.length(); ) {
      char next = text.charAt(index);
      int end =
          next == '\\'
              ? decoder.decodeBackslashEscape(index)
              : next == '%' && decodePercentEscapes
                  ? decoder.decodeByteEscape(index + 1, 2, 16)
                  : -1;
      index = end >= 0 ? end : decoder.appendCharacter(next, index + 1);
    }
    decoder.flushPendingBytes();
    return decoder.decoded.toString();
  }

  /** Returns the index after the escape at {@code start}, or -1 if there is no valid escape. */
  private int decodeBackslashEscape(int start) {
    int index = start;
    while (index - start < BACKSLASHES_MAX && text.startsWith("\\", index)) {
      index++;
    }
    char escapeType = index < text.length() ? text.charAt(index) : '\\';
    return switch (escapeType) {
      case 'u' -> {
        int codeUnit = parseDigits(index + 1, 4, 16);
        yield codeUnit < 0 ? -1 : appendCharacter((char) codeUnit, index + 5);
      }
      case 'x' -> decodeByteEscape(index + 1, 2, 16);
      case '0', '1', '2', '3' -> decodeByteEscape(index, 3, 8);
      case '/', '\'' -> appendCharacter(escapeType, index + 1);
      default -> -1;
    };
  }

  private int decodeByteEscape(int index, int digitCount, int radix) {
    int value = parseDigits(index, digitCount, radix);
    if (value < 0) {
      return -1;
    }
    pendingBytes.write(value);
    return index + digitCount;
  }

  private int appendCharacter(char character, int end) {
    flushPendingBytes();
    decoded.append(character);
    return end;
  }

  private void flushPendingBytes() {
    if (pendingBytes.size() > 0) {
      decoded.append(pendingBytes.toString(UTF_8));
      pendingBytes.reset();
    }
  }

  /**
   * Parses a fixed number of ASCII digits in {@code radix}. Returns -1 if one is missing or
   * invalid.
   */
  private int parseDigits(int index, int digitCount, int radix) {
    int value = 0;
    for (int i = index; i < index + digitCount; i++) {
      int digit =
          i < text.length() && HexFormat.isHexDigit(text.charAt(i))
              ? Character.digit(text.charAt(i), radix)
              : -1;
      if (digit < 0) {
        return -1;
      }
      value = value * radix + digit;
    }
    return value;
  }
}
