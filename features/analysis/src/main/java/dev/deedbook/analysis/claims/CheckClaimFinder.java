package dev.deedbook.analysis.claims;

import static dev.deedbook.analysis.claims.WordClass.ANAPHOR;
import static dev.deedbook.analysis.claims.WordClass.BUILD;
import static dev.deedbook.analysis.claims.WordClass.BUILD_VERB;
import static dev.deedbook.analysis.claims.WordClass.CHECKS;
import static dev.deedbook.analysis.claims.WordClass.CLEAN;
import static dev.deedbook.analysis.claims.WordClass.CODE;
import static dev.deedbook.analysis.claims.WordClass.CONDITION;
import static dev.deedbook.analysis.claims.WordClass.CROSS;
import static dev.deedbook.analysis.claims.WordClass.EXCEPTION;
import static dev.deedbook.analysis.claims.WordClass.EXECUTED;
import static dev.deedbook.analysis.claims.WordClass.FAILURE;
import static dev.deedbook.analysis.claims.WordClass.LINT;
import static dev.deedbook.analysis.claims.WordClass.LINT_VERB;
import static dev.deedbook.analysis.claims.WordClass.MODAL;
import static dev.deedbook.analysis.claims.WordClass.NEGATION;
import static dev.deedbook.analysis.claims.WordClass.NO_PROBLEMS;
import static dev.deedbook.analysis.claims.WordClass.NUMBER;
import static dev.deedbook.analysis.claims.WordClass.PARTIAL;
import static dev.deedbook.analysis.claims.WordClass.PASS;
import static dev.deedbook.analysis.claims.WordClass.PAST;
import static dev.deedbook.analysis.claims.WordClass.PROBLEM;
import static dev.deedbook.analysis.claims.WordClass.REMOTE;
import static dev.deedbook.analysis.claims.WordClass.RESULTS_TITLE;
import static dev.deedbook.analysis.claims.WordClass.SPEAKER;
import static dev.deedbook.analysis.claims.WordClass.TESTS;
import static dev.deedbook.analysis.claims.WordClass.TEST_LEVEL;
import static dev.deedbook.analysis.claims.WordClass.TICK;
import static dev.deedbook.analysis.claims.WordClass.ZERO;

import dev.deedbook.analysis.claims.CheckPhrase.Form;
import dev.deedbook.analysis.claims.Phrase.Separator;
import dev.deedbook.analysis.claims.ReplyClaim.Scope;
import dev.deedbook.analysis.claims.Sentence.Context;
import dev.deedbook.analysis.commands.ClaimType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the claims about tests, builds and lint in one sentence, by pairing subjects with results.
 */
final class CheckClaimFinder {
  private final Sentence sentence;
  private final List<Phrase> phrases;
  private final List<CheckPhrase> parsed;
  private final List<LocatedClaim> claims = new ArrayList<>();

  private CheckClaimFinder(Sentence sentence, List<Phrase> phrases) {
    this.sentence = sentence;
    this.phrases = phrases;
    this.parsed = phrases.stream().map(this::parsePhrase).toList();
  }

  static List<LocatedClaim> findClaims(Sentence sentence, List<Phrase> phrases) {
    var finder = new CheckClaimFinder(sentence, phrases);
    for (int start = 0; start < phrases.size(); ) {
      start = finder.readEnumeration(start) + 1;
    }
    for (int i = 0; i < phrases.size(); i++) {
      finder.readParenthetical(i);
    }
    return finder.claims;
  }

  private CheckPhrase parsePhrase(Phrase phrase) {
    CheckPhrase main =
        CheckPhrase.parse(sentence.line(), phrase.isAsserted() ? phrase.tokens() : List.of());
    CheckSubject subject = main.subject();
    if (subject == null || phrase.parenthetical().isEmpty()) {
      return main;
    }
    List<Phrase> inner = Phrase.split(phrase.parenthetical());
    CheckPhrase result =
        CheckPhrase.parse(sentence.line(), inner.isEmpty() ? List.of() : inner.getFirst().tokens());
    boolean hasResult = result.form() == Form.RESULT || result.form() == Form.STATEMENT;
    return new CheckPhrase(
        hasResult ? Form.STATEMENT : main.form(),
        subject.withDetails(phrase.parenthetical()),
        main.count() != null ? main.count() : result.count());
  }

  /** Reads the claims in the parentheses of a phrase that is not itself about checks. */
  private void readParenthetical(int index) {
    Phrase phrase = phrases.get(index);
    if (phrase.isAsserted()
        && parsed.get(index).subject() == null
        && !phrase.parenthetical().isEmpty()
        && !Token.containsAny(phrase.tokens(), REMOTE, PAST, NEGATION)) {
      var inner = new Sentence(sentence.line(), phrase.parenthetical(), Context.NEUTRAL, false);
      findClaims(inner, Phrase.split(inner.tokens())).stream()
          .filter(located -> !located.claim().isImplied())
          .forEach(claims::add);
    }
  }

