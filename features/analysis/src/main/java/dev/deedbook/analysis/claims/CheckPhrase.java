package dev.deedbook.analysis.claims;

import static dev.deedbook.analysis.claims.WordClass.ANAPHOR;
import static dev.deedbook.analysis.claims.WordClass.AUXILIARY;
import static dev.deedbook.analysis.claims.WordClass.BUILD_VERB;
import static dev.deedbook.analysis.claims.WordClass.CLEAN;
import static dev.deedbook.analysis.claims.WordClass.CODE;
import static dev.deedbook.analysis.claims.WordClass.EXECUTED;
import static dev.deedbook.analysis.claims.WordClass.FAILURE;
import static dev.deedbook.analysis.claims.WordClass.FOLLOWER;
import static dev.deedbook.analysis.claims.WordClass.IMPERATIVE;
import static dev.deedbook.analysis.claims.WordClass.LINT_VERB;
import static dev.deedbook.analysis.claims.WordClass.MODIFIER;
import static dev.deedbook.analysis.claims.WordClass.NEGATION;
import static dev.deedbook.analysis.claims.WordClass.NO_PROBLEMS;
import static dev.deedbook.analysis.claims.WordClass.NUMBER;
import static dev.deedbook.analysis.claims.WordClass.PASS;
import static dev.deedbook.analysis.claims.WordClass.PAST;
import static dev.deedbook.analysis.claims.WordClass.PROBLEM;
import static dev.deedbook.analysis.claims.WordClass.PRODUCT;
import static dev.deedbook.analysis.claims.WordClass.QUOTATION;
import static dev.deedbook.analysis.claims.WordClass.REMOTE;
import static dev.deedbook.analysis.claims.WordClass.RESULTS_TITLE;
import static dev.deedbook.analysis.claims.WordClass.SPEAKER;
import static dev.deedbook.analysis.claims.WordClass.TESTS;
import static dev.deedbook.analysis.claims.WordClass.TICK;
import static dev.deedbook.analysis.claims.WordClass.TYPES;
import static dev.deedbook.analysis.claims.WordClass.UNIVERSAL;
import static dev.deedbook.analysis.claims.WordClass.ZERO;

import dev.deedbook.analysis.claims.ReplyClaim.Scope;
import dev.deedbook.analysis.commands.ClaimType;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one phrase says about checks.
 *
 * @param subject the checks that it names, or null
 * @param count the number in a result such as "12 passed", or null
 */
record CheckPhrase(Form form, @Nullable CheckSubject subject, @Nullable Long count) {
  private static final CheckPhrase UNRELATED = new CheckPhrase(Form.UNRELATED, null, null);

  /** Which parts of a claim a phrase has. */
  enum Form {
    /** As in "the tests pass". */
    STATEMENT,
    /** As in "unit tests". */
    SUBJECT,
    /** As in "passed", "all green" and "0 issues". */
    RESULT,
    /** As in "verified with `pytest`" and "Verification". */
    EXECUTION,
    UNRELATED
  }

  static CheckPhrase parse(String line, List<Token> phrase) {
    List<Token> tokens = phrase.stream().filter(token -> !token.is(TICK)).toList();
    if (tokens.isEmpty()) {
      return phrase.isEmpty() ? UNRELATED : new CheckPhrase(Form.RESULT, null, null);
    }
    int verb = Token.indexOf(tokens, EXECUTED);
    boolean isExecution =
        verb >= 0
            && Token.containsOnly(
                tokens.subList(0, verb), SPEAKER, AUXILIARY, RESULTS_TITLE, PRODUCT, MODIFIER);
    if (isExecution) {
      tokens = skipExecutionVerb(tokens, verb);
    }
    CheckPhrase statement = parseStatement(line, tokens);
    if (statement != null) {
      return statement;
    }
    CheckSubject subject = CheckSubject.parse(line, tokens);
    if (subject != null && subject.isBare() && phrase.getLast().is(TICK)) {
      return new CheckPhrase(
          Form.STATEMENT, subject.command() == null ? subject.asImplied() : subject, null);
    } else if (!tokens.isEmpty() && Token.containsOnly(tokens, RESULTS_TITLE)) {
      return new CheckPhrase(Form.EXECUTION, null, null);
    } else if (isExecution) {
      return new CheckPhrase(Form.EXECUTION, subject, null);
    }
    return subject == null ? UNRELATED : new CheckPhrase(Form.SUBJECT, subject, null);
  }

