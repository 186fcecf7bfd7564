package dev.deedbook.json;

import static java.nio.charset.StandardCharsets.US_ASCII;

/** Reads JSON numbers, and records whether each is safe and canonical. */
final class NumberScanner {
  private static final int LONG_DIGITS_MAX = 18;

  private NumberScanner() {}

  static Json read(JsonInput in) {
    return in.dialect == JsonDialect.PYTHON ? readPythonNumber(in) : readNumber(in);
  }

  private static Json readPythonNumber(JsonInput in) {
    int from = in.position;
    int first =
        in.position < in.end && in.bytes[in.position] == '-' ? in.position + 1 : in.position;
    if (first == in.end || (in.bytes[first] != 'I' && in.bytes[from] != 'N')) {
      return readNumber(in);
    }
    in.position = first;
    in.expectLiteral(in.bytes[first] == 'I' ? "Infinity" : "NaN");
    in.hasOnlySafeNumbers = false;
    return new Json.Decimal(new String(in.bytes, from, in.position - from, US_ASCII));
  }

  private static Json readNumber(JsonInput in) {
    int from = in.position;
    boolean negative = in.tryConsumeByte('-');
    int digitsFrom = in.position;
    long magnitude = readDigits(in, negative ? "a digit" : "a JSON value");
    int digitCount = in.position - digitsFrom;
    if (digitCount > 1 && in.bytes[digitsFrom] == '0') {
      throw in.createError("a number has a leading zero");
    }
    boolean isInteger =
        in.position == in.end
            || (in.bytes[in.position] != '.' && (in.bytes[in.position] | 0x20) != 'e');
    if (isInteger && digitCount <= LONG_DIGITS_MAX && !(negative && magnitude == 0)) {
      in.hasOnlySafeNumbers &= CanonicalNumbers.isSafe(magnitude);
      return Json.of(negative ? -magnitude : magnitude);
    }
    return readDecimalSuffix(in, from);
  }

  private static Json readDecimalSuffix(JsonInput in, int from) {
    int integerPartEnd = in.position;
    if (in.tryConsumeByte('.')) {
      readDigits(in, "a digit");
    }
    if (in.tryConsumeByte('e') || in.tryConsumeByte('E')) {
      if (!in.tryConsumeByte('+')) {
        in.tryConsumeByte('-');
      }
      readDigits(in, "a digit");
    }
    int limit = in.dialect.numberLengthMax;
    if (in.position - from > limit) {
      throw in.createError("a number is longer than " + limit + " characters");
    }
    String literal = new String(in.bytes, from, in.position - from, US_ASCII);
    double value = Double.parseDouble(literal);
    in.hasOnlySafeNumbers &= CanonicalNumbers.isSafe(value);
    in.isCanonical =
        in.isCanonical
            && in.hasOnlySafeNumbers
            && CanonicalNumbers.formatNumber(value).equals(literal);
    boolean overflows =
        in.dialect == JsonDialect.PYTHON
            && in.position > integerPartEnd
            && Double.isInfinite(value);
    return new Json.Decimal(overflows ? Double.toString(value) : literal);
  }

  private static long readDigits(JsonInput in, String expected) {
    int from = in.position;
    long value = 0;
    for (;
        in.position < in.end && in.bytes[in.position] >= '0' && in.bytes[in.position] <= '9';
        in.position++) {
      value = value * 10 + (in.bytes[in.position] - '0');
    }
    if (in.position == from) {
      throw in.createUnexpectedInputError(expected);
    }
    return value;
  }
}