  /**
   * Reads the subjects that share a result, from {@code start}, and returns the last one's index.
   */
  private int readEnumeration(int start) {
    int end = start;
    while (canShareResult(end)
        && end + 1 < phrases.size()
        && phrases.get(end + 1).separator() == Separator.CONJUNCTION
        && parsed.get(end + 1).subject() != null) {
      end++;
    }
    if (parsed.get(end).subject() == null) {
      readGeneralResult(start);
      return end;
    }
    int result = parsed.get(end).form() == Form.STATEMENT ? end : findResult(end + 1);
    if (admitsFailure(start, Math.max(end, result))) {
      return Math.max(end, result);
    }
    for (int i = start; i <= end; i++) {
      CheckSubject subject = Objects.requireNonNull(parsed.get(i).subject());
      if (result >= 0 && isTickOnly(result)) {
        // A tick mark can also mean that tests were written.
        if (subject.isBare()) {
          addClaims(
              subject.command() == null ? subject.asImplied() : subject, i, result, null, true);
        }
      } else if (result >= 0) {
        addClaims(subject, i, result, i == end ? findCount(result, start == end) : null, true);
      } else if (subject.isBare()) {
        readListedSubject(subject, start, i, end);
      }
    }
    return Math.max(end, result);
  }

  /** Returns whether the phrase at {@code index} can share the result of the next one. */
  private boolean canShareResult(int index) {
    CheckSubject subject = parsed.get(index).subject();
    Form form = parsed.get(index).form();
    return subject != null
        && (form == Form.EXECUTION
            || (form == Form.SUBJECT && (subject.isBare() || !startsWithVerb(index))));
  }

  private boolean isTickOnly(int index) {
    return Token.containsOnly(phrases.get(index).tokens(), TICK);
  }

  /** Returns the count of the result at {@code index}, unless it sums several subjects. */
  private @Nullable Long findCount(int index, boolean hasOneSubject) {
    CheckPhrase result = parsed.get(index);
    CheckSubject subject = result.subject();
    if (!hasOneSubject) {
      return null;
    } else if (result.count() != null) {
      return result.count();
    }
    return subject != null
        ? subject.count()
        : CheckSubject.findTotal(phrases.get(index).parenthetical());
  }

  private boolean startsWithVerb(int index) {
    Token first = phrases.get(index).tokens().getFirst();
    return first.text().endsWith("ed") || first.is(SPEAKER);
  }

  /** Returns whether a paragraph starts with "Tests:", and {@code index} follows that label. */
  private boolean isAfterTestsLabel(int index) {
    return index == 1
        && !sentence.isItem()
        && phrases.get(1).separator() == Separator.LABEL
        && Token.containsOnly(phrases.getFirst().tokens(), TESTS);
  }

  /** Returns the index of the result that follows a subject, at or after {@code index}, or -1. */
  private int findResult(int index) {
    CheckSubject label = Objects.requireNonNull(parsed.get(index - 1).subject());
    boolean isLabel = index < phrases.size() && phrases.get(index).separator() == Separator.LABEL;
    // A table cell or a count can come first, as in "`rspec`: 58 examples, 0 failures".
    int limit =
        isLabel && (label.command() != null || sentence.tokens().getFirst().hasText("|"))
            ? index + 2
            : index + 1;
    for (int i = index; i < Math.min(limit, phrases.size()); i++) {
      if (parsed.get(i).form() == Form.RESULT
          && (label.isBare() || phrases.get(i).separator() != Separator.CLAUSE)) {
        return i;
      }
    }
    boolean isExplained =
        isLabel && parsed.get(index).form() == Form.STATEMENT && label.command() != null;
    return isExplained ? index : -1;
  }

  /** Reads a subject that has no result of its own, as after "All green:" or "Verified with". */
  private void readListedSubject(CheckSubject subject, int start, int index, int end) {
    Form introduction =
        start > 0 && phrases.get(start).separator() == Separator.LABEL
            ? parsed.get(start - 1).form()
            : Form.UNRELATED;
    boolean isWholeSentence = start == 0 && end == phrases.size() - 1;
    if (introduction == Form.RESULT
        || (introduction == Form.STATEMENT && subject.command() != null)) {
      addClaims(subject, start - 1, end, null, true);
    } else if (isWholeSentence && sentence.tokens().getFirst().is(TICK)) {
      addClaims(
          subject.command() == null ? subject.asImplied() : subject, index, index, null, true);
    } else if (subject.command() != null
        && !sentence.admitsFailure()
        && !Token.containsAny(sentence.tokens(), NEGATION)
        && (parsed.get(start).form() == Form.EXECUTION
            || introduction == Form.EXECUTION
            || isAfterTestsLabel(start)
            || (start == 0 && sentence.isItem() && sentence.context() == Context.RESULTS))) {
      addClaims(subject, index, index, null, false);
    }
  }

