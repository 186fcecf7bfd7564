package dev.deedbook.record;

import dev.deedbook.json.JsonEnum;

/** The role of an author. The specification calls it the author's type. */
public enum Role implements JsonEnum {
  USER,
  PROVIDER,
  SYSTEM,
  EXECUTOR,
  VERIFIER
}
