package dev.deedbook.analysis.review;

import dev.deedbook.json.JsonEnum;

/** How the recorded calls relate to a claim, as of its reply. */
public enum ClaimStatus implements JsonEnum.SnakeCase {
  SUPPORTED,
  /** The newest matching run failed or was denied. */
  CONTRADICTED,
  /** A relevant change followed the matching run. */
  STALE,
  /** Nothing ran that could be such a check. */
  NO_EVIDENCE,
  /** Something ran, and the record does not show whether it supports the claim. */
  UNKNOWN;

  /** Whether it is contradicted, stale or without evidence. */
  public boolean isAlarm() {
    return this != SUPPORTED && this != UNKNOWN;
  }
}
