package dev.deedbook.analysis.commands;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Infers what a project's task or script does from its name. */
final class TaskNames {
  private static final Pattern WORD_BOUNDARY = Pattern.compile("[^A-Za-z0-9]+|(?<=[a-z])(?=[A-Z])");
  private static final Map<String, CheckKind> KINDS_BY_WORD = createKinds();

  private static final Set<String> AGGREGATE_WORDS =
      KnownPrograms.splitWords(
          "check checks verify validate ci qa precommit prepush preflight presubmit gate");

  /** With one of these, a name such as "test-setup" does not name a check. */
  private static final Set<String> MAINTENANCE_WORDS =
      KnownPrograms.splitWords(
          "setup install clean seed reset generate gen create init up down start stop serve server list deps migrate");

  private TaskNames() {}

  private static Map<String, CheckKind> createKinds() {
    var kinds = new HashMap<String, CheckKind>();
    Map.of(
            CheckKind.TESTS,
            "t test tests runtests spec specs e2e unit unittest unittests integration coverage cov pytest jest vitest rspec phpunit",
            CheckKind.BUILD,
            "build compile bundle assemble classes jar package",
            CheckKind.LINT,
            "lint lints linter vet clippy eslint ruff flake8 biome rubocop checkstyle spotbugs pmd detekt ktlint analyze analyse",
            CheckKind.FORMAT,
            "fmt format formatting prettier spotless style",
            CheckKind.TYPES,
            "typecheck type types typing tsc mypy pyright phpstan")
        .forEach((kind, words) ->
            KnownPrograms.splitWords(words).forEach(word -> kinds.put(word, kind)));
    return kinds;
  }

  private static List<String> splitName(String name) {
    return WORD_BOUNDARY.splitAsStream(name).map(word -> word.toLowerCase(Locale.ROOT)).toList();
  }

  /** Returns what {@code name} says specifically, which is empty for a name such as "check". */
  static Set<CheckKind> findKinds(String name) {
    List<String> words = splitName(name);
    Set<CheckKind> kinds = EnumSet.noneOf(CheckKind.class);
    if (words.stream().anyMatch(MAINTENANCE_WORDS::contains)) {
      return kinds;
    }
    words.stream().map(KINDS_BY_WORD::get).filter(Objects::nonNull).forEach(kinds::add);
    // "test:types" and "compileTestJava" run no test, unlike "build-and-test".
    if (kinds.size() > 1 && !words.contains("and")) {
      kinds.remove(CheckKind.TESTS);
    }
    return kinds;
  }

  static boolean isAggregate(String name) {
    List<String> words = splitName(name);
    return words.stream().anyMatch(AGGREGATE_WORDS::contains)
        && words.stream().noneMatch(MAINTENANCE_WORDS::contains);
  }
}
