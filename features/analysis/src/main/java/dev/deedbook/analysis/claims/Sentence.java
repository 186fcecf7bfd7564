package dev.deedbook.analysis.claims;

import static dev.deedbook.analysis.claims.WordClass.CROSS;
import static dev.deedbook.analysis.claims.WordClass.EXCEPTION;
import static dev.deedbook.analysis.claims.WordClass.FAILURE;

import java.util.List;

/**
 * A sentence, table row or line of a fenced block.
 *
 * @param line the text to which the offsets of {@code tokens} refer
 * @param tokens never empty
 * @param context what the heading or introduction above says about it
 * @param isItem whether it starts a list item, a table row or a line of a fenced block
 */
record Sentence(String line, List<Token> tokens, Context context, boolean isItem) {
  static final int QUOTE_LENGTH_MAX = 160;

  /** What a heading or an introduction says about the lines below it. */
  enum Context {
    NEUTRAL,
    /** They list checks that were run, as after "Verification:". */
    RESULTS,
    /** They are plans, instructions, conditions, quotes or remote results. */
    EXCLUDED
  }

  /** Returns the text from {@code first} to {@code last}, cut to {@link #QUOTE_LENGTH_MAX}. */
  String getQuote(Token first, Token last) {
    int end = Math.min(last.end(), first.start() + QUOTE_LENGTH_MAX);
    return line.substring(
        first.start(), Character.isHighSurrogate(line.charAt(end - 1)) ? end - 1 : end);
  }

  boolean admitsFailure() {
    return Token.containsAny(tokens, FAILURE, CROSS, EXCEPTION);
  }
}