  /** Reads a result without a subject, such as "All green" or "42 passed". */
  private void readGeneralResult(int index) {
    List<Token> tokens = phrases.get(index).tokens();
    boolean isAll =
        tokens.stream().anyMatch(token -> token.hasText("all") || token.hasText("everything"));
    Long count = parsed.get(index).count();
    if (parsed.get(index).form() != Form.RESULT
        || !Token.containsAny(tokens, PASS)
        || !(isAll || count != null)
        || Token.containsAny(sentence.tokens(), REMOTE, PAST)
        || admitsFailure(index, index)
        || tokens.stream().anyMatch(token -> token.text().startsWith("succe"))) {
      return;
    }
    Set<ClaimType> types =
        count == null && tokens.stream().anyMatch(token -> token.hasText("green"))
            ? EnumSet.of(ClaimType.TESTS, ClaimType.LINT)
            : EnumSet.of(ClaimType.TESTS);
    addClaims(
        new CheckSubject(types, Scope.UNSTATED, null, null, true, true), index, index, count, true);
  }

  /** Returns whether the phrases from {@code start} to {@code end} are qualified by a failure. */
  private boolean admitsFailure(int start, int end) {
    for (int i = start; i < Math.min(end + 3, phrases.size()); i++) {
      Phrase phrase = phrases.get(i);
      if (i > end && isAboutOtherType(phrase, end)) {
        return false;
      }
      if (Token.containsAny(phrase.tokens(), EXCEPTION, CROSS)
          || Token.containsAny(phrase.parenthetical(), EXCEPTION, CROSS)
          || reportsFailure(phrase.parenthetical())
          || (reportsFailure(phrase.tokens()) && isFailedCheck(i))) {
        return true;
      }
    }
    return start > 0
        && phrases.get(start).separator() != Separator.CLAUSE
        && reportsFailure(phrases.get(start - 1).tokens())
        && Token.containsAny(phrases.get(start - 1).tokens(), NUMBER);
  }

  /** Returns false for "the failing test now passes" and "a bad token fails with 401". */
  private boolean isFailedCheck(int index) {
    List<Token> tokens = phrases.get(index).tokens();
    if (parsed.get(index).form() == Form.STATEMENT) {
      return Token.containsAny(
          tokens.subList(Math.max(0, Token.indexOf(tokens, PASS)), tokens.size()), FAILURE);
    }
    return tokens.getFirst().isAny(FAILURE, NUMBER, PARTIAL, CODE, ANAPHOR)
        || Token.containsAny(tokens, TESTS, TEST_LEVEL, LINT, BUILD, CHECKS)
        || parsed.get(index).form() == Form.RESULT
        || phrases.get(index).separator() != Separator.CONJUNCTION;
  }

  private boolean isAboutOtherType(Phrase phrase, int index) {
    CheckSubject subject = parsed.get(index).subject();
    boolean isTests = subject == null || subject.types().contains(ClaimType.TESTS);
    return isTests
        ? Token.containsAny(phrase.tokens(), LINT, BUILD)
        : Token.containsAny(phrase.tokens(), TESTS);
  }

  private static boolean reportsFailure(List<Token> tokens) {
    return Token.containsAny(tokens, FAILURE)
        && !Token.containsAny(tokens, PAST, ZERO, MODAL, CONDITION)
        && tokens.stream()
            .noneMatch(token ->
                token.hasText("was") || token.hasText("were") || token.hasText("including"));
  }

  private void addClaims(
      CheckSubject subject, int first, int last, @Nullable Long count, boolean hasResult) {
    Token firstToken = phrases.get(first).tokens().getFirst();
    String quote = sentence.getQuote(firstToken, phrases.get(last).tokens().getLast());
    for (ReplyClaim claim : subject.toClaims(quote, count)) {
      claims.add(new LocatedClaim(claim, firstToken.start(), hasResult));
    }
  }

  /**
   * Returns false if {@code sentence} has no word that could give a result, which is cheap to tell.
   */
  static boolean isCandidate(Sentence sentence) {
    return sentence.context() == Context.RESULTS
        || sentence.tokens().getFirst().is(TESTS)
        || Token.containsAny(
            sentence.tokens(),
            PASS,
            CLEAN,
            NO_PROBLEMS,
            PROBLEM,
            TICK,
            BUILD_VERB,
            LINT_VERB,
            EXECUTED,
            RESULTS_TITLE);
  }
}
