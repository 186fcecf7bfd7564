package dev.deedbook.json;

import org.jspecify.annotations.Nullable;

/** The order of strings in the specification's sorted lists: by code point, with null first. */
public final class CodePointOrder {
  private CodePointOrder() {}

  public static int compare(@Nullable String left, @Nullable String right) {
    if (left == null || right == null) {
      return Boolean.compare(left != null, right != null);
    }
    for (int i = 0; i < Math.min(left.length(), right.length()); i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }
}
