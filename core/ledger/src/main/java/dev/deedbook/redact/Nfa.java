package dev.deedbook.redact;

import dev.deedbook.redact.RegexNode.Alternation;
import dev.deedbook.redact.RegexNode.Approximation;
import dev.deedbook.redact.RegexNode.Backreference;
import dev.deedbook.redact.RegexNode.Boundary;
import dev.deedbook.redact.RegexNode.CharacterSet;
import dev.deedbook.redact.RegexNode.Group;
import dev.deedbook.redact.RegexNode.Lookaround;
import dev.deedbook.redact.RegexNode.Repetition;
import dev.deedbook.redact.RegexNode.Sequence;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The Thompson automaton of a pattern. Immutable.
 *
 * @param isExact false if it accepts a superset of what the pattern matches
 * @param isReversed whether it reads the text from the end, as the body of a lookahead does
 */
record Nfa(List<State> states, int initialState, boolean isExact, boolean isReversed) {
  /** Once there are this many states, a counted repetition is approximated by a loop. */
  private static final int STATE_COUNT_MAX = 10_000;

  sealed interface State {}

  record Accept() implements State {}

  record Consume(Pattern characters, BitSet asciiCharacters, int next) implements State {
    boolean matches(int codePoint) {
      return codePoint < 128
          ? asciiCharacters.get(codePoint)
          : characters.matcher(Character.toString(codePoint)).matches();
    }
  }

  record Split(int preferred, int other) implements State {}

  record Capture(int group, boolean isStart, int next) implements State {}

  record TestBoundary(Pattern boundary, int next) implements State {}

  record TestLookaround(Nfa body, boolean isNegated, int next) implements State {}

  static Nfa compile(Pattern pattern) {
    return new Compiler(false).build(RegexParser.parse(pattern));
  }

  private static final class Compiler {
    private final List<State> states = new ArrayList<>();
    private final IdentityHashMap<Pattern, BitSet> asciiSets = new IdentityHashMap<>();
    private final IdentityHashMap<Lookaround, Nfa> lookarounds = new IdentityHashMap<>();
    private final boolean isReversed;
    private boolean isExact = true;

    /** Inside a backreference, the assertions of its group need not hold. */
    private int backreferenceDepth;

    Compiler(boolean isReversed) {
      this.isReversed = isReversed;
    }

    Nfa build(RegexNode root) {
      int initialState = compile(root, addState(new Accept()));
      return new Nfa(List.copyOf(states), initialState, isExact, isReversed);
    }

    /** Returns the state that matches {@code node} and then continues at {@code next}. */
    private int compile(RegexNode node, int next) {
      return switch (node) {
        case CharacterSet(var pattern) ->
            addState(
                new Consume(
                    pattern, asciiSets.computeIfAbsent(pattern, Compiler::findAscii), next));
        case Boundary(var pattern) ->
            backreferenceDepth > 0 ? next : addState(new TestBoundary(pattern, next));
        case Lookaround lookaround ->
            backreferenceDepth > 0 ? next : compileLookaround(lookaround, next);
        case Sequence(var items) -> {
          int state = next;
          for (RegexNode item : isReversed ? items : items.reversed()) {
            state = compile(item, state);
          }
          yield state;
        }
        case Alternation(var branches) -> {
          int state = compile(branches.getLast(), next);
          for (RegexNode branch : branches.subList(0, branches.size() - 1).reversed()) {
            state = addState(new Split(compile(branch, next), state));
          }
          yield state;
        }
        case Group(int number, var body) ->
            addState(
                new Capture(
                    number, true, compile(body, addState(new Capture(number, false, next)))));
        case Repetition repetition -> compileRepetition(repetition, next);
        case Approximation(var superset) -> {
          isExact = false;
          yield compile(superset, next);
        }
        case Backreference(var group) -> {
          isExact = false;
          backreferenceDepth++;
          int state =
              compile(
                  states.size() < STATE_COUNT_MAX ? group : RegexNode.Repetition.ANY_TEXT, next);
          backreferenceDepth--;
          yield state;
        }
      };
    }

    private int compileLookaround(Lookaround lookaround, int next) {
      Nfa body =
          lookarounds.computeIfAbsent(
              lookaround, _ -> new Compiler(!lookaround.isBehind()).build(lookaround.body()));
      isExact &= body.isExact;
      // The negation of a superset would reject real matches.
      return lookaround.isNegated() && !body.isExact
          ? next
          : addState(new TestLookaround(body, lookaround.isNegated(), next));
    }

    private int compileRepetition(Repetition repetition, int next) {
      // Java ends a loop at an empty iteration, which changes the priority of matches.
      isExact &= repetition.max() <= 1 || !repetition.body().canMatchEmpty();
      boolean isUnbounded = repetition.max() == Repetition.UNBOUNDED;
      int state = isUnbounded ? compileLoop(repetition, next) : next;
      for (int count = isUnbounded ? repetition.min() : repetition.max(); count > 0; count--) {
        if (states.size() >= STATE_COUNT_MAX) {
          isExact = false;
          int loop = compileLoop(repetition, next);
          return repetition.min() == 0 ? loop : compile(repetition.body(), loop);
        }
        state = compile(repetition.body(), state);
        state = count > repetition.min() ? addState(createSplit(repetition, state, next)) : state;
      }
      return state;
    }

    private int compileLoop(Repetition repetition, int next) {
      int loop = addState(new Accept());
      states.set(loop, createSplit(repetition, compile(repetition.body(), loop), next));
      return loop;
    }

    private static Split createSplit(Repetition repetition, int body, int exit) {
      return repetition.isLazy() ? new Split(exit, body) : new Split(body, exit);
    }

    private int addState(State state) {
      states.add(state);
      return states.size() - 1;
    }

    private static BitSet findAscii(Pattern characters) {
      var ascii = new BitSet();
      for (int codePoint = 0; codePoint < 128; codePoint++) {
        ascii.set(codePoint, characters.matcher(Character.toString(codePoint)).matches());
      }
      return ascii;
    }
  }
}
