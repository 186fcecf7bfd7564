package dev.deedbook.analysis.commands;

import dev.deedbook.toolcall.PortablePaths;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * The part of a project that a check covers.
 *
 * @param directory where it runs
 * @param targets the files, directories or packages that it names, resolved against {@code
 *     directory}
 * @param filters the flags that select less, each with its value
 * @param variants the other flags and variables that can change the result
 */
public record CheckSelection(
    String directory, List<String> targets, Set<String> filters, Set<String> variants) {
  /** Flags that change only the output, the order, or the limits. */
  private static final Pattern IRRELEVANT_FLAG =
      Pattern.compile(
          "--|-(?:v+|q+|[xsBe]|[xsvq]{2,3}|r[a-zA-Z]|json|failfast|cover\\w*|count|timeout|parallel|p|n|j\\d*|o|ntp)"
              + "|--(?:verbose|verbosity|quiet|silent|tb|colou?r|no-colou?r|no-header|reporter|format|output-format|cov\\S*|nocapture|no-fail-fast"
              + "|batch-mode|maxfail|timeout|run|offline|locked|console|no-daemon|runInBand|watch|watchAll|bail|output-on-failure|nologo|fix|write|check|noEmit|pretty|durations)");

  private static final Set<String> FILTER_FLAGS =
      KnownPrograms.splitWords(
          "-run -skip -short -k -m -t -g -Dtest -Dit.test -pl -R -only-testing --grep --filter -F --tests --testNamePattern "
              + "--test-name-pattern --deselect --ignore --lf --last-failed --lib --test --bin --doc --package "
              + "--project --projects --example --gtest_filter --changed --onlyChanged --testPathPattern --testPathPatterns --testsuite --group");

  private static final Set<String> VALUE_FLAGS =
      KnownPrograms.splitWords(
          "-run -skip -tags -count -timeout -parallel -p -n -k -m -t -g -o -c -j -pl -R -F -W -D --grep --filter --tests --test --bin "
              + "--features --tb --reporter --format --output-format --ignore --deselect --package --project --projects --config --timeout "
              + "--maxfail --testNamePattern --test-name-pattern --testPathPattern --testsuite --group --example --test-dir --build "
              + "--manifest-path --configuration --verbosity --logger --target --import --require --max-warnings --durations");

  private static final Pattern IRRELEVANT_VARIABLE =
      Pattern.compile("CACHE|TMP|DIR|PATH|HOME|COLOR|LOG|^CI$|BACKTRACE");

  /** The directory names that conventionally hold a whole suite or all sources. */
  private static final Set<String> SUITE_DIRECTORIES =
      Set.of("...", "test", "tests", "spec", "src", "__tests__");

  static CheckSelection parse(
      String runner, List<String> arguments, List<String> assignments, String directory) {
    var targets = new ArrayList<String>();
    var filters = new TreeSet<String>();
    var variants = new TreeSet<String>();
    for (Iterator<String> words = arguments.iterator(); words.hasNext(); ) {
      String word = words.next();
      int equalsIndex = word.indexOf('=');
      String name = equalsIndex < 0 ? word : word.substring(0, equalsIndex);
      String flag =
          equalsIndex < 0 && VALUE_FLAGS.contains(name) && words.hasNext()
              ? name + "=" + words.next()
              : word;
      if (!word.startsWith("-")) {
        if (!word.equals("run") && !word.equals("discover")) {
          targets.add(PortablePaths.resolve(directory, word));
        }
      } else if (FILTER_FLAGS.contains(name)
          || flag.startsWith("--workspace=")
          || (name.equals("-p") && runner.startsWith("cargo"))) {
        filters.add(flag);
      } else if (!IRRELEVANT_FLAG.matcher(name).matches()) {
        variants.add(flag);
      }
    }
    for (String assignment : assignments) {
      if (!IRRELEVANT_VARIABLE.matcher(assignment.split("=", 2)[0]).find()) {
        variants.add(assignment);
      }
    }
    if (targets.isEmpty() && runner.equals("go test")) {
      targets.add(directory);
    }
    return new CheckSelection(directory, targets, filters, variants);
  }

  /** Whether it names only some of the files, packages or tests in its directory. */
  public boolean isPartial() {
    return !filters.isEmpty() || !(targets.isEmpty() || targets.stream().anyMatch(this::isSuite));
  }

  private boolean isSuite(String target) {
    return target.equals(directory)
        || target.endsWith(".sln")
        || SUITE_DIRECTORIES.contains(PortablePaths.relativize(directory, target));
  }

  /**
   * Whether it selects everything that {@code other} does.
   *
   * @param isRecursive false if, as in Go, a directory includes those below it only with "..."
   */
  public boolean includes(CheckSelection other, boolean isRecursive) {
    if (!other.filters.containsAll(filters)) {
      return false;
    }
    if (targets.isEmpty()) {
      return directory.equals(other.directory);
    }
    return (other.targets.isEmpty() ? List.of(other.directory) : other.targets)
        .stream()
            .allMatch(target ->
                targets.stream().anyMatch(own -> includesTarget(own, target, isRecursive)));
  }

  private static boolean includesTarget(String own, String target, boolean isRecursive) {
    if (own.equals(target) || target.startsWith(own + "::")) {
      return true;
    }
    return own.endsWith("...")
        ? PortablePaths.isInside(
            PortablePaths.resolve(null, own.substring(0, own.length() - "...".length())), target)
        : isRecursive && PortablePaths.isInside(own, target);
  }
}
