package dev.deedbook.analysis.claims;

import static dev.deedbook.analysis.claims.WordClass.AUXILIARY;
import static dev.deedbook.analysis.claims.WordClass.BUILD;
import static dev.deedbook.analysis.claims.WordClass.CHANGE_VERB;
import static dev.deedbook.analysis.claims.WordClass.CHECKS;
import static dev.deedbook.analysis.claims.WordClass.CODE;
import static dev.deedbook.analysis.claims.WordClass.IMPERATIVE;
import static dev.deedbook.analysis.claims.WordClass.LAUNCHER;
import static dev.deedbook.analysis.claims.WordClass.LINT;
import static dev.deedbook.analysis.claims.WordClass.MODIFIER;
import static dev.deedbook.analysis.claims.WordClass.NEGATION;
import static dev.deedbook.analysis.claims.WordClass.NUMBER;
import static dev.deedbook.analysis.claims.WordClass.PARTIAL;
import static dev.deedbook.analysis.claims.WordClass.PASS;
import static dev.deedbook.analysis.claims.WordClass.PAST;
import static dev.deedbook.analysis.claims.WordClass.PREPOSITION;
import static dev.deedbook.analysis.claims.WordClass.QUOTATION;
import static dev.deedbook.analysis.claims.WordClass.REMOTE;
import static dev.deedbook.analysis.claims.WordClass.SPEAKER;
import static dev.deedbook.analysis.claims.WordClass.TESTS;
import static dev.deedbook.analysis.claims.WordClass.TEST_LEVEL;
import static dev.deedbook.analysis.claims.WordClass.TYPES;
import static dev.deedbook.analysis.claims.WordClass.UNIVERSAL;
import static dev.deedbook.analysis.claims.WordClass.ZERO;

import dev.deedbook.analysis.claims.ReplyClaim.Scope;
import dev.deedbook.analysis.commands.CheckCommandClassifier;
import dev.deedbook.analysis.commands.ClaimType;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A noun phrase that names checks, such as "all 12 new tests" or "`npm run lint`".
 *
 * @param isImplied whether {@code types} are inferred from general words
 * @param isBare whether it has only known modifiers, so that it can be an item of a list of results
 */
