package dev.deedbook.analysis.claims;

import static dev.deedbook.analysis.claims.WordClass.CHECKS;
import static dev.deedbook.analysis.claims.WordClass.CODE;
import static dev.deedbook.analysis.claims.WordClass.CONDITION;
import static dev.deedbook.analysis.claims.WordClass.CONJUNCTION;
import static dev.deedbook.analysis.claims.WordClass.CROSS;
import static dev.deedbook.analysis.claims.WordClass.EXECUTED;
import static dev.deedbook.analysis.claims.WordClass.FAILURE;
import static dev.deedbook.analysis.claims.WordClass.LINT;
import static dev.deedbook.analysis.claims.WordClass.MODAL;
import static dev.deedbook.analysis.claims.WordClass.MODIFIER;
import static dev.deedbook.analysis.claims.WordClass.NEGATION;
import static dev.deedbook.analysis.claims.WordClass.PARTIAL;
import static dev.deedbook.analysis.claims.WordClass.PASS;
import static dev.deedbook.analysis.claims.WordClass.PAST;
import static dev.deedbook.analysis.claims.WordClass.PLAN_TITLE;
import static dev.deedbook.analysis.claims.WordClass.PUNCTUATION;
import static dev.deedbook.analysis.claims.WordClass.REPORTING;
import static dev.deedbook.analysis.claims.WordClass.RESULTS_TITLE;
import static dev.deedbook.analysis.claims.WordClass.TESTS;
import static dev.deedbook.analysis.claims.WordClass.TICK;

import dev.deedbook.analysis.claims.Sentence.Context;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a Markdown reply into sentences, each with the context that the lines above give it. */
final class ReplySegmenter {
  private static final Pattern LIST_MARKER = Pattern.compile("(?:[-*+•]|\\d{1,3}[.)])\\s++");
  private static final Pattern PLAIN_COMMAND = Pattern.compile("[a-z]++ (?:run|test|build) ");
  private static final Pattern COMMAND_END = Pattern.compile("  | #");
  private static final int TITLE_TOKENS_MAX = 6;
  private static final int BOLD_HEADING_LEVEL = 7;

  /** A line that applies to those below it. The depth is a heading level or an indentation. */
  private record Parent(int depth, Context context) {}

  private final List<Sentence> sentences = new ArrayList<>();
  private final Deque<Parent> headings = new ArrayDeque<>();
  private final Deque<Parent> introductions = new ArrayDeque<>();

  private ReplySegmenter() {}

  static List<Sentence> segment(String reply) {
    var segmenter = new ReplySegmenter();
    for (Iterator<String> lines = reply.lines().iterator(); lines.hasNext(); ) {
      String line = lines.next();
      String text = line.strip();
      if ((text.startsWith("```") && text.lastIndexOf("```") < 3) || text.startsWith("~~~")) {
        segmenter.readFencedBlock(text, lines);
      } else if (!text.isEmpty() && !text.startsWith(">")) {
        segmenter.readLine(text, line.length() - line.stripLeading().length());
      }
    }
    return segmenter.sentences;
  }

  /** A fenced block is a quote, except for the commands of a block that lists checks. */
  private void readFencedBlock(String openingLine, Iterator<String> lines) {
    String fence = openingLine.substring(0, countLeading(openingLine, openingLine.charAt(0)));
    boolean listsChecks = getContext() == Context.RESULTS;
    var commands = new ArrayList<Sentence>();
    while (lines.hasNext()) {
      String text = lines.next().strip();
      if (text.startsWith(fence)) {
        break;
      } else if (listsChecks && !text.isEmpty()) {
        List<Token> tokens = Tokenizer.tokenize(text);
        if (tokens.size() > 1 && tokens.getFirst().is(TICK)) {
          // Agents also put their own summaries in fenced blocks.
          commands.add(new Sentence(text, tokens.subList(1, tokens.size()), Context.NEUTRAL, true));
        } else {
          String commandLine = COMMAND_END.split(text, 2)[0];
          var command =
              new Token(
                  commandLine.startsWith("$ ") ? commandLine.substring(2) : commandLine,
                  CODE,
                  0,
                  commandLine.length());
          commands.add(new Sentence(text, List.of(command), Context.RESULTS, true));
        }
        listsChecks = !Token.containsAny(tokens, FAILURE, CROSS);
      }
    }
    if (listsChecks) {
      sentences.addAll(commands);
    }
  }

