package dev.deedbook.decision;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Named values at the end of a record's free text. The specification's payloads have no member for
 * them, and a delivery withholds content, so this is the only field in which a customer can read
 * them.
 *
 * <p>Each is a line {@code deedbook.NAME: VALUE}, and further lines of a value start with a tab.
 * Nothing is escaped, so the redactor sees each value as it was written.
 */
final class Annotations {
  private static final String PREFIX = "\ndeedbook.";
  private static final Pattern START = Pattern.compile("\ndeedbook\\.(?=[a-z-]+: )");

  private final String text;
  private final List<Map.Entry<String, String>> values = new ArrayList<>();

  Annotations(String text) {
    this.text = text;
  }

  static Annotations parse(@Nullable String encoded) {
    String[] parts = START.split("\n" + requireNonNullElse(encoded, ""), -1);
    var annotations = new Annotations(parts[0].isEmpty() ? "" : parts[0].substring(1));
    for (int i = 1; i < parts.length; i++) {
      String[] pair = parts[i].split(": ", 2);
      annotations.add(pair[0], pair[1].replace("\n\t", "\n"));
    }
    return annotations;
  }

  /** Adds nothing if {@code value} is null or empty. */
  Annotations add(String name, @Nullable String value) {
    if (value != null && !value.isEmpty()) {
      values.add(Map.entry(name, value));
    }
    return this;
  }

  Annotations addAll(String name, List<String> items) {
    items.forEach(item -> add(name, item));
    return this;
  }

  String getText() {
    return text;
  }

  List<String> getAll(String name) {
    return values.stream()
        .filter(value -> value.getKey().equals(name))
        .map(Map.Entry::getValue)
        .toList();
  }

  @Nullable String findValue(String name) {
    return getAll(name).stream().findFirst().orElse(null);
  }

  /** Null if there is neither text nor a value. */
  @Nullable String encode() {
    // The space keeps a line of the text from being read as a value.
    var encoded =
        new StringBuilder(text.isEmpty() ? "" : ("\n" + text).replace(PREFIX, "\n deedbook."));
    for (Map.Entry<String, String> value : values) {
      encoded
          .append(PREFIX)
          .append(value.getKey())
          .append(": ")
          .append(value.getValue().replace("\n", "\n\t"));
    }
    return encoded.isEmpty() ? null : encoded.substring(1);
  }
}
