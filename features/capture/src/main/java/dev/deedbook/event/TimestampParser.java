package dev.deedbook.event;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.entry.Timestamps;
import dev.deedbook.json.Json;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses the timestamps that agents write. A timestamp without an offset is rejected. */
final class TimestampParser {
  private static final Pattern WITH_OFFSET =
      Pattern.compile("(?i)([0-9-]{10})[T ]([0-9:.,]+) ?(Z|UTC|GMT|[+-][0-9:]+)");

  /**
   * Seconds or milliseconds since the epoch. The digit count distinguishes them from 2001 to 2286.
   */
  private static final Pattern SINCE_EPOCH =
      Pattern.compile("([1-9][0-9]{9})(?:([0-9]{3})|\\.([0-9]+))?");

  private TimestampParser() {}

  /** Returns null if {@code value} is not a timestamp that a ledger can store. */
  static @Nullable Instant read(Json value) {
    String text = value instanceof Json.Text ? value.asText().strip() : value.toString();
    try {
      Instant time = parse(text);
      return time != null && Timestamps.isRepresentable(time) ? time : null;
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static @Nullable Instant parse(String text) {
    Matcher dateTimeMatch = WITH_OFFSET.matcher(text);
    if (dateTimeMatch.matches()) {
      return LocalDateTime.parse(
              dateTimeMatch.group(1) + "T" + dateTimeMatch.group(2).replace(',', '.'))
          .toInstant(
              Character.isLetter(dateTimeMatch.group(3).charAt(0))
                  ? ZoneOffset.UTC
                  : ZoneOffset.of(dateTimeMatch.group(3)));
    }
    Matcher epochMatch = SINCE_EPOCH.matcher(text);
    if (!epochMatch.matches()) {
      return null;
    }
    String fraction =
        requireNonNullElse(epochMatch.group(2), requireNonNullElse(epochMatch.group(3), ""));
    return Instant.ofEpochMilli(
        Long.parseLong(epochMatch.group(1) + (fraction + "000").substring(0, 3)));
  }
}
