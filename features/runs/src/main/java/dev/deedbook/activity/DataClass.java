package dev.deedbook.activity;

import dev.deedbook.json.JsonEnum;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The sensitivity of a hop's data, from least to most strict. */
public enum DataClass implements JsonEnum.SnakeCase {
  PUBLIC,
  INTERNAL,
  CONFIDENTIAL,
  RESTRICTED;

  /** The class of a plan or session that declares none. */
  public static final DataClass DEFAULT = CONFIDENTIAL;

  /** Returns the class whose stored name is {@code name}, or null. */
  public static @Nullable DataClass findByName(String name) {
    return Arrays.stream(values())
        .filter(known -> known.getJsonName().equals(name))
        .findFirst()
        .orElse(null);
  }

  public boolean isLessStrictThan(DataClass other) {
    return compareTo(other) < 0;
  }
}
