package dev.deedbook.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Lower-case hex. {@link HexFormat} also reads upper case, which would give a hash two encodings.
 */
public final class Hex {
  private static final byte[] DIGIT_VALUES = new byte[256];

  static {
    Arrays.fill(DIGIT_VALUES, (byte) -1);
    for (int digit = 0; digit < 16; digit++) {
      DIGIT_VALUES[Character.forDigit(digit, 16)] = (byte) digit;
    }
  }

  private Hex() {}

  public static String encode(byte[] bytes) {
    JsonWriter quoted = new JsonWriter(2 * bytes.length + 2).writeHex(bytes);
    return new String(quoted.getBuffer(), 1, 2 * bytes.length, ISO_8859_1);
  }

  /** The bytes, or null if the text is not pairs of lower-case hex digits. */
  public static byte @Nullable [] decode(String text) {
    byte[] ascii = text.getBytes(UTF_8);
    return ascii.length % 2 == 0 ? decode(ascii, 0, ascii.length / 2) : null;
  }

  public static byte @Nullable [] decode(byte[] text, int from, int length) {
    var bytes = new byte[length];
    int signBits = 0;
    for (int i = 0; i < length; i++) {
      int value =
          DIGIT_VALUES[text[from + 2 * i] & 0xff] << 4
              | DIGIT_VALUES[text[from + 2 * i + 1] & 0xff];
      signBits |= value;
      bytes[i] = (byte) value;
    }
    return signBits < 0 ? null : bytes;
  }
}
