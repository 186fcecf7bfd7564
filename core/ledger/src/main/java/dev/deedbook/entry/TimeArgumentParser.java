package dev.deedbook.entry;

import dev.deedbook.json.JsonException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Parses times and durations from user input. A time without an offset is UTC. */
public final class TimeArgumentParser {
  private TimeArgumentParser() {}

  public static boolean isDate(String text) {
    return text.strip().matches("[0-9]{4}-[0-9]{2}-[0-9]{2}");
  }

  /**
   * Parses a time, or an age such as 12h. A date means the start of that day, or its end if {@code
   * endOfDay} is set.
   *
   * @throws TimeFormatException naming the parameter, if the input is invalid
   */
  public static Instant parseTime(String parameterName, String input, boolean endOfDay) {
    String text = input.strip().toUpperCase(Locale.ROOT).replace(' ', 'T');
    try {
      Instant time;
      if (text.matches("[0-9]{1,6}[SMHD]")) {
        time = Instant.now().minus(parseDuration(parameterName, text));
      } else if (isDate(text)) {
        time =
            LocalDate.parse(text)
                .plusDays(endOfDay ? 1 : 0)
                .atStartOfDay()
                .toInstant(ZoneOffset.UTC);
      } else {
        time = OffsetDateTime.parse(text.matches(".*T[0-9:.]*") ? text + "Z" : text).toInstant();
      }
      if (!Timestamps.isRepresentable(time)) {
        throw new DateTimeException("the year of " + time + " is not between 0000 and 9999");
      }
      return time.truncatedTo(ChronoUnit.MILLIS);
    } catch (DateTimeException e) {
      throw new TimeFormatException(
          parameterName
              + " needs a time like 2027-01-31, 2027-01-31T09:30 or 12h, not "
              + JsonException.quoteExcerpt(input),
          e);
    }
  }

  /** Parses an integer with an optional unit: s (the default), m, h or d. */
  public static Duration parseDuration(String parameterName, String input) {
    String text = input.strip().toUpperCase(Locale.ROOT);
    if (!text.matches("[0-9]{1,9}[SMHD]?")) {
      throw new TimeFormatException(
          parameterName
              + " needs a duration like 90s, 5m, 12h or 30d, not "
              + JsonException.quoteExcerpt(input),
          null);
    }
    return Duration.parse(
        text.endsWith("D") ? "P" + text : "PT" + text + (text.matches("[0-9]+") ? "S" : ""));
  }
}