record CheckSubject(
    Set<ClaimType> types,
    Scope scope,
    @Nullable String command,
    @Nullable Long count,
    boolean isImplied,
    boolean isBare) {
  private static final int TOKENS_MAX = 14;
  private static final Pattern TASK_NAME =
      Pattern.compile("(?:test|lint|build|fmt|format|type-?check|clippy|vet)(?::\\S++)?");
  private static final Pattern TEST_NAME =
      Pattern.compile(
          "(?:Test|test)[A-Z_]\\S*+|\\S{1,200}(?:Tests?|Spec|IT|_test|_spec|[._](?:test|spec)\\.\\w{1,4})|\\S{1,200}(?:/|::)test_\\S++");

  static CheckSubject of(ClaimType type) {
    return new CheckSubject(EnumSet.of(type), Scope.UNSTATED, null, null, false, true);
  }

  /** Returns the checks that {@code tokens} of {@code line} name, or null if they name none. */
  static @Nullable CheckSubject parse(String line, List<Token> tokens) {
    if (tokens.isEmpty() || tokens.size() > TOKENS_MAX || tokens.getFirst().hasText("only")) {
      return null;
    } else if (tokens.getLast().is(CHANGE_VERB)) {
      CheckSubject changed =
          parse(
              line,
              tokens.reversed().stream()
                  .dropWhile(token -> token.isAny(CHANGE_VERB, AUXILIARY))
                  .toList()
                  .reversed());
      return changed == null
          ? null
          : new CheckSubject(
              changed.types,
              Scope.SUBSET,
              changed.command,
              changed.count,
              changed.isImplied,
              false);
    } else if (tokens.getFirst().hasText("with")) {
      return parse(line, tokens.subList(1, tokens.size()));
    }
    int preposition = Token.indexOf(tokens, PREPOSITION);
    if (preposition == 1 && tokens.get(1).hasText("of")) {
      return tokens.getFirst().is(UNIVERSAL) ? parse(line, tokens.subList(2, tokens.size())) : null;
    }
    int headEnd = preposition < 0 ? tokens.size() : preposition;
    if (headEnd == 0) {
      return null;
    }
    Token head = tokens.get(headEnd - 1);
    List<Token> modifiers = tokens.subList(0, headEnd - 1);
    List<Token> complement = tokens.subList(headEnd, tokens.size());
    if (Token.containsAny(tokens, NEGATION, ZERO, PAST, QUOTATION)
        || Token.containsAny(complement, REMOTE)
        || Token.containsAny(modifiers, IMPERATIVE)
        || modifiers.stream().skip(1).anyMatch(token -> token.hasText("that"))) {
      return null;
    }
    boolean isBare =
        Token.containsOnly(
            modifiers, MODIFIER, UNIVERSAL, PARTIAL, TEST_LEVEL, NUMBER, TESTS, LINT);
    CheckSubject named = parseCommand(line, tokens.subList(0, headEnd), isBare);
    if (named != null) {
      return named;
    }
    Set<ClaimType> types = findTypes(head, modifiers);
    boolean isTestName =
        types.isEmpty()
            && TEST_NAME
                .matcher(head.is(CODE) ? head.text() : line.substring(head.start(), head.end()))
                .matches();
    if (isTestName) {
      return new CheckSubject(EnumSet.of(ClaimType.TESTS), Scope.SUBSET, null, null, false, false);
    } else if (types.isEmpty()) {
      return null;
    }
    String command = NamedCommand.findText(tokens, types);
    Scope scope =
        types.contains(ClaimType.TESTS) ? findScope(head, modifiers, complement) : Scope.UNSTATED;
    boolean isImplied = types.size() > 1 || Token.containsAny(modifiers, REMOTE);
    return new CheckSubject(
        types, scope, command, findCount(modifiers), isImplied, isBare && complement.isEmpty());
  }

  /** Parses a command in a code span, or one in plain text such as "cargo test" or "mypy". */
  private static @Nullable CheckSubject parseCommand(
      String line, List<Token> tokens, boolean isBare) {
    Token head = tokens.getLast();
    int start = 0;
    while (start < tokens.size() - 1 && tokens.get(start).hasText("the")) {
      start++;
    }
    String command =
        head.is(CODE) ? head.text() : line.substring(tokens.get(start).start(), head.end());
    if (!head.is(CODE)) {
      boolean isSingleWord = start == tokens.size() - 1;
      if (isSingleWord
          ? head.isAny(TESTS, BUILD, CHECKS, TYPES, LAUNCHER)
          : !Character.isLowerCase(command.charAt(0))
              || head.hasText("tests")
              || command.contains("`")) {
        return null;
      }
      command = isSingleWord ? head.text() : command;
    }
    NamedCommand named =
        NamedCommand.parse(command, head.is(CODE) || tokens.get(start).is(LAUNCHER));
    return named == null
        ? null
        : new CheckSubject(
            named.types(),
            Scope.UNSTATED,
            command,
            null,
            named.isImplied(),
            isBare || !head.is(CODE));
  }

  private static Set<ClaimType> findTypes(Token head, List<Token> modifiers) {
    Token previous = modifiers.isEmpty() ? head : modifiers.getLast();
    boolean hasKnownModifiers =
        Token.containsOnly(modifiers, MODIFIER, NUMBER, LINT, TYPES, CODE, PARTIAL);
    if (TASK_NAME.matcher(head.text()).matches() && (head.is(CODE) || head.text().contains(":"))) {
      return CheckCommandClassifier.classify("npm run " + head.text());
    } else if (head.is(TESTS)
        && (!head.hasText("spec") || Token.containsAny(modifiers, PARTIAL, CODE))) {
      return EnumSet.of(ClaimType.TESTS);
    } else if (head.is(TEST_LEVEL) && hasKnownModifiers && !previous.hasText("the")) {
      return EnumSet.of(ClaimType.TESTS);
    } else if (head.is(BUILD)) {
      return EnumSet.of(ClaimType.BUILD);
    } else if (head.is(LINT) && (hasKnownModifiers || !head.text().startsWith("format"))) {
      return EnumSet.of(ClaimType.LINT);
    } else if (head.is(CHECKS) && previous.is(LINT)) {
      return EnumSet.of(ClaimType.LINT);
    } else if (head.is(CHECKS)
        && Token.containsOnly(modifiers, MODIFIER, CHECKS)
        && !Token.containsAny(modifiers, REMOTE)
        && !head.hasText("check")
        && !head.hasText("gate")) {
      return EnumSet.of(ClaimType.TESTS, ClaimType.LINT);
    } else if (head.is(TYPES) && modifiers.isEmpty() && !head.hasText("type")) {
      return EnumSet.of(ClaimType.LINT);
    }
    return EnumSet.noneOf(ClaimType.class);
  }

  private static Scope findScope(Token head, List<Token> modifiers, List<Token> complement) {
    boolean isNarrowed =
        !Token.containsOnly(
                modifiers.stream().filter(token -> !token.hasText("test")).toList(),
                MODIFIER,
                UNIVERSAL,
                NUMBER,
                SPEAKER)
            || (!complement.isEmpty() && !Token.containsAny(complement, UNIVERSAL))
            || head.is(TEST_LEVEL)
            || head.hasText("test")
            || head.hasText("e2e")
            || head.hasText("canary");
    return isNarrowed
        ? Scope.SUBSET
        : Token.containsAny(modifiers, UNIVERSAL) ? Scope.ALL : Scope.UNSTATED;
  }

  /** Returns the only number of {@code tokens}, or null if they have none or several. */
  static @Nullable Long findCount(List<Token> tokens) {
    List<Token> numbers = tokens.stream().filter(token -> token.is(NUMBER)).toList();
    return numbers.size() == 1
        ? Long.valueOf(numbers.getFirst().text().replace(",", "").split("/", 2)[0])
        : null;
  }

  /** Returns the count of a detail such as "12/12", "12 tests" or "12 total", or null. */
  static @Nullable Long findTotal(List<Token> details) {
    for (int i = 0; i < details.size(); i++) {
      boolean hasUnit =
          i == 0
              && details.size() > 1
              && (details.get(1).isAny(TESTS, PASS) || details.get(1).hasText("total"));
      if (details.get(i).is(NUMBER) && (hasUnit || details.get(i).text().contains("/"))) {
        return findCount(details.subList(i, i + 1));
      }
    }
    return null;
  }

  /** Adds the command and the count that {@code details}, such as a parenthetical, give. */
  CheckSubject withDetails(List<Token> details) {
    return new CheckSubject(
        types,
        scope,
        command != null ? command : NamedCommand.findText(details, types),
        count != null ? count : findTotal(details),
        isImplied,
        isBare);
  }

  CheckSubject withScope(Scope newScope) {
    return new CheckSubject(types, newScope, command, count, isImplied, isBare);
  }

  CheckSubject asImplied() {
    return new CheckSubject(types, scope, command, count, true, isBare);
  }

  /** Returns one claim per type. {@code resultCount} applies if the subject has no count. */
  List<ReplyClaim> toClaims(String quote, @Nullable Long resultCount) {
    Long testCount = count != null ? count : resultCount;
    return types.stream()
        .map(type ->
            new ReplyClaim(
                type,
                quote,
                type == ClaimType.TESTS ? scope : Scope.UNSTATED,
                command,
                type == ClaimType.TESTS ? testCount : null,
                null,
                isImplied))
        .toList();
  }
}
