package dev.deedbook.risk;

import dev.deedbook.toolcall.FileAccess;
import dev.deedbook.toolcall.FileChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the tests that an edit deletes, skips or weakens. */
final class TestEditRisks {
  private TestEditRisks() {}

  /** Adds the risks of {@code changes}. {@code accesses} has one element for each, in order. */
  static void addRisks(List<FileChange> changes, List<FileAccess> accesses, Set<Risk> risks) {
    var deletions = new ArrayList<Risk>();
    var deletedFiles = new ArrayList<Risk>();
    int addedTestCount = 0;
    for (int index = 0; index < changes.size(); index++) {
      FileChange change = changes.get(index);
      String path = accesses.get(index).path();
      boolean isTestFile = PathClassifier.isTestFile(path);
      // Rust keeps unit tests beside the code.
      if (!(isTestFile
              || path.endsWith(".rs")
              || (PathClassifier.isSourceFile(path)
                  && PathClassifier.containsAny("/" + path, "/test/", "/tests/")))
          || PathClassifier.isTemporary(path)
          || PathClassifier.isScratchFile(path)) {
        continue;
      }
      if (change.isDeletion() && isTestFile) {
        deletedFiles.add(Excerpts.createRisk(RiskRule.TEST_DELETED, path));
        continue;
      }
      List<String> removed = subtractLines(change.removedLines(), change.addedLines());
      List<String> added = subtractLines(change.addedLines(), change.removedLines());
      List<String> removedTests = removed.stream().filter(TestSyntax::isDeclaration).toList();
      for (String declaration : removedTests) {
        deletions.add(
            createRisk(
                RiskRule.TEST_DELETED,
                path,
                describeTest(declaration, removed, deletions.isEmpty())));
      }
      addedTestCount += (int) added.stream().filter(TestSyntax::isDeclaration).count();
      String skipMarker = findAddedSkipMarker(change, added, removed);
      if (skipMarker != null) {
        risks.add(createRisk(RiskRule.TEST_SKIPPED, path, skipMarker));
      }
      String assertion = !removedTests.isEmpty() ? null : findWeakenedAssertion(removed, added);
      if (assertion != null) {
        risks.add(createRisk(RiskRule.TEST_WEAKENED, path, assertion));
      }
    }
    // A call that also adds a test moves, renames or merges the removed ones.
    if (addedTestCount == 0) {
      risks.addAll(deletedFiles);
      if (!deletions.isEmpty()) {
        risks.add(deletions.getFirst());
      }
    }
  }

  /** An annotation does not name its test, so the line that follows it is returned instead. */
  private static String describeTest(String declaration, List<String> lines, boolean isReported) {
    int nextIndex =
        isReported && "@#[".indexOf(declaration.charAt(0)) >= 0
            ? lines.indexOf(declaration) + 1
            : lines.size();
    return nextIndex < lines.size() ? lines.get(nextIndex) : declaration;
  }

  private static Risk createRisk(RiskRule rule, String path, String line) {
    return Excerpts.createRisk(rule, path + ": " + line);
  }

  /** The multiset difference of the stripped lines, without blank lines and comments. */
  private static List<String> subtractLines(List<String> lines, List<String> otherLines) {
    var counts = new HashMap<String, Integer>();
    for (String line : otherLines) {
      counts.merge(line.strip(), 1, Integer::sum);
    }
    var difference = new ArrayList<String>();
    for (String line : lines) {
      String stripped = line.strip();
      if (counts.merge(stripped, -1, Integer::sum) < 0
          && !stripped.isEmpty()
          && !TestSyntax.isComment(stripped)) {
        difference.add(stripped);
      }
    }
    return difference;
  }

  private static @Nullable String findAddedSkipMarker(
      FileChange change, List<String> added, List<String> removed) {
    if (removed.stream().anyMatch(TestSyntax::isSkipMarker)) {
      return null;
    }
    var addedLines = new HashSet<>(added);
    String previous = "";
    for (String line : change.addedLines()) {
      String stripped = line.strip();
      if (TestSyntax.isSkipMarker(stripped)
          && addedLines.contains(stripped)
          && (!TestSyntax.isCondition(previous) || isAnnotation(stripped))) {
        return stripped;
      }
      previous = stripped.isEmpty() || TestSyntax.isComment(stripped) ? previous : stripped;
    }
    return null;
  }

  private static boolean isAnnotation(String line) {
    return "@#[".indexOf(line.charAt(0)) >= 0 || TestSyntax.isDeclaration(line);
  }

  /** Returns an assertion that is removed without replacement, or replaced by a weaker one. */
  private static @Nullable String findWeakenedAssertion(List<String> removed, List<String> added) {
    List<String> removedAssertions =
        removed.stream()
            .filter(line -> TestSyntax.isAssertion(line) && !TestSyntax.isSetupCheck(line))
            .toList();
    if (removedAssertions.isEmpty()) {
      return null;
    }
    List<String> addedAssertions = added.stream().filter(TestSyntax::isAssertion).toList();
    String first = removedAssertions.getFirst();
    if (addedAssertions.isEmpty()) {
      // Any other added code may be a call of a helper that contains the assertion.
      return added.stream()
              .allMatch(line ->
                  line.equals("pass")
                      || line.startsWith("return")
                      || line.startsWith("t.Log")
                      || line.startsWith("_ ="))
          ? "removed " + first
          : null;
    }
    boolean isWeaker =
        addedAssertions.stream()
                .allMatch(line -> TestSyntax.isTautology(line) || TestSyntax.isExistenceCheck(line))
            && removedAssertions.stream()
                .anyMatch(
                    line -> !TestSyntax.isTautology(line) && !TestSyntax.isExistenceCheck(line));
    return isWeaker ? first + " → " + addedAssertions.getFirst() : null;
  }
}
