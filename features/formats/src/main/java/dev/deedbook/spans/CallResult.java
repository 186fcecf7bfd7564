package dev.deedbook.spans;

import dev.deedbook.json.Json;

/**
 * How a call ended, as far as the spans state it.
 *
 * @param output JSON null if the spans hold none
 */
record CallResult(Status status, Json output) {
  enum Status {
    SUCCEEDED,
    FAILED,
    DENIED_BY_USER,
    /** By a rule or a hook, or by a party that the spans do not name. */
    DENIED,
    OPEN
  }

  CallResult withStatus(Status replacement) {
    return new CallResult(replacement, output);
  }

  /** Leaves a call open whose span has no error, but no evidence that its tool finished either. */
  CallResult requireCompletion(boolean completed) {
    return status == Status.SUCCEEDED && !completed ? withStatus(Status.OPEN) : this;
  }
}
