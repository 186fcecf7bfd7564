package dev.deedbook.json;

import org.jspecify.annotations.Nullable;

/**
 * Iterates over the members of an object with known member names. The caller reads each value.
 * Members that are out of keyword order mark the input as not canonical.
 */
public final class MemberCursor {
  private final JsonInput in;
  private final JsonKeywords names;
  private int currentIndex = -1;
  private int seenMask;

  MemberCursor(JsonInput in, JsonKeywords names) {
    this.in = in;
    this.names = names;
  }

  /** Moves to the next member's value, or past the end of the object. */
  public boolean nextMember() {
    if (!(currentIndex < 0 ? in.beginContainer('{', '}') : in.hasNextItem('}'))) {
      return false;
    }
    int previous = currentIndex;
    currentIndex = names.read(in, currentIndex + 1, "unknown member ");
    in.isCanonical &= currentIndex >= previous;
    if ((seenMask & 1 << currentIndex) != 0) {
      throw in.createError("member \"" + getName() + "\" appears twice");
    }
    seenMask |= 1 << currentIndex;
    in.expect(':');
    return true;
  }

  public String getName() {
    return names.getKeyword(currentIndex);
  }

  /** Returns {@code value}, or throws if it is null because the member {@code name} was absent. */
  public <T> T requireMember(@Nullable T value, String name) {
    if (value == null) {
      throw in.createError("member \"" + name + "\" is missing");
    }
    return value;
  }
}
