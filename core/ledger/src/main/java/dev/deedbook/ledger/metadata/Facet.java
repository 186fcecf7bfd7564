package dev.deedbook.ledger.metadata;

import dev.deedbook.json.JsonEnum;

/** A dimension by which entries are filtered and counted. */
public enum Facet implements JsonEnum.SnakeCase {
  /** The agent session. */
  SESSION,
  /** The run, with all that its tasks recorded. */
  RUN,
  /** The name stated in an action, or else the author. */
  ACTOR,
  /** The tool or action. */
  TOOL,
  /** The file, command or other thing that an action is about. */
  TARGET,
  /** The kind of record in lower case, or "event". */
  KIND,
  /** See {@link Outcome}. */
  OUTCOME
}
