package dev.deedbook.api;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks for the constructors of requests. Errors name a component by its command-line option. */
public final class RequestChecks {
  private RequestChecks() {}

  public static void require(boolean condition, String message) {
    if (!condition) {
      throw new InvalidRequestException(message);
    }
  }

  public static <T> T requirePresent(@Nullable T value, String option) {
    if (value == null) {
      throw new InvalidRequestException("--" + option + " is missing");
    }
    return value;
  }

  /** Whether a component is set: not null, not false, and not an empty list. */
  public static boolean isSet(@Nullable Object value) {
    return value != null && !value.equals(false) && !value.equals(List.of());
  }

  /** Refuses two of {@code values} being set. {@code options} names them, separated by spaces. */
  public static void requireAtMostOne(String options, @Nullable Object... values) {
    String[] names = options.split(" ", -1);
    var given = new ArrayList<String>();
    for (int i = 0; i < values.length; i++) {
      if (isSet(values[i])) {
        given.add("--" + names[i]);
      }
    }
    require(given.size() < 2, String.join(" and ", given) + " cannot be given together");
  }

  /** Returns {@code value}, or {@code defaultValue} if it is null, once it is within the range. */
  public static long requireInRange(
      String option, @Nullable Long value, long min, long max, long defaultValue) {
    long number = value != null ? value : defaultValue;
    if (number < min || number > max) {
      throw new InvalidRequestException(
          "--" + option + " needs a whole number from " + min + " to " + max + ", not " + number);
    }
    return number;
  }
}
