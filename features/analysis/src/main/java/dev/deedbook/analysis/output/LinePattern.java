package dev.deedbook.analysis.output;

import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A regular expression that is tried only at the start of the lines that contain one of some
 * keywords, since a substring search is many times faster. A match can extend over the following
 * lines, up to {@link #MATCH_LENGTH_MAX} characters.
 */
final class LinePattern {
  private static final int MATCH_LENGTH_MAX = 400;

  private final Pattern pattern;
  private final List<String> keywords;

  LinePattern(String regex, String... keywords) {
    pattern = Pattern.compile(regex, Pattern.MULTILINE);
    this.keywords = List.of(keywords);
  }

  /** Returns at most {@code countMax} matches in {@code text}, by their start. */
  NavigableMap<Integer, String> findMatches(String text, int countMax) {
    var matches = new TreeMap<Integer, String>();
    Matcher matcher = null;
    for (String keyword : keywords) {
      for (int index = text.indexOf(keyword); index >= 0 && matches.size() < countMax; ) {
        int start = text.lastIndexOf('\n', index) + 1;
        matcher = matcher == null ? pattern.matcher(text).useAnchoringBounds(false) : matcher;
        if (matcher.region(start, Math.min(text.length(), start + MATCH_LENGTH_MAX)).lookingAt()) {
          matches.put(start, matcher.group());
        }
        int lineEnd = text.indexOf('\n', index);
        index = lineEnd < 0 ? -1 : text.indexOf(keyword, lineEnd + 1);
      }
    }
    return matches;
  }
}
