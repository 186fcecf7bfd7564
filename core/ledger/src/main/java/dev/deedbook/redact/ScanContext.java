package dev.deedbook.redact;

import java.util.BitSet;

/** One text that is being scanned, and the secrets found in it so far. */
final class ScanContext {
  final String text;
  final BitSet masks = new BitSet(0);

  /** Where each of these rules stopped reading. None of them reads the text before that again. */
  int nameEnd;

  int privateKeyEnd;
  int manifestEnd;
  int replyEnd;
  int blockEnd;

  private final DecodedText decoded;

  ScanContext(DecodedText decoded) {
    this.decoded = decoded;
    text = decoded.text;
  }

  /** Returns 0 outside the text. */
  char charAt(int index) {
    return index >= 0 && index < text.length() ? text.charAt(index) : 0;
  }

  /** A word also starts after a percent escape, and where a colour code was removed. */
  boolean isWordStart(int index) {
    return !Ascii.isAlphanumeric(charAt(index - 1))
        || charAt(index - 3) == '%'
        || decoded.hasEditAt(index);
  }

  int skipSpaces(int index) {
    int end = index;
    while (charAt(end) == ' ' || charAt(end) == '\t') {
      end++;
    }
    return end;
  }

  /** Returns the end of the run of letters, digits and {@code punctuation} at {@code index}. */
  int skipWord(int index, String punctuation, int lengthMax) {
    int end = index;
    while (end - index < lengthMax && Ascii.isWordCharacter(charAt(end), punctuation)) {
      end++;
    }
    return end;
  }

  /**
   * Returns the start of the run of letters, digits and {@code punctuation} before {@code index}.
   */
  int skipWordBackward(int index, String punctuation, int lengthMax) {
    int start = index;
    while (index - start < lengthMax && Ascii.isWordCharacter(charAt(start - 1), punctuation)) {
      start--;
    }
    return start;
  }

  void mask(int start, int end) {
    masks.set(start, Math.max(start, end));
  }

  /** Masks a value unless it is a placeholder, such as a variable. */
  void maskLiteral(int start, int end) {
    if (end > start && !ValueHeuristics.isPlaceholder(text.substring(start, end))) {
      masks.set(start, end);
    }
  }
}
