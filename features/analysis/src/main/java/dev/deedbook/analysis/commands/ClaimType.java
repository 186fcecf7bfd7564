package dev.deedbook.analysis.commands;

import dev.deedbook.json.JsonEnum;

/** What a claim is about. */
public enum ClaimType implements JsonEnum.SnakeCase {
  TESTS,
  BUILD,
  /** Format and type checks too. */
  LINT,
  COMMIT,
  PUSH
}
