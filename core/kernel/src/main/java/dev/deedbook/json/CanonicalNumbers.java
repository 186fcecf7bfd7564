package dev.deedbook.json;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Formats numbers as RFC 8785 and ECMAScript specify. */
final class CanonicalNumbers {
  static final String UNSAFE_NUMBER_MESSAGE =
      "a number beyond ±(2^53 − 1) would be rounded; write it as a string";

  private static final long SAFE_MAX = (1L << 53) - 1;
  private static final int PLAIN_DIGITS_MAX = 21;
  private static final int PLAIN_LEADING_ZEROS_MAX = 5;

  private CanonicalNumbers() {}

  static boolean isSafe(long value) {
    return value >= -SAFE_MAX && value <= SAFE_MAX;
  }

  /**
   * Returns false if the canonical form would be an integer that a double cannot represent exactly.
   */
  static boolean isSafe(double value) {
    return Double.isFinite(value)
        && (Math.abs(value) <= (double) SAFE_MAX || Math.abs(value) >= 1e21);
  }

  static String formatNumber(double value) {
    if (!Double.isFinite(value)) {
      throw new JsonException("a number is too large for JSON");
    }
    if (value == 0) {
      return "0";
    }
    BigDecimal shortest = findShortestDecimal(Math.abs(value));
    String digits = shortest.unscaledValue().toString();
    int point = digits.length() - shortest.scale();
    String sign = value < 0 ? "-" : "";
    if (point >= -PLAIN_LEADING_ZEROS_MAX && point <= PLAIN_DIGITS_MAX) {
      return sign + shortest.toPlainString();
    }
    String fraction = digits.length() > 1 ? "." + digits.substring(1) : "";
    return sign + digits.charAt(0) + fraction + (point > 0 ? "e+" : "e") + (point - 1);
  }

  /** Java also prints the shortest digits, but never fewer than two: 4.9E-324 for 5e-324. */
  private static BigDecimal findShortestDecimal(double value) {
    BigDecimal digits = BigDecimal.valueOf(value).stripTrailingZeros();
    if (digits.precision() == 2) {
      BigDecimal oneDigit = digits.round(new MathContext(1, RoundingMode.HALF_EVEN));
      if (oneDigit.doubleValue() == value) {
        return oneDigit.stripTrailingZeros();
      }
    }
    return digits;
  }
}
