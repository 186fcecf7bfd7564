package dev.deedbook.json;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Converts the names of enum constants to their JSON names, and caches the results. */
final class JsonEnumNames {
  private static final Map<String, String> PASCAL_CASE_CACHE = new ConcurrentHashMap<>();
  private static final Map<String, String> SNAKE_CASE_CACHE = new ConcurrentHashMap<>();

  private JsonEnumNames() {}

  static String getPascalCase(String constant) {
    String cached = PASCAL_CASE_CACHE.get(constant);
    return cached != null
        ? cached
        : PASCAL_CASE_CACHE.computeIfAbsent(constant, JsonEnumNames::toPascalCase);
  }

  static String getSnakeCase(String constant) {
    String cached = SNAKE_CASE_CACHE.get(constant);
    return cached != null
        ? cached
        : SNAKE_CASE_CACHE.computeIfAbsent(constant, name -> name.toLowerCase(Locale.ROOT));
  }

  private static String toPascalCase(String constant) {
    var text = new StringBuilder();
    for (String word : constant.split("_", -1)) {
      text.append(word.charAt(0)).append(word.substring(1).toLowerCase(Locale.ROOT));
    }
    return text.toString();
  }
}
