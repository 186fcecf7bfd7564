package dev.deedbook.redact;

import java.util.BitSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Matches a user's pattern in time linear in the text. Thread-safe.
 *
 * <p>{@code java.util.regex} is the faster engine on nearly all text, but it backtracks and
 * recurses. So it may read only a fixed number of characters per character of text. If it exceeds
 * that budget or overflows the stack, {@link NfaMatcher} searches the rest.
 */
final class UserPattern {
  private static final int READS_PER_CHARACTER = 64;

  private final Pattern pattern;

  /** Compiled on first use, which most processes never reach. */
  private volatile @Nullable Nfa nfa;

  UserPattern(Pattern pattern) {
    this.pattern = pattern;
  }

  void markMatches(String text, BitSet masks) {
    int searchedEnd = 0;
    try {
      for (Matcher match = pattern.matcher(new BudgetedText(text)); match.find(); ) {
        int group = findSecretGroup(match);
        masks.set(match.start(group), match.end(group));
        searchedEnd = match.end();
      }
    } catch (BudgetExceededException | StackOverflowError _) {
      Nfa compiled = nfa;
      if (compiled == null) {
        compiled = Nfa.compile(pattern);
        nfa = compiled;
      }
      NfaMatcher.markMatches(compiled, text, searchedEnd, masks);
    }
  }

  /** Returns the first group that took part in {@code match}, or 0 for the whole match. */
  static int findSecretGroup(MatchResult match) {
    for (int group = 1; group <= match.groupCount(); group++) {
      if (match.start(group) >= 0) {
        return group;
      }
    }
    return 0;
  }

  private static final class BudgetExceededException extends RuntimeException {
    private static final long serialVersionUID = 1;

    BudgetExceededException() {
      super(null, null, false, false);
    }
  }

  private static final class BudgetedText implements CharSequence {
    private final String text;
    private long remainingReads;

    BudgetedText(String text) {
      this.text = text;
      remainingReads = (text.length() + 64L) * READS_PER_CHARACTER;
    }

    @Override
    public char charAt(int index) {
      if (--remainingReads < 0) {
        throw new BudgetExceededException();
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
