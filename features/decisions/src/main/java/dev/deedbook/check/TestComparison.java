package dev.deedbook.check;

import dev.deedbook.decision.Baseline;
import dev.deedbook.source.Git;
import dev.deedbook.source.TreeFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The tests that a candidate changed or removed. A test that it only added is excluded.
 *
 * @param original a tree with the original version of each of {@code paths}
 * @param changes such as "removed tests/test_price.py", one for each of {@code paths}
 */
record TestComparison(TreeFiles original, Set<String> paths, List<String> changes) {

  static TestComparison compare(
      Git git, Baseline baseline, TreeFiles candidate, TestFileClassifier classifier)
      throws IOException {
    TreeFiles start = TreeFiles.list(git, baseline.start());
    TreeFiles original =
        baseline.start().equals(baseline.forkPoint())
            ? start
            : start.replaceFiles(
                path -> !start.contains(path) && !classifier.isRunnerConfiguration(path),
                TreeFiles.list(git, baseline.forkPoint()));
    var allPaths = new TreeSet<>(original.getPaths());
    allPaths.addAll(candidate.getPaths());
    var paths = new HashSet<String>();
    var changes = new ArrayList<String>();
    for (String path : allPaths) {
      if (!original.hasSameContents(path, candidate)
          && (classifier.isRunnerConfiguration(path)
              || (original.contains(path) && classifier.isTest(path))
              || classifier.hasChangedSettings(path, original, candidate))) {
        paths.add(path);
        changes.add(
            (!original.contains(path)
                    ? "added "
                    : candidate.contains(path) ? "changed " : "removed ")
                + path);
      }
    }
    return new TestComparison(original, paths, changes);
  }

  /** Returns {@code tree} with the original tests restored. */
  TreeFiles restoreTests(TreeFiles tree) throws IOException {
    return tree.replaceFiles(paths::contains, original);
  }
}
