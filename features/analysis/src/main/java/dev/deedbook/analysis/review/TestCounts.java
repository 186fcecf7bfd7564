package dev.deedbook.analysis.review;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;

/** The numbers of tests that a runner's summaries report. */
public record TestCounts(long passed, long failed, long skipped) {
  public TestCounts add(TestCounts other) {
    return new TestCounts(passed + other.passed, failed + other.failed, skipped + other.skipped);
  }

  /** Returns a phrase such as "12 passed, 1 failed". */
  public String toDisplayString() {
    return passed
        + " passed"
        + (failed == 0 ? "" : ", " + failed + " failed")
        + (skipped == 0 ? "" : ", " + skipped + " skipped");
  }

  JsonObject toJson() {
    return Json.newObject()
        .put("passed", passed)
        .put("failed", failed)
        .put("skipped", skipped)
        .build();
  }
}
