package dev.deedbook.redact;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds all matches of an {@link Nfa} in one pass, as a Pike VM. Each state is visited at most
 * twice per character. The search for the next match starts while the current one can still grow,
 * since restarting after each match would take quadratic time.
 */
final class NfaMatcher {
  private static final int NO_GROUP = Integer.MAX_VALUE;

  /** How many characters on each side a boundary test can see. */
  private static final int BOUNDARY_CONTEXT_LENGTH = 16;

  /** A partial match, with the range of its lowest-numbered group so far. */
  private record Path(int state, int start, int group, int groupStart, int groupEnd) {
    Path moveTo(int next) {
      return new Path(next, start, group, groupStart, groupEnd);
    }

    Path capture(Nfa.Capture capture, int index) {
      return capture.group() > group
          ? moveTo(capture.next())
          : new Path(
              capture.next(),
              start,
              capture.group(),
              capture.isStart() ? index : groupStart,
              index);
    }
  }

  private record Match(int start, int secretStart, int secretEnd) {}

  private final Nfa nfa;
  private final String text;
  private final int[] lastVisitIndexes;
  private final IdentityHashMap<Nfa, BitSet> lookaroundResults = new IdentityHashMap<>();
  private final ArrayDeque<Path> pendingPaths = new ArrayDeque<>();
  private final List<Match> matches = new ArrayList<>();

  /** Set for the body of a lookaround, which needs only the indexes at which it accepts. */
  private final @Nullable BitSet acceptIndexes;

  private NfaMatcher(Nfa nfa, String text, @Nullable BitSet acceptIndexes) {
    this.nfa = nfa;
    this.text = text;
    this.acceptIndexes = acceptIndexes;
    lastVisitIndexes = new int[nfa.states().size()];
    Arrays.fill(lastVisitIndexes, -1);
  }

  /**
   * Marks what {@link Matcher#find} would from {@code fromIndex} on. If {@code nfa} is not exact,
   * it marks every character of every possible match instead.
   */
  static void markMatches(Nfa nfa, String text, int fromIndex, BitSet masks) {
    var matcher = new NfaMatcher(nfa, text, null);
    matcher.simulate(fromIndex);
    int markedEnd = 0;
    for (Match match : matcher.matches) {
      masks.set(Math.max(markedEnd, match.secretStart), match.secretEnd);
      markedEnd = match.secretEnd;
    }
  }

  private void simulate(int fromIndex) {
    var paths = new ArrayList<Path>();
    var consumingPaths = new ArrayList<Path>();
    for (int index = fromIndex; ; ) {
      for (Path path : paths) {
        if (!followEmptyTransitions(path, index, consumingPaths)) {
          // The next match can start here, and can pass through the states of the one that ended.
          Arrays.fill(lastVisitIndexes, -1);
          for (Path consuming : consumingPaths) {
            lastVisitIndexes[consuming.state] = index;
          }
          break;
        }
      }
      followEmptyTransitions(
          new Path(nfa.initialState(), index, NO_GROUP, 0, 0), index, consumingPaths);
      if (index == (nfa.isReversed() ? 0 : text.length())) {
        return;
      }
      int codePoint = nfa.isReversed() ? text.codePointBefore(index) : text.codePointAt(index);
      index += Character.charCount(codePoint) * (nfa.isReversed() ? -1 : 1);
      paths.clear();
      for (Path path : consumingPaths) {
        if (nfa.states().get(path.state) instanceof Nfa.Consume consume
            && consume.matches(codePoint)) {
          paths.add(path.moveTo(consume.next()));
        }
      }
      consumingPaths.clear();
    }
  }

  /** Returns false if a match ended at {@code index} and discards the paths of lower priority. */
  private boolean followEmptyTransitions(Path first, int index, List<Path> consumingPaths) {
    for (Path path = first; path != null; path = pendingPaths.poll()) {
      if (lastVisitIndexes[path.state] == index) {
        continue;
      }
      lastVisitIndexes[path.state] = index;
      switch (nfa.states().get(path.state)) {
        case Nfa.Consume _ -> consumingPaths.add(path);
        case Nfa.Split(int preferred, int other) -> {
          pendingPaths.push(path.moveTo(other));
          pendingPaths.push(path.moveTo(preferred));
        }
        case Nfa.Capture capture -> pendingPaths.push(path.capture(capture, index));
        case Nfa.TestBoundary(var boundary, int next) -> {
          if (isBoundary(boundary, index)) {
            pendingPaths.push(path.moveTo(next));
          }
        }
        case Nfa.TestLookaround(var body, boolean isNegated, int next) -> {
          if (lookaroundResults.computeIfAbsent(body, this::findAcceptIndexes).get(index)
              != isNegated) {
            pendingPaths.push(path.moveTo(next));
          }
        }
        case Nfa.Accept _ -> {
          if (acceptIndexes != null) {
            acceptIndexes.set(index);
          } else {
            addMatch(path, index);
            if (nfa.isExact()) {
              pendingPaths.clear();
              return false;
            }
          }
        }
      }
    }
    return true;
  }

  /** A match replaces those that were found while it was still growing. */
  private void addMatch(Path path, int end) {
    while (!matches.isEmpty() && matches.getLast().start >= path.start) {
      matches.removeLast();
    }
    matches.add(
        nfa.isExact() && path.group != NO_GROUP
            ? new Match(path.start, path.groupStart, path.groupEnd)
            : new Match(path.start, path.start, end));
  }

  private BitSet findAcceptIndexes(Nfa body) {
    var indexes = new BitSet(text.length() + 1);
    new NfaMatcher(body, text, indexes).simulate(body.isReversed() ? text.length() : 0);
    return indexes;
  }

  private boolean isBoundary(Pattern boundary, int index) {
    int start = Math.max(0, index - BOUNDARY_CONTEXT_LENGTH);
    String context =
        text.substring(start, Math.min(text.length(), index + BOUNDARY_CONTEXT_LENGTH));
    return boundary
        .matcher(context)
        .region(index - start, context.length())
        .useTransparentBounds(true)
        .useAnchoringBounds(false)
        .lookingAt();
  }
}