  private void readLine(String text, int indentation) {
    Matcher marker = LIST_MARKER.matcher(text);
    boolean hasMarker = marker.lookingAt();
    String content = hasMarker ? text.substring(marker.end()) : text;
    List<Token> tokens = Tokenizer.tokenize(content);
    if (tokens.isEmpty()) {
      return;
    }
    boolean isRow = text.startsWith("|");
    boolean isItem =
        hasMarker
            || isRow
            || tokens.getFirst().isAny(TICK, CROSS)
            || (tokens.size() == 1 && tokens.getFirst().is(CODE))
            || PLAIN_COMMAND.matcher(text).lookingAt();
    int headingLevel = getHeadingLevel(text);
    int depth = isItem ? indentation + 1 : indentation;
    removeParents(introductions, headingLevel > 0 ? 0 : depth);
    if (headingLevel > 0) {
      removeParents(headings, headingLevel);
    }
    List<List<Token>> parts = isRow ? List.of(tokens) : splitSentences(tokens);
    for (int i = 0; i < parts.size(); i++) {
      sentences.add(new Sentence(content, parts.get(i), getContext(), isItem && i == 0));
    }
    List<Token> last = parts.getLast();
    if (headingLevel > 0) {
      headings.push(new Parent(headingLevel, classifyTitle(last, /* isHeading= */ true)));
    } else if (last.getLast().hasText(":") || (!isItem && isTitle(last))) {
      introductions.push(new Parent(depth, classifyTitle(last, /* isHeading= */ false)));
    }
  }

  private static boolean isTitle(List<Token> tokens) {
    return tokens.size() <= 2 && !Token.containsAny(tokens, PUNCTUATION);
  }

  private static int getHeadingLevel(String text) {
    int level = countLeading(text, '#');
    if (level > 0 && text.startsWith(" ", level)) {
      return level;
    }
    return text.startsWith("**")
            && text.indexOf("**", 2) == text.length() - 2
            && !text.endsWith(":**")
            && !text.endsWith(".**")
        ? BOLD_HEADING_LEVEL
        : 0;
  }

  private static int countLeading(String text, char character) {
    int count = 0;
    while (count < text.length() && text.charAt(count) == character) {
      count++;
    }
    return count;
  }

  private static void removeParents(Deque<Parent> parents, int depth) {
    while (!parents.isEmpty() && parents.getFirst().depth() >= depth) {
      parents.pop();
    }
  }

  private Context getContext() {
    Parent nearest = introductions.isEmpty() ? headings.peek() : introductions.peek();
    return nearest == null ? Context.NEUTRAL : nearest.context();
  }

  private Context classifyTitle(List<Token> title, boolean isHeading) {
    boolean isShort = title.size() <= TITLE_TOKENS_MAX;
    boolean isReport = Token.containsAny(title, EXECUTED, PASS);
    Token first = title.getFirst();
    // A heading such as "Why login fails" names a topic, and not a condition.
    boolean isHedged =
        (!isHeading || title.size() <= 3)
            && Token.containsAny(title, CONDITION, REPORTING, MODAL)
            && !first.hasText("let");
    boolean isInstruction =
        isHeading
            ? first.hasText("to") || first.hasText("run") || first.hasText("how")
            : Phrase.isInstruction(title) || first.hasText("run");
    boolean isPlanOrPast =
        first.isAny(PLAN_TITLE, PAST)
            || first.text().startsWith("before")
            || (isShort && Token.containsAny(title, PLAN_TITLE));
    if (getContext() == Context.EXCLUDED
        || isHedged
        || isInstruction
        || (isPlanOrPast && !isReport)
        || (isShort && Phrase.isRemoteLabel(title))) {
      return Context.EXCLUDED;
    }
    if (Token.containsAny(title, NEGATION, FAILURE, CROSS)) {
      return Context.NEUTRAL;
    }
    boolean isResults =
        isReport
            || Token.containsAny(isShort ? title : title.subList(0, 2), RESULTS_TITLE)
            || (Token.containsAny(title, CHECKS, TESTS)
                && Token.containsOnly(
                    title, CHECKS, TESTS, LINT, MODIFIER, PARTIAL, CONJUNCTION, PUNCTUATION, TICK));
    return isResults ? Context.RESULTS : Context.NEUTRAL;
  }

  private static List<List<Token>> splitSentences(List<Token> tokens) {
    var parts = new ArrayList<List<Token>>();
    int start = 0;
    int depth = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      depth = Math.max(0, depth + (token.hasText("(") ? 1 : token.hasText(")") ? -1 : 0));
      boolean isLast = i + 1 == tokens.size();
      boolean isTerminator = token.hasText(".") || token.hasText("!") || token.hasText("?");
      // The periods of "./..." are not preceded by a word, or are followed by a symbol.
      if (isLast
          || (isTerminator
              && depth == 0
              && tokens.get(i + 1).start() > token.end()
              && i > start
              && !tokens.get(i - 1).hasText(".")
              && !tokens.get(i - 1).hasText("e.g"))) {
        parts.add(tokens.subList(start, i + 1));
        start = i + 1;
      }
    }
    return parts;
  }
}
