package dev.deedbook.check;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Extracts the settings that select tests from a build file. A candidate may change the rest of the
 * file, such as its dependencies.
 */
final class TestSettings {
  private static final Pattern SECTION_START = Pattern.compile("(?m)^(?=\\[)");
  private static final Pattern RULE_START = Pattern.compile("(?m)^(?=\\S)");
  private static final Pattern TEST_TARGET_NAME = Pattern.compile("test|check|spec|verify");
  private static final Pattern TEST_SELECTION_SETTING =
      Pattern.compile(
          "(?i)skip[a-z]{0,4}tests|skipITs|maven\\.test|testFailureIgnore|<(?:skip|excludes?|includes?|excludedGroups|groups|test)>"
              + "|ignoreFailures|enabled ?= ?false|(?:ex|in)clude(?:Tests|Tags)|onlyIf"
              + "|autotests|test ?= ?false|harness ?=|add_test|enable_testing");

  private TestSettings() {}

  /**
   * Returns the settings extractor for {@code fileName}, or null if such a file has no test
   * settings.
   */
  static @Nullable UnaryOperator<String> findExtractor(String fileName, List<String> command) {
    Set<String> commandTokens =
        Set.copyOf(List.of(String.join(" ", command).split("[\\s;&|]+", -1)));
    Predicate<String> isTestTarget = TEST_TARGET_NAME.asPredicate().or(commandTokens::contains);
    return switch (fileName) {
      case "package.json" -> text -> extractPackageSettings(text, isTestTarget);
      case "pyproject.toml", "setup.cfg" ->
          text ->
              joinMatching(
                  SECTION_START.splitAsStream(text),
                  section -> section.matches("(?s)\\[tool[.:](?:pytest|tox).*"));
      case "Makefile", "makefile", "GNUmakefile", "justfile" ->
          text ->
              joinMatching(
                  RULE_START.splitAsStream(text),
                  rule -> isTestTarget.test(rule.split("[:\\s]", 2)[0]));
      case "pom.xml",
          "maven.config",
          "build.gradle",
          "build.gradle.kts",
          "Cargo.toml",
          "CMakeLists.txt" ->
          text -> joinMatching(text.lines(), TEST_SELECTION_SETTING.asPredicate());
      default -> null;
    };
  }

  private static String joinMatching(Stream<String> parts, Predicate<String> filter) {
    return parts.filter(filter).map(String::strip).collect(Collectors.joining("\n"));
  }

  private static String extractPackageSettings(String text, Predicate<String> isTestTarget) {
    try {
      Json manifest = text.isEmpty() ? Json.NULL : Json.parse(text);
      var settings = new TreeMap<String, Json>();
      Stream.of("jest", "mocha", "ava")
          .forEach(runner -> settings.put(runner, manifest.get(runner)));
      if (manifest.get("scripts") instanceof JsonObject scripts) {
        for (int i = 0; i < scripts.size(); i++) {
          if (isTestTarget.test(scripts.getName(i))) {
            settings.put("scripts." + scripts.getName(i), scripts.getValue(i));
          }
        }
      }
      return settings.toString();
    } catch (JsonException _) {
      // If the file is not valid JSON, any change counts.
      return text;
    }
  }
}
