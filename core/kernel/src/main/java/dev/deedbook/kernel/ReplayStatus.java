package dev.deedbook.kernel;

import dev.deedbook.json.JsonEnum;

/** The overall result of a replay. */
public enum ReplayStatus implements JsonEnum {
  /** Every id and verdict is valid, and nothing is retracted. */
  CLEAN,
  /** Every id and verdict is valid, but some claim is retracted or depends on a retracted one. */
  TAINTED,
  INVALID
}
