package dev.deedbook.entry;

import dev.deedbook.json.JsonException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** The timestamp format of entries: UTC, to the millisecond, always 24 characters. */
public final class Timestamps {
  private static final String TEMPLATE = "0000-00-00T00:00:00.000Z";
  private static final Instant MIN_INCLUSIVE = Instant.ofEpochSecond(-62_167_219_200L);
  private static final Instant MAX_EXCLUSIVE = Instant.ofEpochSecond(253_402_300_800L);

  private Timestamps() {}

  /** Whether the year of {@code time} is in the range 0000 to 9999. */
  public static boolean isRepresentable(Instant time) {
    return !time.isBefore(MIN_INCLUSIVE) && time.isBefore(MAX_EXCLUSIVE);
  }

  // Loading DateTimeFormatter would add a tenth to the run time of a short command.
  public static String format(Instant time) {
    if (!isRepresentable(time)) {
      throw new JsonException("the time " + time + " is outside the years 0000 to 9999");
    }
    String text =
        LocalDateTime.ofEpochSecond(
                time.getEpochSecond(), time.getNano() / 1_000_000 * 1_000_000, ZoneOffset.UTC)
            .toString();
    return text + TEMPLATE.substring(text.length());
  }

  public static Instant parse(String text) {
    boolean matchesTemplate = text.length() == TEMPLATE.length();
    for (int i = 0; matchesTemplate && i < TEMPLATE.length(); i++) {
      matchesTemplate =
          TEMPLATE.charAt(i) == '0'
              ? text.charAt(i) >= '0' && text.charAt(i) <= '9'
              : text.charAt(i) == TEMPLATE.charAt(i);
    }
    try {
      if (matchesTemplate) {
        return LocalDateTime.of(
                parseField(text, 0, 4),
                parseField(text, 5, 7),
                parseField(text, 8, 10),
                parseField(text, 11, 13),
                parseField(text, 14, 16),
                parseField(text, 17, 19),
                parseField(text, 20, 23) * 1_000_000)
            .toInstant(ZoneOffset.UTC);
      }
    } catch (DateTimeException e) {
      throw new JsonException(
          JsonException.quoteExcerpt(text) + " is not a valid date and time", e);
    }
    throw new JsonException(
        JsonException.quoteExcerpt(text) + " is not a time like 2027-01-31T09:30:00.000Z");
  }

  private static int parseField(String text, int from, int to) {
    return Integer.parseInt(text, from, to, 10);
  }
}
