package dev.deedbook.record;

import dev.deedbook.json.JsonEnum;

/** The evidence class of a record, strongest first. */
public enum Evidence implements JsonEnum {
  DETERMINISTIC,
  VERIFIED,
  REPORTED,
  INFERRED,
  ASSUMED;

  public boolean isWeakerThan(Evidence other) {
    return compareTo(other) > 0;
  }
}
