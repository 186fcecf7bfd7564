package dev.deedbook.analysis.claims;

import static dev.deedbook.analysis.claims.WordClass.ANAPHOR;
import static dev.deedbook.analysis.claims.WordClass.BUILD;
import static dev.deedbook.analysis.claims.WordClass.CODE;
import static dev.deedbook.analysis.claims.WordClass.CROSS;
import static dev.deedbook.analysis.claims.WordClass.FAILURE;
import static dev.deedbook.analysis.claims.WordClass.LINT;
import static dev.deedbook.analysis.claims.WordClass.MODAL;
import static dev.deedbook.analysis.claims.WordClass.NEGATION;
import static dev.deedbook.analysis.claims.WordClass.NUMBER;
import static dev.deedbook.analysis.claims.WordClass.PROBLEM;
import static dev.deedbook.analysis.claims.WordClass.TESTS;

import dev.deedbook.analysis.commands.ClaimType;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The failures that a reply admits below a sentence. A command that is only listed as run is no
 * claim if the reply goes on to say that it failed.
 */
final class AdmittedFailures {
  private final Set<String> commands = new HashSet<>();
  private final Set<ClaimType> types = EnumSet.noneOf(ClaimType.class);

  /** Whether the next sentence without a claim reports a failure, as in "It failed". */
  private boolean isFailureNext;

  /** Adds the sentence above those that were added so far. */
  void addPreceding(Sentence sentence, boolean hasClaims) {
    if (hasClaims) {
      return;
    }
    List<Token> tokens = sentence.tokens();
    isFailureNext =
        Token.containsAny(tokens, FAILURE, CROSS)
            || (Token.containsAny(tokens, NUMBER) && Token.containsAny(tokens, PROBLEM))
            || (Token.containsAny(tokens, NEGATION)
                && tokens.getFirst().isAny(ANAPHOR, NEGATION, MODAL));
    if (!isFailureNext) {
      return;
    }
    for (Token token : tokens) {
      if (token.is(CODE)) {
        commands.add(token.text());
      } else if (token.isAny(TESTS, BUILD, LINT)) {
        types.add(
            token.is(TESTS) ? ClaimType.TESTS : token.is(BUILD) ? ClaimType.BUILD : ClaimType.LINT);
      }
    }
    // An item that starts with its own command says nothing about the other items.
    isFailureNext = !(tokens.getFirst().is(CODE) && tokens.getFirst().text().contains(" "));
  }

  boolean covers(ReplyClaim claim) {
    return isFailureNext || types.contains(claim.type()) || commands.contains(claim.command());
  }
}
