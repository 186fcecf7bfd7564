package dev.deedbook.redact;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A built-in pattern that is compiled on first use, which reduces the start-up time of a hook. */
final class LazyPattern {
  /** The most text that one attempt can read, which keeps the total time linear. */
  private static final int WINDOW_LENGTH = 1000;

  private final String regex;
  private volatile @Nullable Pattern pattern;

  LazyPattern(String regex) {
    this.regex = regex;
  }

  Matcher createMatcher(String text) {
    Pattern compiled = pattern;
    if (compiled == null) {
      compiled = Pattern.compile(regex);
      pattern = compiled;
    }
    return compiled.matcher(text);
  }

  boolean matches(String text) {
    return createMatcher(text).matches();
  }

  /** Returns the match that starts at {@code index}, or null. Lookbehind sees the earlier text. */
  @Nullable Matcher matchAt(String text, int index) {
    Matcher matcher =
        createMatcher(text)
            .region(Math.min(text.length(), index), Math.min(text.length(), index + WINDOW_LENGTH))
            .useTransparentBounds(true);
    return matcher.lookingAt() ? matcher : null;
  }
}
