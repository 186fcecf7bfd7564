package dev.deedbook.decision;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.json.Json;
import dev.deedbook.payload.Grade;
import dev.deedbook.source.Git;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A candidate's changes to the tests that evaluate it.
 *
 * @param base the commit or tree that it was compared with
 * @param changes such as "removed tests/test_price.py"
 * @param originalOutcome the outcome of the same command with the original tests; null if it was
 *     not run
 */
public record TestChanges(
    String base, List<String> changes, Grade.@Nullable Categorical originalOutcome) {
  private static final int CHANGES_MAX = 20;

  public TestChanges {
    changes = List.copyOf(changes);
  }

  /** Lists only the first changes, so that removing a large suite does not make a large record. */
  public static TestChanges summarize(
      String base, List<String> changes, Grade.@Nullable Categorical originalOutcome) {
    var listed = new ArrayList<>(changes.subList(0, Math.min(CHANGES_MAX, changes.size())));
    if (changes.size() > CHANGES_MAX) {
      listed.add("and " + (changes.size() - CHANGES_MAX) + " more");
    }
    return new TestChanges(base, listed, originalOutcome);
  }

  static @Nullable TestChanges read(Annotations annotations) {
    List<String> changes = annotations.getAll("test-change");
    String outcome = annotations.findValue("original-tests");
    return changes.isEmpty()
        ? null
        : new TestChanges(
            requireNonNullElse(annotations.findValue("base"), ""),
            changes,
            Arrays.stream(Grade.Categorical.values())
                .filter(mark -> mark.getJsonName().equals(outcome))
                .findFirst()
                .orElse(null));
  }

  void addTo(Annotations annotations) {
    annotations
        .add("base", base)
        .addAll("test-change", changes)
        .add("original-tests", originalOutcome == null ? null : originalOutcome.getJsonName());
  }

  public boolean passesOriginalTests() {
    return originalOutcome == Grade.Categorical.PASSED;
  }

  /** Returns a verb phrase to follow "the candidate", such as "removed tests/a.py since 1a2b3c". */
  public String describe() {
    return String.join(", ", changes)
        + " since "
        + Git.abbreviateId(base)
        + (originalOutcome == null
            ? ""
            : "; with the original tests: " + originalOutcome.toDisplayString());
  }

  public Json toJson() {
    return Json.newObject()
        .put("base", base)
        .put("changes", Json.arrayOf(changes, Json::of))
        .put("original_tests", originalOutcome == null ? null : originalOutcome.getJsonName())
        .build();
  }
}
