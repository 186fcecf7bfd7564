package dev.deedbook.analysis.claims;

import static dev.deedbook.analysis.claims.WordClass.BUILD;
import static dev.deedbook.analysis.claims.WordClass.CODE;
import static dev.deedbook.analysis.claims.WordClass.CROSS;
import static dev.deedbook.analysis.claims.WordClass.FAILURE;
import static dev.deedbook.analysis.claims.WordClass.LINT;
import static dev.deedbook.analysis.claims.WordClass.NO_PROBLEMS;
import static dev.deedbook.analysis.claims.WordClass.NUMBER;
import static dev.deedbook.analysis.claims.WordClass.PROBLEM;
import static dev.deedbook.analysis.claims.WordClass.PUNCTUATION;
import static dev.deedbook.analysis.claims.WordClass.QUOTATION;
import static dev.deedbook.analysis.claims.WordClass.TESTS;
import static dev.deedbook.analysis.claims.WordClass.TEST_LEVEL;
import static dev.deedbook.analysis.claims.WordClass.TICK;
import static dev.deedbook.analysis.claims.WordClass.ZERO;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Splits a line of Markdown into tokens, without its emphasis, link targets and emoji. */
final class Tokenizer {
  private static final String TICKS = "✅✓✔☑🟢";
  private static final String CROSSES = "❌✗✘✖⚠⏳⬜☐🔴🟡⏭";
  private static final String SYMBOLS = ".,;:!?()|—–→+&/-=·";
  private static final String WORD_CONNECTORS = "-_./:@";
  private static final Pattern NUMBER_FORM = Pattern.compile("\\d{1,9}(,\\d{3}){0,2}(/\\d{1,9})?");

  private static final Pattern RUNNER_SUMMARY =
      Pattern.compile("0 (?:issues|errors|problems)|\\d{1,9} passed(?:, \\d{1,9} skipped)?");

  private final String line;
  private final List<Token> tokens = new ArrayList<>();

  private Tokenizer(String line) {
    this.line = line.replace('’', '\'').replace('“', '"').replace('”', '"');
  }

  static List<Token> tokenize(String line) {
    var tokenizer = new Tokenizer(line);
    for (int offset = 0; offset < line.length(); ) {
      offset = tokenizer.readToken(offset);
    }
    return tokenizer.mergeTerms();
  }

  /** Reads what starts at {@code start}, and returns the offset after it. */
  private int readToken(int start) {
    int character = line.codePointAt(start);
    int next = start + Character.charCount(character);
    if (character == ' ') {
      return next;
    } else if (Character.isLetterOrDigit(character)) {
      return readWord(start);
    } else if (character == '`') {
      return readCodeSpan(start);
    } else if (character == '"' || (character == '~' && line.startsWith("~", next))) {
      String delimiter = character == '"' ? "\"" : "~~";
      int close = line.indexOf(delimiter, start + delimiter.length());
      return close < 0 ? next : addToken("\"", QUOTATION, start, close + delimiter.length());
    } else if (character == ']' && line.startsWith("(", next)) {
      int close = line.indexOf(')', next);
      return close < 0 ? line.length() : close + 1;
    } else if (line.startsWith("->", start) || line.startsWith("=>", start)) {
      return addToken("→", PUNCTUATION, start, start + 2);
    } else if (line.startsWith("[x]", start) || TICKS.indexOf(character) >= 0) {
      return addToken("✓", TICK, start, character == '[' ? start + 3 : next);
    } else if (line.startsWith("[ ]", start) || CROSSES.indexOf(character) >= 0) {
      return addToken("✗", CROSS, start, character == '[' ? start + 3 : next);
    } else if (SYMBOLS.indexOf(character) >= 0) {
      return addToken(Character.toString(character), PUNCTUATION, start, next);
    }
    return next;
  }

  private int readCodeSpan(int start) {
    String delimiter = line.startsWith("``", start) ? "``" : "`";
    int contentStart = start + delimiter.length();
    int close = line.indexOf(delimiter, contentStart);
    if (close < 0) {
      return contentStart;
    }
    String content = line.substring(contentStart, close).strip();
    if (!RUNNER_SUMMARY.matcher(content).matches() || !followsLabelSeparator()) {
      return addToken(content, CODE, start, close + delimiter.length());
    }
    // The summary in "`make lint` -> `0 issues`" is a result, so it is tokenized as text.
    for (int offset = contentStart; offset < close; ) {
      offset = readToken(offset);
    }
    return close + delimiter.length();
  }

