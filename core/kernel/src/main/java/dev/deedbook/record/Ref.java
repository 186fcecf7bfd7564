package dev.deedbook.record;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonEnum;

/**
 * A typed reference to an earlier record. A record lists them in this order, without duplicates.
 */
public record Ref(Type type, Digest target) implements Comparable<Ref> {
  /** The meaning of a reference. */
  public enum Type implements JsonEnum {
    /** The target led to this record. */
    CAUSE,
    /** This record depends on the target. */
    USE,
    /** This record depends on the target, which must be sound when this record is validated. */
    REQUIRE,
    /** This record replaces the target. */
    REPLACE;

    /** Whether taint and weak evidence propagate along this reference. */
    public boolean isDependency() {
      return this == USE || this == REQUIRE;
    }
  }

  public static Ref cause(Digest target) {
    return new Ref(Type.CAUSE, target);
  }

  public static Ref use(Digest target) {
    return new Ref(Type.USE, target);
  }

  public static Ref require(Digest target) {
    return new Ref(Type.REQUIRE, target);
  }

  public static Ref replace(Digest target) {
    return new Ref(Type.REPLACE, target);
  }

  @Override
  public int compareTo(Ref other) {
    return type != other.type ? type.compareTo(other.type) : target.compareTo(other.target);
  }
}
