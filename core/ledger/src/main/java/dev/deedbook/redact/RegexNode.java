package dev.deedbook.redact;

import java.util.List;
import java.util.regex.Pattern;

/** The syntax tree of a user's pattern. */
sealed interface RegexNode {
  /** One code point. {@code java.util.regex} tests it, so classes and flags keep their meaning. */
  record CharacterSet(Pattern pattern) implements RegexNode {}

  /** An anchor or a word boundary, also tested by {@code java.util.regex}. */
  record Boundary(Pattern pattern) implements RegexNode {}

  record Sequence(List<RegexNode> items) implements RegexNode {
    static final Sequence EMPTY = new Sequence(List.of());
  }

  record Alternation(List<RegexNode> branches) implements RegexNode {}

  record Repetition(RegexNode body, int min, int max, boolean isLazy) implements RegexNode {
    static final int UNBOUNDED = Integer.MAX_VALUE;
    static final Repetition ANY_TEXT =
        new Repetition(new CharacterSet(Pattern.compile("(?s).")), 0, UNBOUNDED, false);
  }

  record Group(int number, RegexNode body) implements RegexNode {}

  record Lookaround(RegexNode body, boolean isBehind, boolean isNegated) implements RegexNode {}

  /** A construct that no automaton can match. {@code superset} matches all that it could. */
  record Approximation(RegexNode superset) implements RegexNode {}

  /** A backreference, which can only match text that {@code group} matches in some context. */
  record Backreference(RegexNode group) implements RegexNode {}

  default boolean canMatchEmpty() {
    return switch (this) {
      case CharacterSet _ -> false;
      case Boundary _, Lookaround _ -> true;
      case Sequence(var items) -> items.stream().allMatch(RegexNode::canMatchEmpty);
      case Alternation(var branches) -> branches.stream().anyMatch(RegexNode::canMatchEmpty);
      case Repetition repetition -> repetition.min == 0 || repetition.body.canMatchEmpty();
      case Group group -> group.body.canMatchEmpty();
      case Approximation(var superset) -> superset.canMatchEmpty();
      case Backreference(var group) -> group.canMatchEmpty();
    };
  }
}
