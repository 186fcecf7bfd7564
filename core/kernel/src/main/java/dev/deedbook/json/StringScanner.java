package dev.deedbook.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.HexFormat;

/** Reads JSON strings, and checks their UTF-8 and their escapes. */
final class StringScanner {
  static final String ESCAPE_LETTERS = "\"\\bfnrt";
  static final String ESCAPED_CHARACTERS = "\"\\\b\f\n\r\t";

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private StringScanner() {}

  static String read(JsonInput in) {
    in.expect('"');
    int from = in.position;
    skipPrintableAscii(in);
    if (in.position < in.end && in.bytes[in.position] == '"') {
      return new String(in.bytes, from, in.position++ - from, ISO_8859_1);
    }
    return readNonAsciiOrEscaped(in, from);
  }

  /** Unescapes into bytes, which is several times as fast as appending characters. */
  private static String readNonAsciiOrEscaped(JsonInput in, int first) {
    int length = 0;
    StringBuilder decodedPrefix = null;
    for (int from = first; ; from = in.position) {
      byte delimiter = skipToQuoteOrBackslash(in);
      byte[] scratch = in.getScratchBuffer(length + in.position - from + 1);
      System.arraycopy(in.bytes, from, scratch, length, in.position - 1 - from);
      length += in.position - 1 - from;
      if (delimiter == '"') {
        String last = new String(scratch, 0, length, UTF_8);
        return decodedPrefix == null ? last : decodedPrefix.append(last).toString();
      }
      int codePoint = readEscape(in);
      if (codePoint < 0x80) {
        scratch[length++] = (byte) codePoint;
      } else {
        decodedPrefix =
            (decodedPrefix == null ? new StringBuilder() : decodedPrefix)
                .append(new String(scratch, 0, length, UTF_8))
                .appendCodePoint(codePoint);
        length = 0;
      }
    }
  }

  static void skipString(JsonInput in) {
    in.expect('"');
    while (skipToQuoteOrBackslash(in) != '"') {
      readEscape(in);
    }
  }

  /** Skips up to and including the next quote or backslash, and returns that byte. */
  private static byte skipToQuoteOrBackslash(JsonInput in) {
    while (true) {
      skipPrintableAscii(in);
      if (in.position == in.end) {
        throw in.createError("the input ends inside a string");
      }
      if (in.bytes[in.position] >= ' ') {
        return in.bytes[in.position++];
      }
      if (in.bytes[in.position] >= 0) {
        throw in.createError("a string contains an unescaped control character");
      }
      skipUtf8Sequence(in);
    }
  }

  /** Skips printable ASCII other than quote and backslash, eight bytes at a time. */
  private static void skipPrintableAscii(JsonInput in) {
    int index = in.position;
    for (; index <= in.end - Long.BYTES; index += Long.BYTES) {
      long word = (long) LONGS.get(in.bytes, index);
      long special =
          (word
                  | (word - ONES * ' ')
                  | ((word ^ (ONES * '"')) - ONES)
                  | ((word ^ (ONES * '\\')) - ONES))
              & HIGH_BITS;
      if (special != 0) {
        in.position = index + (Long.numberOfTrailingZeros(special) >> 3);
        return;
      }
    }
    while (index < in.end
        && in.bytes[index] >= ' '
        && in.bytes[index] != '"'
        && in.bytes[index] != '\\') {
      index++;
    }
    in.position = index;
  }

  /** The well-formed sequences are those of table 3-7 in the Unicode Standard. */
  private static void skipUtf8Sequence(JsonInput in) {
    int lead = in.bytes[in.position] & 0xff;
    int length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    int low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    int high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    boolean valid = lead >= 0xc2 && lead <= 0xf4 && in.end - in.position >= length;
    for (int i = 1; valid && i < length; i++, low = 0x80, high = 0xbf) {
      valid =
          (in.bytes[in.position + i] & 0xff) >= low && (in.bytes[in.position + i] & 0xff) <= high;
    }
    if (!valid) {
      throw in.createError("the text is not UTF-8");
    }
    in.position += length;
  }

  private static int readEscape(JsonInput in) {
    int letter = in.position < in.end ? in.bytes[in.position++] : -1;
    int shortForm = ESCAPE_LETTERS.indexOf(letter);
    if (shortForm >= 0) {
      return ESCAPED_CHARACTERS.charAt(shortForm);
    }
    if (letter == '/') {
      in.isCanonical = false;
      return '/';
    }
    if (letter != 'u') {
      throw in.createError("a string contains an unknown escape");
    }
    char unit = readCodeUnit(in);
    in.isCanonical &=
        unit < ' '
            && ESCAPED_CHARACTERS.indexOf(unit) < 0
            && !Character.isUpperCase(in.bytes[in.position - 1]);
    if (in.dialect != JsonDialect.STRICT || !Character.isSurrogate(unit)) {
      return unit;
    }
    if (Character.isHighSurrogate(unit) && in.tryConsumeByte('\\') && in.tryConsumeByte('u')) {
      char low = readCodeUnit(in);
      if (Character.isLowSurrogate(low)) {
        return Character.toCodePoint(unit, low);
      }
    }
    throw in.createError("a string contains a lone surrogate");
  }

  private static char readCodeUnit(JsonInput in) {
    int unit = 0;
    for (int i = 0; i < 4; i++, in.position++) {
      if (in.position == in.end || !HexFormat.isHexDigit(in.bytes[in.position])) {
        throw in.createUnexpectedInputError("a hex digit");
      }
      unit = unit << 4 | HexFormat.fromHexDigit(in.bytes[in.position]);
    }
    return (char) unit;
  }
}
