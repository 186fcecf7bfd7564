package dev.deedbook.redact;

import static java.util.Objects.requireNonNull;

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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Parses the structure of a pattern that {@link Pattern#compile} has already accepted. */
final class RegexParser {
  private static final Pattern QUOTATION =
      Pattern.compile("\\\\Q(.*?)(?:\\\\E|\\z)|\\\\.", Pattern.DOTALL);
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\(?:[pPNx]\\{[^}]*+}|b\\{g}|k<\\w++>|[pPc].|x..|(?i:ud[89ab]..\\\\ud[c-f]..)|u.{4}"
              + "|0[0-3][0-7]{2}|0[0-7]{1,2}|.)",
          Pattern.DOTALL);
  private static final Pattern QUANTIFIER =
      Pattern.compile("[*+?]|\\{\\s*+(\\d++)\\s*+(,\\s*+(\\d++)?+)?+\\s*+}");
  private static final Pattern GROUP_OPENING =
      Pattern.compile("\\?(?:<?[=!]|>|<(\\w++)>|([a-zA-Z-]*+)[:)])");
  private static final Pattern COMMENT = Pattern.compile("\\s++|#.*+");
  private static final Map<Character, Integer> FLAGS =
      Map.of(
          'i', Pattern.CASE_INSENSITIVE,
          'd', Pattern.UNIX_LINES,
          'm', Pattern.MULTILINE,
          's', Pattern.DOTALL,
          'u', Pattern.UNICODE_CASE,
          'x', Pattern.COMMENTS,
          'U', Pattern.UNICODE_CHARACTER_CLASS | Pattern.UNICODE_CASE);

  private final String source;
  private int index;
  private int flags;
  private int groupCount;

  /** The closed groups, by number and by name. */
  private final Map<String, RegexNode> groups = new HashMap<>();

  /** The bodies of lookarounds with a group, whose secret can lie outside the match. */
  private final List<RegexNode> capturingLookarounds = new ArrayList<>();

  private RegexParser(String source, int flags) {
    this.source = source;
    this.flags = flags;
  }

  static RegexNode parse(Pattern pattern) {
    String source = pattern.pattern();
    // Pattern.flags() also reports inline flags, which apply only from their position on.
    int flags = pattern.flags();
    if ((flags & Pattern.LITERAL) != 0) {
      source = Pattern.quote(source);
    } else if ((flags & Pattern.COMMENTS) == 0) {
      flags = Pattern.compile(source).flags() == flags ? 0 : flags;
    }
    var parser =
        new RegexParser(expandQuotations(source), flags & ~(Pattern.LITERAL | Pattern.CANON_EQ));
    var branches = new ArrayList<>(List.of(parser.parseAlternation()));
    parser.capturingLookarounds.forEach(body -> branches.add(new Approximation(body)));
    return new Alternation(branches);
  }

  private static String expandQuotations(String source) {
    return QUOTATION
        .matcher(source)
        .replaceAll(match ->
            Matcher.quoteReplacement(
                match.group(1) == null ? match.group() : escapeCodePoints(match.group(1))));
  }

  private static String escapeCodePoints(String literal) {
    return literal
        .codePoints()
        .mapToObj(codePoint -> "\\x{" + Integer.toHexString(codePoint) + "}")
        .collect(Collectors.joining());
  }

  private RegexNode parseAlternation() {
    var branches = new ArrayList<RegexNode>();
    do {
      var items = new ArrayList<RegexNode>();
      while (skipComments() && "|)".indexOf(source.charAt(index)) < 0) {
        items.add(parseQuantifier(parseAtom()));
      }
      branches.add(new Sequence(items));
    } while (consume('|'));
    return new Alternation(branches);
  }

  private RegexNode parseAtom() {
    int start = index;
    return switch (source.charAt(start)) {
      case '(' -> parseGroup();
      case '[' -> parseCharacterClass();
      case '\\' -> parseEscape();
      // Java reads a count that follows no atom as a repetition of the empty string.
      case '{' -> Sequence.EMPTY;
      case '^', '$' -> new Boundary(compile(source.substring(start, ++index)));
      default -> {
        index = source.offsetByCodePoints(start, 1);
        yield new CharacterSet(compile(source.substring(start, index)));
      }
    };
  }

  /** The class ends at the first bracket at which it compiles. */
  private RegexNode parseCharacterClass() {
    int start = index;
    while (true) {
      index = source.indexOf(']', index) + 1;
      try {
        return new CharacterSet(compile(source.substring(start, index)));
      } catch (PatternSyntaxException _) {
        // The bracket is escaped or closes a nested class.
      }
    }
  }

  private RegexNode parseEscape() {
    String escape = requireNonNull(consume(ESCAPE)).group();
    return switch (escape.charAt(1)) {
      case 'b', 'B', 'A', 'z', 'Z' -> new Boundary(compile(escape));
      case 'G' -> new Approximation(Sequence.EMPTY);
      case 'R' -> parse(Pattern.compile("\\r\\n|\\v"));
      case 'X' -> new Approximation(parse(Pattern.compile("(?s).\\P{Graph}*")));
      case 'k' -> createBackreference(escape.substring(3, escape.length() - 1));
      case '1', '2', '3', '4', '5', '6', '7', '8', '9' -> {
        String number = escape.substring(1);
        while (index < source.length() && groups.containsKey(number + source.charAt(index))) {
          number += source.charAt(index++);
        }
        yield createBackreference(number);
      }
      default -> new CharacterSet(compile(escape));
    };
  }

  private RegexNode createBackreference(String name) {
    boolean ignoresCase = (flags & Pattern.CASE_INSENSITIVE) != 0;
    return new Backreference(
        groups.getOrDefault(ignoresCase ? name + "/i" : name, Repetition.ANY_TEXT));
  }

  private RegexNode parseGroup() {
    index++;
    skipComments();
    int outerFlags = flags;
    MatchResult opening = consume(GROUP_OPENING);
    String type = opening == null ? "" : opening.group();
    String name = opening == null ? null : opening.group(1);
    if (opening != null && opening.group(2) != null) {
      applyFlags(opening.group(2));
      if (type.endsWith(")")) {
        return Sequence.EMPTY;
      }
    }
    boolean captures = opening == null || name != null;
    int number = captures ? ++groupCount : groupCount;
    RegexNode body = parseAlternation();
    index++;
    flags = outerFlags;
    if (captures) {
      registerGroup(Integer.toString(number), body);
      if (name != null) {
        registerGroup(name, body);
      }
      return new Group(number, body);
    }
    if (type.endsWith("=") && groupCount > number) {
      capturingLookarounds.add(body);
    }
    return switch (type) {
      case "?=", "?!", "?<=", "?<!" -> new Lookaround(body, type.contains("<"), type.endsWith("!"));
      case "?>" -> new Approximation(body);
      default -> body;
    };
  }

  /** A case-insensitive backreference can reuse only a group that was case-insensitive too. */
  private void registerGroup(String name, RegexNode body) {
    groups.put(name, body);
    if ((flags & Pattern.CASE_INSENSITIVE) != 0) {
      groups.put(name + "/i", body);
    }
  }

  private void applyFlags(String letters) {
    int minus = letters.indexOf('-');
    for (int i = 0; i < letters.length(); i++) {
      int flag = FLAGS.getOrDefault(letters.charAt(i), 0);
      flags = minus >= 0 && i > minus ? flags & ~flag : flags | flag;
    }
  }

  private RegexNode parseQuantifier(RegexNode atom) {
    skipComments();
    MatchResult quantifier = consume(QUANTIFIER);
    if (quantifier == null) {
      return atom;
    }
    int min = quantifier.group().equals("+") ? 1 : 0;
    int max = quantifier.group().equals("?") ? 1 : Repetition.UNBOUNDED;
    if (quantifier.group(1) != null) {
      min = Integer.parseInt(quantifier.group(1));
      if (quantifier.group(2) == null) {
        max = min;
      } else if (quantifier.group(3) != null) {
        max = Integer.parseInt(quantifier.group(3));
      }
    }
    skipComments();
    if (!consume('+')) {
      return new Repetition(atom, min, max, consume('?'));
    }
    var greedy = new Repetition(atom, min, max, false);
    return atom instanceof CharacterSet && max == Repetition.UNBOUNDED
        ? new Sequence(List.of(greedy, new Lookaround(atom, false, true)))
        : new Approximation(greedy);
  }

  /** Returns whether any of the source is left. */
  private boolean skipComments() {
    boolean hasComment = (flags & Pattern.COMMENTS) != 0;
    while (hasComment) {
      hasComment = consume(COMMENT) != null;
    }
    return index < source.length();
  }

  private boolean consume(char expected) {
    boolean isNext = index < source.length() && source.charAt(index) == expected;
    index += isNext ? 1 : 0;
    return isNext;
  }

  private @Nullable MatchResult consume(Pattern syntax) {
    Matcher matcher = syntax.matcher(source).region(index, source.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    index = matcher.end();
    return matcher;
  }

  private Pattern compile(String atom) {
    return Pattern.compile(atom, flags);
  }
}