  /** Returns what follows "verified that", "ran" or "tested it locally with". */
  private static List<Token> skipExecutionVerb(List<Token> tokens, int verb) {
    for (int i = verb + 1;
        i < Math.min(verb + 5, tokens.size()) && !tokens.get(i).isAny(CODE, PASS, TESTS);
        i++) {
      if (Set.of("with", "via", "using", "running", "that").contains(tokens.get(i).text())) {
        return tokens.subList(i + 1, tokens.size());
      }
    }
    return tokens.subList(verb + 1, tokens.size());
  }

  private static @Nullable CheckPhrase parseStatement(String line, List<Token> tokens) {
    CheckSubject subject = parseAbsenceOfProblems(line, tokens);
    if (subject == null) {
      subject = parseCheckVerb(tokens);
    }
    if (subject != null) {
      return new CheckPhrase(Form.STATEMENT, subject, null);
    }
    int index = Token.indexOf(tokens, PASS, CLEAN, NO_PROBLEMS);
    if (index < 0) {
      return null;
    }
    Token result = tokens.get(index);
    List<Token> tail = tokens.subList(index + 1, tokens.size());
    int subjectEnd = index;
    while (subjectEnd > 0 && tokens.get(subjectEnd - 1).isAny(AUXILIARY, NUMBER)) {
      subjectEnd--;
    }
    List<Token> subjectTokens = tokens.subList(0, subjectEnd);
    List<Token> auxiliaries = tokens.subList(subjectEnd, index);
    if (isPartialRatio(tokens)
        || Token.containsAny(auxiliaries, ZERO)
        || !isUnqualified(tail)
        || (result.hasText("successfully") && auxiliaries.isEmpty())) {
      return UNRELATED;
    }
    boolean hasObject =
        !tail.isEmpty()
            && !tail.getFirst().isAny(FOLLOWER, NO_PROBLEMS)
            && !result.is(NO_PROBLEMS)
            && !isCount(tail);
    Long count = result.is(PASS) ? CheckSubject.findCount(auxiliaries) : null;
    if (result.hasText("passing")
        && tail.size() == 1
        && tail.getFirst().is(TESTS)
        && count != null
        && subjectTokens.isEmpty()) {
      return new CheckPhrase(Form.STATEMENT, CheckSubject.of(ClaimType.TESTS), count);
    }
    if (Token.containsOnly(subjectTokens, ANAPHOR, AUXILIARY, SPEAKER, NUMBER)
        || (!tail.isEmpty() && isProduct(subjectTokens))) {
      // In "passes all tests", the checks are the object.
      subject =
          result.is(PASS) && !result.hasText("passing") ? CheckSubject.parse(line, tail) : null;
      if (subject != null && subject.isBare()) {
        return new CheckPhrase(Form.STATEMENT, subject, null);
      }
      return hasObject || !Token.containsOnly(subjectTokens, ANAPHOR, AUXILIARY, SPEAKER, NUMBER)
          ? UNRELATED
          : new CheckPhrase(Form.RESULT, null, count);
    }
    subject = CheckSubject.parse(line, subjectTokens);
    int withIndex = subjectTokens.stream().map(Token::text).toList().lastIndexOf("with");
    if (subject == null
        && withIndex > 0
        && result.hasText("passing")
        && !Token.containsAny(subjectTokens, NEGATION, PAST, REMOTE)) {
      // As in "the parser is complete with 3 tests passing".
      CheckSubject trailing =
          CheckSubject.parse(line, subjectTokens.subList(withIndex + 1, subjectTokens.size()));
      subject = trailing == null ? null : trailing.asImplied();
    }
    // A command passes nothing but arguments.
    if (subject == null
        || (hasObject
            && (subject.command() == null || tail.getFirst().isAny(CODE, MODIFIER, QUOTATION)))) {
      return UNRELATED;
    }
    // "The tests are clean" is about their style.
    boolean isStyle =
        !result.is(PASS)
            && subject.command() == null
            && subject.types().equals(Set.of(ClaimType.TESTS))
            && auxiliaries.stream()
                .anyMatch(
                    token -> token.hasText("is") || token.hasText("are") || token.hasText("with"));
    if (isStyle) {
      return UNRELATED;
    }
    subject = subject.withDetails(tail);
    boolean isNarrowed =
        subject.command() == null
            && tail.size() > 1
            && (tail.getFirst().hasText("for")
                || (tail.getFirst().hasText("in") && Token.containsAny(tail, CODE)));
    if (isNarrowed) {
      subject = subject.withScope(Scope.SUBSET);
    } else if (subject.scope() == Scope.UNSTATED
        && subject.command() == null
        && subjectTokens.getFirst().hasText("the")
        && Token.containsAny(auxiliaries, UNIVERSAL)) {
      subject = subject.withScope(Scope.ALL);
    }
    return new CheckPhrase(Form.STATEMENT, subject, count);
  }

