package dev.deedbook.ledger.metadata;

import dev.deedbook.json.JsonEnum;

/** The outcome of an action or a write. */
public enum Outcome implements JsonEnum.SnakeCase {
  SUCCEEDED,
  FAILED,
  /** A person or the system refused it. */
  DENIED,
  /** The verifier rejected the record, or the write was refused. */
  REJECTED,
  /** An action with no outcome yet. */
  OPEN
}
