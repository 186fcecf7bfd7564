package dev.deedbook.analysis.claims;

import static dev.deedbook.analysis.claims.WordClass.CODE;
import static dev.deedbook.analysis.claims.WordClass.CONDITION;
import static dev.deedbook.analysis.claims.WordClass.CONJUNCTION;
import static dev.deedbook.analysis.claims.WordClass.CONTRAST;
import static dev.deedbook.analysis.claims.WordClass.EXECUTED;
import static dev.deedbook.analysis.claims.WordClass.IMPERATIVE;
import static dev.deedbook.analysis.claims.WordClass.IMPERATIVE_OR_NOUN;
import static dev.deedbook.analysis.claims.WordClass.MODAL;
import static dev.deedbook.analysis.claims.WordClass.MODIFIER;
import static dev.deedbook.analysis.claims.WordClass.NEGATION;
import static dev.deedbook.analysis.claims.WordClass.NUMBER;
import static dev.deedbook.analysis.claims.WordClass.PARTIAL;
import static dev.deedbook.analysis.claims.WordClass.PAST;
import static dev.deedbook.analysis.claims.WordClass.PREPOSITION;
import static dev.deedbook.analysis.claims.WordClass.PUNCTUATION;
import static dev.deedbook.analysis.claims.WordClass.REMOTE;
import static dev.deedbook.analysis.claims.WordClass.REPORTING;
import static dev.deedbook.analysis.claims.WordClass.TESTS;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tokens of a sentence between two separators.
 *
 * @param separator what precedes it
 * @param tokens never empty
 * @param parenthetical the tokens that it has in parentheses, which are not in {@code tokens}
 * @param isAsserted false in a question, and after a modal verb, a condition or a reporting verb
 */
record Phrase(
    Separator separator, List<Token> tokens, List<Token> parenthetical, boolean isAsserted) {
  /** How a phrase relates to the one before it. */
  enum Separator {
    /** A comma, "and", or a symbol for it. */
    CONJUNCTION,
    /** A colon, a dash, an arrow or the border of a table cell. */
    LABEL,
    /** The start of the sentence, a semicolon, or a word such as "but". */
    CLAUSE
  }

  static List<Phrase> split(List<Token> sentence) {
    var phrases = new ArrayList<Phrase>();
    var tokens = new ArrayList<Token>();
    var parenthetical = new ArrayList<Token>();
    Separator separator = Separator.CLAUSE;
    boolean isConditional = sentence.getLast().hasText("?");
    boolean isHedged = false;
    int depth = 0;
    for (int i = 0; i <= sentence.size(); i++) {
      Token token = sentence.get(Math.min(i, sentence.size() - 1));
      Separator next =
          i == sentence.size()
              ? Separator.CLAUSE
              : depth > 0 || continuesPathList(tokens, token) ? null : findSeparator(sentence, i);
      if (next != null) {
        if (!tokens.isEmpty()) {
          isConditional |= tokens.getFirst().is(CONDITION);
          isHedged |= isHedge(tokens);
          phrases.add(
              new Phrase(
                  separator,
                  List.copyOf(tokens),
                  List.copyOf(parenthetical),
                  !isConditional && !isHedged));
          separator = next;
        } else if (next.compareTo(separator) > 0) {
          separator = next;
        }
        isHedged &= next != Separator.CLAUSE && !token.hasText("—") && !token.hasText("|");
        isHedged |= next == Separator.LABEL && isRemoteLabel(tokens);
        // "so the tests pass" gives a purpose as often as a result.
        isHedged |=
            token.hasText("so")
                && sentence.subList(i, Math.min(i + 5, sentence.size())).stream()
                    .noneMatch(word -> word.hasText("all") || word.hasText("now"));
        tokens.clear();
        parenthetical.clear();
      } else if (token.hasText("(") || token.hasText(")")) {
        depth = Math.max(0, depth + (token.hasText("(") ? 1 : -1));
      } else if (depth > 0) {
        parenthetical.add(token);
      } else if (token.hasText("?")) {
        isHedged = true;
      } else if (!token.is(PUNCTUATION)) {
        tokens.add(token);
      }
    }
    return phrases;
  }

  /**
   * Returns whether {@code next} continues a list such as "the tests in `api`, `cli` and `core`".
   */
  private static boolean continuesPathList(List<Token> tokens, Token next) {
    int preposition = Token.indexOf(tokens, PREPOSITION);
    return (next.hasText(",") || next.is(CONJUNCTION))
        && preposition > 0
        && tokens.get(preposition - 1).is(TESTS)
        && preposition < tokens.size() - 1
        && Token.containsOnly(tokens.subList(preposition + 1, tokens.size()), CODE, CONJUNCTION);
  }

  /** Returns whether {@code tokens} make the rest of their clause something other than a report. */
  private static boolean isHedge(List<Token> tokens) {
    return Token.containsAny(tokens, MODAL, CONDITION, REPORTING)
        || isInstruction(tokens)
        || tokens.getFirst().is(PAST)
        || (Token.containsAny(tokens, NEGATION)
            && tokens.stream().anyMatch(token -> token.hasText("that")));
  }

  /** Returns whether {@code tokens}, which are not empty, start with an imperative. */
  static boolean isInstruction(List<Token> tokens) {
    Token first = tokens.getFirst();
    return tokens.size() > 1
        && (first.is(IMPERATIVE)
            || (first.is(IMPERATIVE_OR_NOUN) && tokens.get(1).isAny(MODIFIER, PARTIAL, NUMBER)));
  }

  private static @Nullable Separator findSeparator(List<Token> sentence, int index) {
    Token token = sentence.get(index);
    if (!token.is(PUNCTUATION)) {
      return token.is(CONJUNCTION)
          ? Separator.CONJUNCTION
          : token.is(CONTRAST) ? Separator.CLAUSE : null;
    }
    // The symbols of "-race" and "./..." belong to a command.
    boolean isOption =
        index + 1 < sentence.size() && sentence.get(index + 1).start() == token.end();
    return switch (token.text()) {
      case ",", "+", "&" -> Separator.CONJUNCTION;
      case "/" -> index > 0 && sentence.get(index - 1).hasText(".") ? null : Separator.CONJUNCTION;
      case "-" -> isOption ? null : Separator.LABEL;
      case ":", "—", "–", "→", "|", "=" -> Separator.LABEL;
      case ";", "·" -> Separator.CLAUSE;
      default -> null;
    };
  }

  /** Returns whether {@code tokens} introduce the results of remote CI. */
  static boolean isRemoteLabel(List<Token> tokens) {
    return Token.containsAny(tokens, REMOTE)
        && !Token.containsAny(tokens, EXECUTED)
        && tokens.stream().noneMatch(token -> token.text().startsWith("local"));
  }
}
