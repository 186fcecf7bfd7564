package dev.deedbook.analysis.claims;

import java.util.List;

/**
 * A term, code span, quotation or symbol of a line.
 *
 * @param text the content of a code span, or else the token in lower case
 * @param classes the union of the masks of its word classes
 * @param start the offset of its first character in the line
 * @param end the offset after its last character
 */
record Token(String text, long classes, int start, int end) {
  Token(String text, WordClass wordClass, int start, int end) {
    this(text, wordClass.mask, start, end);
  }

  boolean is(WordClass wordClass) {
    return (classes & wordClass.mask) != 0;
  }

  boolean isAny(WordClass... wordClasses) {
    for (WordClass wordClass : wordClasses) {
      if (is(wordClass)) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether this token is {@code term}, outside a code span. */
  boolean hasText(String term) {
    return text.equals(term) && !is(WordClass.CODE);
  }

  /** Returns the index of the first token that has one of {@code wordClasses}, or -1. */
  static int indexOf(List<Token> tokens, WordClass... wordClasses) {
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).isAny(wordClasses)) {
        return i;
      }
    }
    return -1;
  }

  static boolean containsAny(List<Token> tokens, WordClass... wordClasses) {
    return indexOf(tokens, wordClasses) >= 0;
  }

  static boolean containsOnly(List<Token> tokens, WordClass... wordClasses) {
    for (Token token : tokens) {
      if (!token.isAny(wordClasses)) {
        return false;
      }
    }
    return true;
  }
}
