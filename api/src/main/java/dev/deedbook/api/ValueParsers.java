package dev.deedbook.api;

import dev.deedbook.entry.TimeArgumentParser;
import dev.deedbook.entry.TimeFormatException;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Parses the values of requests from text, for every interface. {@code label} names the value. */
public final class ValueParsers {
  private ValueParsers() {}

  public static long parseInteger(String label, String text) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw new InvalidRequestException(
          label + " needs a whole number, not " + JsonException.quoteExcerpt(text), e);
    }
  }

  /** A date alone is its start, or its end if {@code endOfDay} is set. */
  public static Instant parseTime(String label, String text, boolean endOfDay) {
    return translateErrors(() -> TimeArgumentParser.parseTime(label, text, endOfDay));
  }

  public static Duration parseDuration(String label, String text) {
    return translateErrors(() -> TimeArgumentParser.parseDuration(label, text));
  }

  private static <T> T translateErrors(Supplier<T> parser) {
    try {
      return parser.get();
    } catch (TimeFormatException e) {
      throw new InvalidRequestException(String.valueOf(e.getMessage()), e);
    }
  }

  /** The error quotes neither {@code text} nor a cause, since either may hold a password. */
  public static URI parseHttpUrl(String label, String text) {
    try {
      var url = new URI(text);
      if (url.getHost() != null
          && url.getRawUserInfo() == null
          && url.getRawFragment() == null
          && List.of("http", "https").contains(String.valueOf(url.getScheme()))) {
        return url;
      }
    } catch (URISyntaxException _) {
      // Reported below.
    }
    throw new InvalidRequestException(
        label + " needs an http:// or https:// address, with no password in it");
  }

  /** One of {@code constants}, in any case, with "-" for "_". */
  public static <E extends JsonEnum> E parseChoice(String label, String text, E[] constants) {
    for (E constant : constants) {
      if (formatChoice(constant).equalsIgnoreCase(text.replace('_', '-'))) {
        return constant;
      }
    }
    throw new InvalidRequestException(
        label
            + " must be one of "
            + Arrays.stream(constants)
                .map(ValueParsers::formatChoice)
                .collect(Collectors.joining(", "))
            + ", not "
            + JsonException.quoteExcerpt(text));
  }

  /** A constant as users type it. */
  public static String formatChoice(JsonEnum constant) {
    return constant.getJsonName().replace('_', '-').toLowerCase(Locale.ROOT);
  }
}
