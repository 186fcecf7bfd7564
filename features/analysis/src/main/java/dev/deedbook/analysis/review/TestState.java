package dev.deedbook.analysis.review;

import dev.deedbook.json.JsonEnum;

/** The state of the tests after the last relevant change. */
public enum TestState implements JsonEnum.SnakeCase {
  PASSED,
  FAILED,
  /** Tests ran, and the record does not show their result. */
  UNKNOWN,
  /** No test ran. */
  NONE
}
