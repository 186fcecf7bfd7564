package dev.deedbook.analysis.claims;

/**
 * The role of a token. A token can have several; {@code vocabulary.txt} lists the terms of each.
 */
enum WordClass {
  // Assigned by the tokenizer, from the form of the token.
  CODE,
  NUMBER,
  QUOTATION,
  PUNCTUATION,
  TICK,
  CROSS,
  /** A term such as "no errors" or "0 failed". */
  NO_PROBLEMS,

  // What a claim about a check can have as its subject.
  TESTS,
  /** Stands for tests in an enumeration, as in "unit + integration". */
  TEST_LEVEL,
  BUILD,
  LINT,
  /** Stands for a type check where the result is explicit, as in "no type errors". */
  TYPES,
  CHECKS,
  /** Starts a command that is not in a code span. */
  LAUNCHER,
  /** Refers to checks that were named earlier, as in "both passed". */
  ANAPHOR,

  // Results.
  PASS,
  CLEAN,
  BUILD_VERB,
  LINT_VERB,
  /** What is built or linted, as in "the project compiles". */
  PRODUCT,
  ZERO,
  PROBLEM,
  FAILURE,
  EXCEPTION,
  /** Can stand between a subject and its result. */
  AUXILIARY,
  /** Can follow a result. Any other word is an object, as in "the test passes a context". */
  FOLLOWER,
  PREPOSITION,
  /** Can stand between a subject and "and", as in "tests updated and passing". */
  CHANGE_VERB,
  /** Modifies a subject without narrowing it. */
  MODIFIER,
  UNIVERSAL,
  PARTIAL,

  // Context.
  NEGATION,
  MODAL,
  CONDITION,
  REPORTING,
  IMPERATIVE,
  /** An imperative only before its object: "fix the test", but "fix committed". */
  IMPERATIVE_OR_NOUN,
  PAST,
  REMOTE,
  CONJUNCTION,
  CONTRAST,
  SPEAKER,
  EXECUTED,
  RESULTS_TITLE,
  PLAN_TITLE,

  // Commits and pushes.
  GIT_TERM,
  GIT_DESTINATION,
  /** Implies a commit if a commit id follows, as in "fixed in abc1234". */
  GIT_COMPLETION,
  /** Shows that a later verb does not tell what the agent did. */
  OTHER_ACTOR,
  GIT_OBJECT,
  GIT_FOLLOWER,
  GIT_OTHER_SENSE;

  /** The bit of this class in {@link Token#classes}. An EnumSet per token is measurably slower. */
  @SuppressWarnings("EnumOrdinal")
  final long mask = 1L << ordinal();
}
