package dev.deedbook.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Detects the session formats that have no parser, so that an error message can name the format.
 */
public final class UnsupportedFormatDetector {
  public static final int PREFIX_BYTES = 4096;

  /** Several are one indented JSON document, so they are matched as text rather than by line. */
  private static final Map<String, String> PATTERNS_BY_NAME =
      Map.of(
          "Gemini CLI", "\"projectHash\":",
          "OpenCode", "\"(?:id|sessionID)\": ?\"ses_",
          "pi", "^\\{\"type\": ?\"session\",[^\\n]*\"cwd\":",
          "ATIF", "\"schema_version\": ?\"ATIF");

  private UnsupportedFormatDetector() {}

  /** The format of a file that starts with {@code prefix}, or null if it is none of them. */
  public static @Nullable String findName(byte[] prefix) {
    String text = new String(prefix, UTF_8);
    return new TreeMap<>(PATTERNS_BY_NAME)
        .entrySet().stream()
            .filter(format -> Pattern.compile(format.getValue()).matcher(text).find())
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(null);
  }
}
