package dev.deedbook.analysis.review;

import dev.deedbook.json.JsonEnum;

/** The result of one run of a check. */
public enum CheckVerdict implements JsonEnum.SnakeCase {
  PASSED,
  UNKNOWN,
  FAILED,
  DENIED,
  /** The command did not start, or found nothing to check. */
  NOT_RUN;

  public boolean hasStarted() {
    return this != DENIED && this != NOT_RUN;
  }
}