  private boolean followsLabelSeparator() {
    return !tokens.isEmpty()
        && tokens.getLast().is(PUNCTUATION)
        && "→:—–|(".contains(tokens.getLast().text());
  }

  private int readWord(int start) {
    int end = start;
    while (end < line.length()
        && (Character.isLetterOrDigit(line.codePointAt(end)) || isConnector(end))) {
      end += Character.charCount(line.codePointAt(end));
    }
    String word = line.substring(start, end).toLowerCase(Locale.ROOT);
    int apostrophe = word.endsWith("n't") ? word.length() - 3 : word.indexOf('\'');
    if (apostrophe > 0 && word.length() == end - start) {
      addWord(word.substring(0, apostrophe), start, start + apostrophe);
      addWord(word.substring(apostrophe), start + apostrophe, end);
    } else if (word.indexOf('/') > 0 && isEnumeration(word)) {
      int offset = start;
      for (String part : word.split("/", -1)) {
        if (offset > start) {
          addToken("/", PUNCTUATION, offset - 1, offset);
        }
        addWord(part, offset, offset + part.length());
        offset += part.length() + 1;
      }
    } else {
      addWord(word, start, end);
    }
    return end;
  }

  /** Returns whether {@code word} is like "lint/build/tests", and not a path. */
  private static boolean isEnumeration(String word) {
    return Arrays.stream(word.split("/", -1))
        .allMatch(part ->
            (Vocabulary.getClasses(part.split(":", 2)[0])
                    & (TESTS.mask | TEST_LEVEL.mask | BUILD.mask | LINT.mask))
                != 0);
  }

  private boolean isConnector(int offset) {
    if (offset + 1 == line.length()) {
      return false;
    }
    char character = line.charAt(offset);
    char next = line.charAt(offset + 1);
    if (character == ',') {
      return Character.isDigit(line.charAt(offset - 1)) && Character.isDigit(next);
    }
    return (character == '\'' || WORD_CONNECTORS.indexOf(character) >= 0)
        && (Character.isLetterOrDigit(next) || next == '/' || (next == ':' && character == ':'));
  }

  private void addWord(String word, int start, int end) {
    boolean isNumber = Character.isDigit(word.charAt(0)) && NUMBER_FORM.matcher(word).matches();
    long classes =
        word.equals("0")
            ? NUMBER.mask | ZERO.mask
            : isNumber ? NUMBER.mask : Vocabulary.getClasses(word);
    tokens.add(new Token(word, classes, start, end));
  }

  private int addToken(String text, WordClass wordClass, int start, int end) {
    tokens.add(new Token(text, wordClass, start, end));
    return end;
  }

  private List<Token> mergeTerms() {
    var merged = new ArrayList<Token>(tokens.size());
    for (int index = 0; index < tokens.size(); ) {
      Token longest = findLongestTerm(index);
      merged.add(longest);
      do {
        index++;
      } while (index < tokens.size() && tokens.get(index).start() < longest.end());
    }
    return merged;
  }

  private Token findLongestTerm(int index) {
    Token first = tokens.get(index);
    if (first.is(ZERO) && index + 1 < tokens.size() && tokens.get(index + 1).is(PROBLEM)) {
      return new Token("no_problems", NO_PROBLEMS, first.start(), tokens.get(index + 1).end());
    }
    if (first.is(PROBLEM)
        && index + 2 < tokens.size()
        && tokens.get(index + 1).hasText(":")
        && tokens.get(index + 2).is(NUMBER)) {
      // As in "Failures: 0, Errors: 2".
      Token count = tokens.get(index + 2);
      return new Token(
          first.text(), count.is(ZERO) ? NO_PROBLEMS : FAILURE, first.start(), count.end());
    }
    Token longest = first;
    String term = first.is(CODE) ? "" : first.text();
    for (int i = index + 1; i < tokens.size() && Vocabulary.isPrefix(term); i++) {
      term += "_" + tokens.get(i).text();
      if (Vocabulary.getClasses(term) != 0) {
        longest = new Token(term, Vocabulary.getClasses(term), first.start(), tokens.get(i).end());
      }
    }
    return longest;
  }
}
