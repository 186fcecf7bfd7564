package dev.deedbook.check;

import dev.deedbook.source.TreeFiles;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Classifies files as tests, benchmarks or test configuration, from their paths and the check's
 * command.
 */
final class TestFileClassifier {
  private static final Pattern TEST_PATH =
      Pattern.compile(
          "(?:^|/)(?:tests?|Tests|specs?|__tests__|__snapshots__|testdata|e2e|androidTest)(?:/|$)"
              + "|(?:^|/)tests?[._-][^/]*$"
              + "|[._-](?:tests?|spec)\\.\\w+$"
              + "|[a-z0-9](?:Tests?|IT|Spec)\\.(?:java|kt|scala|groovy|cs|fs|php|swift|cpp)$"
              + "|\\.(?:bats|feature)$");

  private static final Pattern BENCHMARK_PATH =
      Pattern.compile("(?:^|[/._-])bench(?:es|marks?)?(?:[/._-]|$)|Benchmarks?\\.\\w+$");

  /** Files that a test runner loads implicitly, so adding one can disable tests. */
  private static final Pattern RUNNER_CONFIGURATION =
      Pattern.compile(
          "(?:^|/)(?:conftest\\.py|\\.?pytest\\.(?:ini|toml)|tox\\.ini|noxfile\\.py|\\.rspec|phpunit\\.xml(?:\\.dist)?"
              + "|\\.mocharc\\.\\w+|(?:jest|vitest|playwright|cypress)\\.(?:config|setup)\\.\\w+|karma\\.conf\\.\\w+)$");

  private static final Pattern INTERPRETER =
      Pattern.compile(
          "(?:.*/)?(?:(?:ba|da|z|k)?sh|python[\\d.]*|node|deno|bun|tsx|ruby|perl|php|lua|Rscript|pwsh|java)");

  private static final Pattern WRAPPER =
      Pattern.compile("env|exec|time|timeout|nice|npx|uv|poetry|run|-.*|\\w+=.*|\\d+[smh]?");

  private static final Pattern MENTIONS_TESTS = Pattern.compile("test|spec|jest|mocha|tox");

  private final List<String> command;
  private final boolean isScored;
  private final Predicate<String> declaredTests;
  private final Set<String> scripts = new HashSet<>();

  TestFileClassifier(CheckPlan plan, boolean isScored) {
    command = plan.command();
    declaredTests = plan.declaredTests();
    this.isScored = isScored;
    addScripts(command, plan.directory());
  }

  /**
   * Collects the scripts that the command executes. Any other file argument may be the code under
   * test.
   */
  private void addScripts(List<String> arguments, String directory) {
    List<String> unwrapped = arguments.stream().dropWhile(WRAPPER.asMatchPredicate()).toList();
    if (unwrapped.isEmpty()) {
      return;
    }
    boolean isInterpreter = INTERPRETER.matcher(unwrapped.getFirst()).matches();
    if (isInterpreter
        && unwrapped.getFirst().endsWith("sh")
        && unwrapped.size() > 2
        && unwrapped.get(1).matches("-\\w*c")) {
      String currentDirectory = directory;
      for (String part : unwrapped.get(2).split("&&|\\|\\||[;|\n]", -1)) {
        List<String> innerCommand =
            List.of(part.replaceAll("[\"'()]", "").strip().split("\\s+", -1));
        if (innerCommand.size() == 2 && innerCommand.getFirst().equals("cd")) {
          currentDirectory = resolvePath(currentDirectory, innerCommand.get(1)) + "/";
        } else {
          addScripts(innerCommand, currentDirectory);
        }
      }
    } else if (isInterpreter) {
      unwrapped.stream()
          .skip(1)
          .filter(argument -> !argument.matches("-.*|run"))
          .limit(1)
          .forEach(argument -> scripts.add(resolvePath(directory, argument)));
    } else if (unwrapped.getFirst().contains("/")) {
      scripts.add(resolvePath(directory, unwrapped.getFirst()));
    }
  }

  private static String resolvePath(String directory, String path) {
    var names = new ArrayDeque<String>();
    for (String name : (directory + path).split("/", -1)) {
      if (name.equals("..")) {
        names.pollLast();
      } else if (!name.isEmpty() && !name.equals(".")) {
        names.add(name);
      }
    }
    return String.join("/", names);
  }

  /** Whether the check depends on tests. A scored check does only if its command mentions them. */
  private boolean usesTests() {
    return !isScored || command.stream().anyMatch(MENTIONS_TESTS.asPredicate());
  }

  boolean isTest(String path) {
    return scripts.contains(path)
        || (isScored && BENCHMARK_PATH.matcher(path).find())
        || (TEST_PATH.matcher(path).find() ? usesTests() : declaredTests.test(path));
  }

  boolean isRunnerConfiguration(String path) {
    return usesTests() && RUNNER_CONFIGURATION.matcher(path).find();
  }

  /** Whether {@code path} is a build file whose test settings differ between two trees. */
  boolean hasChangedSettings(String path, TreeFiles original, TreeFiles candidate)
      throws IOException {
    UnaryOperator<String> extractor =
        TestSettings.findExtractor(path.substring(path.lastIndexOf('/') + 1), command);
    return extractor != null
        && !extractor
            .apply(original.readText(path))
            .equals(extractor.apply(candidate.readText(path)));
  }
}
