package dev.deedbook.activity;

import dev.deedbook.json.JsonException;

/** A ledger contains run records that the scheduler cannot have written. */
public final class MalformedRunException extends RuntimeException {
  private static final long serialVersionUID = 1;

  MalformedRunException(String message) {
    super(message);
  }

  MalformedRunException(JsonException cause) {
    super(cause.getMessage(), cause);
  }
}
