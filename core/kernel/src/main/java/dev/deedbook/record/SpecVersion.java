package dev.deedbook.record;

import dev.deedbook.json.JsonEnum;

/** The versions of the specification that can be replayed, oldest first. */
public enum SpecVersion implements JsonEnum {
  V0_3("0.3"),
  V0_4("0.4");

  public static final SpecVersion CURRENT = V0_4;

  private final String version;

  SpecVersion(String version) {
    this.version = version;
  }

  @Override
  public String getJsonName() {
    return version;
  }
}