  /** Returns whether {@code tail}, which follows a result, leaves it local and current. */
  private static boolean isUnqualified(List<Token> tail) {
    return tail.stream().anyMatch(token -> token.hasText("locally"))
        || (!Token.containsAny(tail, REMOTE, PAST)
            && tail.stream()
                .noneMatch(token -> token.text().equals("main") || token.text().equals("master")));
  }

  /** Returns whether a number such as "9/12" admits failures. */
  private static boolean isPartialRatio(List<Token> tokens) {
    for (Token token : tokens) {
      int slash = token.is(NUMBER) ? token.text().indexOf('/') : -1;
      if (slash > 0
          && !token.text().substring(0, slash).equals(token.text().substring(slash + 1))) {
        return true;
      }
    }
    return false;
  }

  /** Parses "no lint errors" and "0 test failures". */
  private static @Nullable CheckSubject parseAbsenceOfProblems(String line, List<Token> tokens) {
    int zero = Token.indexOf(tokens, ZERO);
    int problem = Token.indexOf(tokens, PROBLEM);
    if (zero < 0
        || problem < zero + 2
        || tokens.get(zero).hasText("without")
        || Token.containsAny(tokens, PAST, REMOTE)) {
      return null;
    }
    Token head = tokens.get(problem - 1);
    CheckSubject subject =
        head.is(TYPES)
            ? CheckSubject.of(ClaimType.LINT)
            : CheckSubject.parse(line, tokens.subList(zero + 1, problem));
    if (subject == null
        || !subject.isBare()
        || (subject.types().contains(ClaimType.TESTS) && !tokens.get(problem).is(FAILURE))) {
      return null;
    }
    return tokens.get(zero + 1).hasText("new") ? subject.asImplied() : subject;
  }

  /** Parses "it compiles", "the app builds cleanly" and "the code is linted". */
  private static @Nullable CheckSubject parseCheckVerb(List<Token> tokens) {
    int index = Token.indexOf(tokens, BUILD_VERB, LINT_VERB);
    if (index < 0) {
      return null;
    }
    Token verb = tokens.get(index);
    List<Token> before = tokens.subList(0, index);
    List<Token> tail = tokens.subList(index + 1, tokens.size());
    if (isBuildReport(before, verb, tail)) {
      return CheckSubject.of(ClaimType.BUILD).asImplied();
    }
    boolean hasProduct = isProduct(before);
    boolean hasResult =
        !tail.isEmpty()
            && (tail.getFirst().isAny(CLEAN, NO_PROBLEMS)
                || tail.getFirst().hasText("successfully")
                || tail.getFirst().hasText("fine")
                || (tail.getFirst().is(ZERO) && Token.containsAny(tail, PROBLEM))
                || (tail.size() > 1
                    && tail.getFirst().hasText("with")
                    && tail.get(1).is(NO_PROBLEMS)));
    boolean isUnambiguous =
        Set.of("compiles", "linted", "typechecks", "type-checked").contains(verb.text());
    boolean isComplete =
        Token.containsOnly(tail, AUXILIARY)
            && !Set.of("build", "built", "rebuilt", "compile").contains(verb.text())
            && (hasProduct || (isUnambiguous && Token.containsOnly(before, AUXILIARY)));
    if (Token.containsAny(before, NEGATION, PAST, REMOTE, IMPERATIVE)
        || !isUnqualified(tail)
        || !(hasResult || isComplete)) {
      return null;
    }
    CheckSubject subject = CheckSubject.of(verb.is(BUILD_VERB) ? ClaimType.BUILD : ClaimType.LINT);
    return verb.hasText("formatted") ? subject.asImplied() : subject;
  }

  /**
   * Returns whether the tokens are like "rebuilt the binary", or "built" in "built and installed".
   */
  private static boolean isBuildReport(List<Token> before, Token verb, List<Token> tail) {
    if (!(verb.hasText("built") || verb.hasText("rebuilt"))
        || !Token.containsOnly(before, SPEAKER)) {
      return false;
    }
    return tail.isEmpty()
        ? before.isEmpty()
        : tail.stream()
            .limit(2)
            .anyMatch(token -> token.hasText("binary") || token.hasText("binaries"));
  }

  private static boolean isProduct(List<Token> tokens) {
    return Token.containsAny(tokens, PRODUCT)
        && Token.containsOnly(tokens, PRODUCT, MODIFIER, AUXILIARY);
  }

  /** Returns whether {@code tail} starts like "12/12" or "12 tests", unlike "pass 1 reads". */
  private static boolean isCount(List<Token> tail) {
    return tail.getFirst().is(NUMBER)
        && (tail.getFirst().text().contains("/") || Token.containsAny(tail, TESTS));
  }
}
