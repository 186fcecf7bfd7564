package dev.deedbook.pythonjson;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.deedbook.json.Hex;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonWriter;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Recognizes and formats strings and numbers in Python's form. Each {@code skip} method returns the
 * offset after its token, or {@link #NO_MATCH}, and passes on a {@code start} of {@code NO_MATCH}.
 */
public final class PythonScalars {
  public static final int NO_MATCH = -1;

  private static final String ESCAPED_CHARACTERS = "\"\\\b\f\n\r\t";
  private static final String ESCAPE_LETTERS = "\"\\bfnrt";
  private static final int PLAIN_EXPONENT_MIN = -4;
  private static final int PLAIN_EXPONENT_MAX = 15;

  /** A decimal with at most this many digits is the shortest representation of its double. */
  private static final int EXACT_DIGITS_MAX = 15;

  private static final byte[] FOUR_ZEROS = "0000".getBytes(US_ASCII);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long QUOTES = ONES * '"';
  private static final long BACKSLASHES = ONES * '\\';

  private PythonScalars() {}

  /** Skips exactly the bytes of {@code expected}. */
  public static int skipBytes(byte[] expected, byte[] in, int start, int end) {
    int next = start + expected.length;
    return start >= 0 && next <= end && Arrays.equals(in, start, next, expected, 0, expected.length)
        ? next
        : NO_MATCH;
  }

  /** Skips a string that is already escaped as Python escapes it. */
  public static int skipEncodedString(byte[] in, int start, int end) {
    if (start < 0 || start >= end || in[start] != '"') {
      return NO_MATCH;
    }
    for (int offset = skipUnescapedAscii(in, start + 1, end); offset < end; offset++) {
      byte current = in[offset];
      if (current == '"') {
        return offset + 1;
      }
      if (current == '\\') {
        offset = findEscapeEnd(in, offset + 1, end);
      }
      if (current < ' ' || current > '~' || offset < 0) {
        break;
      }
    }
    return NO_MATCH;
  }

  /** Scans eight bytes at a time, and stops at or before the first byte that needs an escape. */
  private static int skipUnescapedAscii(byte[] in, int start, int end) {
    int offset = start;
    for (; offset <= end - Long.BYTES; offset += Long.BYTES) {
      long chunk = (long) LONGS.get(in, offset);
      long unprintable = chunk | (chunk + ONES) | (chunk - ONES * ' ');
      long special =
          (unprintable | ((chunk ^ QUOTES) - ONES) | ((chunk ^ BACKSLASHES) - ONES)) & (ONES << 7);
      if (special != 0) {
        return offset + (Long.numberOfTrailingZeros(special) >> 3);
      }
    }
    return offset;
  }

  /** Returns the offset of the last byte of an escape sequence that Python would write. */
  private static int findEscapeEnd(byte[] in, int start, int end) {
    if (start < end && ESCAPE_LETTERS.indexOf(in[start]) >= 0) {
      return start;
    }
    byte[] unit = start + 4 < end && in[start] == 'u' ? Hex.decode(in, start + 1, 2) : null;
    boolean required =
        unit != null
            && (unit[0] != 0
                || ((unit[1] < ' ' || unit[1] > '~') && ESCAPED_CHARACTERS.indexOf(unit[1]) < 0));
    return required ? start + 4 : NO_MATCH;
  }

  /** Skips any JSON number. */
  public static int skipNumber(byte[] in, int start, int end) {
    int firstDigit = start >= 0 && start < end && in[start] == '-' ? start + 1 : start;
    int offset = skipDigits(in, firstDigit, end);
    if (offset == NO_MATCH || (in[firstDigit] == '0' && offset > firstDigit + 1)) {
      return NO_MATCH;
    }
    if (offset < end && in[offset] == '.') {
      offset = skipDigits(in, offset + 1, end);
    }
    if (offset >= 0 && offset + 1 < end && (in[offset] == 'e' || in[offset] == 'E')) {
      boolean signed = in[offset + 1] == '+' || in[offset + 1] == '-';
      offset = skipDigits(in, offset + (signed ? 2 : 1), end);
    }
    return offset;
  }

  /** Skips one or more digits. */
  private static int skipDigits(byte[] in, int start, int end) {
    if (start < 0) {
      return NO_MATCH;
    }
    int offset = start;
    while (offset < end && in[offset] >= '0' && in[offset] <= '9') {
      offset++;
    }
    return offset == start ? NO_MATCH : offset;
  }

  /** Whether the valid number in {@code [start, end)} is known to need no reformatting. */
  public static boolean isEncodedNumber(byte[] in, int start, int end) {
    int firstDigit = in[start] == '-' ? start + 1 : start;
    int point = skipDigits(in, firstDigit, end);
    if (point == end) {
      return in[firstDigit] != '0' || firstDigit == start;
    }
    return in[point] == '.'
        && skipDigits(in, point + 1, end) == end
        && (end == point + 2 || in[end - 1] != '0')
        && (in[firstDigit] != '0' || skipBytes(FOUR_ZEROS, in, point + 1, end) == NO_MATCH)
        && end - firstDigit <= EXACT_DIGITS_MAX + 1;
  }

  static void writeString(String text, JsonWriter out) {
    out.writeAscii('"');
    int unescapedStart = 0;
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      if (unit < ' ' || unit > '~' || unit == '"' || unit == '\\') {
        out.writeAscii(text.substring(unescapedStart, i)).writeAscii('\\');
        int escapeIndex = ESCAPED_CHARACTERS.indexOf(unit);
        if (escapeIndex >= 0) {
          out.writeAscii(ESCAPE_LETTERS.charAt(escapeIndex));
        } else {
          out.writeAscii('u').writeAscii(HexFormat.of().toHexDigits(unit));
        }
        unescapedStart = i + 1;
      }
    }
    out.writeAscii(text.substring(unescapedStart)).writeAscii('"');
  }

  /** An integer keeps all its digits. A float gets the shortest digits that round-trip. */
  static String formatNumber(String literal, PythonJson.Dialect dialect) {
    if (literal.indexOf('.') < 0 && literal.indexOf('e') < 0 && literal.indexOf('E') < 0) {
      return literal.equals("-0") ? "0" : literal;
    }
    String canonical = new String(Json.parse(literal).toCanonicalBytes(), US_ASCII);
    if (dialect == PythonJson.Dialect.JCS) {
      return canonical;
    }
    String sign = literal.startsWith("-") ? "-" : "";
    BigDecimal shortest = new BigDecimal(canonical).abs().stripTrailingZeros();
    int exponent = shortest.precision() - shortest.scale() - 1;
    if (exponent >= PLAIN_EXPONENT_MIN && exponent <= PLAIN_EXPONENT_MAX) {
      return sign + shortest.toPlainString() + (shortest.scale() > 0 ? "" : ".0");
    }
    return sign
        + shortest.movePointLeft(exponent).stripTrailingZeros().toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + (Math.abs(exponent) < 10 ? "0" : "")
        + Math.abs(exponent);
  }
}
