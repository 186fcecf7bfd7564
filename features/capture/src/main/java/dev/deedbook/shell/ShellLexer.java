package dev.deedbook.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the words and operators of a script. A nested script is passed to the parser. */
final class ShellLexer {
  /** The script is not valid, or is nested too deeply. */
  static final class SyntaxException extends RuntimeException {
    private static final long serialVersionUID = 1;

    SyntaxException() {
      super(null, null, false, false);
    }
  }

  /** Parses the commands inside a word. */
  interface SubstitutionParser {
    /** Parses from the current position through the closing parenthesis. */
    void parseParenthesized();

    void parseText(String script);
  }

  private record HereDocument(String delimiter, boolean isQuoted, boolean stripsTabs) {}

  private static final String METACHARACTERS = " \t\r\n;&|()<>";
  private static final Pattern REDIRECTION =
      Pattern.compile("(?:[0-9]{1,2}|\\*)?(?:<<<|<<-|<<|<>|<&|>>|>&|>\\||[<>](?!\\())|&>>?");
  private static final int DEPTH_MAX = 100;

  private final String script;
  private final boolean isPowerShell;
  private final char escape;
  private final SubstitutionParser substitutions;
  private final Matcher redirection;
  private final List<HereDocument> pendingHereDocuments = new ArrayList<>();
  private int position;
  private int depth;
  private boolean isDynamic;

  ShellLexer(String script, ShellDialect dialect, SubstitutionParser substitutions, int depth) {
    this.script = script;
    this.substitutions = substitutions;
    this.depth = depth;
    isPowerShell = dialect == ShellDialect.POWERSHELL;
    escape = isPowerShell ? '`' : '\\';
    redirection = REDIRECTION.matcher(script);
  }

  /** Bounds the recursion of parser and lexer together. Returns the new depth. */
  int enterNesting() {
    if (++depth > DEPTH_MAX) {
      throw new SyntaxException();
    }
    return depth;
  }

  void leaveNesting() {
    depth--;
  }

  /** The next character after blanks and comments, or -1 at the end. */
  int peek() {
    while (position < script.length()) {
      char next = script.charAt(position);
      if (next == ' ' || next == '\t' || next == '\r') {
        position++;
      } else if (next == escape && script.startsWith("\n", position + 1)) {
        position += 2;
      } else if (next == '#') {
        position = findLineEnd();
      } else {
        return next;
      }
    }
    return -1;
  }

  private int findLineEnd() {
    int end = script.indexOf('\n', position);
    return end < 0 ? script.length() : end;
  }

  boolean isAt(String text) {
    return peek() >= 0 && script.startsWith(text, position);
  }

  boolean consume(String operator) {
    boolean isPresent = isAt(operator);
    position += isPresent ? operator.length() : 0;
    return isPresent;
  }

  boolean isAtKeyword(String keyword) {
    if (!isAt(keyword)) {
      return false;
    }
    int end = position + keyword.length();
    return end == script.length()
        || METACHARACTERS.indexOf(script.charAt(end)) >= 0
        || (isPowerShell && (keyword.equals("{") || keyword.equals("}")));
  }

  boolean consumeKeyword(String keyword) {
    return isAtKeyword(keyword) && consume(keyword);
  }

  void requireSyntax(boolean condition) {
    if (!condition) {
      throw new SyntaxException();
    }
  }

  /** Skips line feeds and the here-documents that follow them. Returns whether it skipped any. */
  boolean skipNewlines() {
    boolean isSkipped = false;
    while (consume("\n")) {
      isSkipped = true;
      List<HereDocument> documents = List.copyOf(pendingHereDocuments);
      pendingHereDocuments.clear();
      documents.forEach(this::skipHereDocument);
    }
    return isSkipped;
  }

  private void skipHereDocument(HereDocument document) {
    while (position < script.length()) {
      int end = findLineEnd();
      String line = script.substring(position, end).stripTrailing();
      if ((document.stripsTabs ? line.stripLeading() : line).equals(document.delimiter)) {
        position = Math.min(end + 1, script.length());
        return;
      }
      var ignored = new StringBuilder();
      while (!document.isQuoted && position < script.length() && script.charAt(position) != '\n') {
        readExpandablePart(ignored);
      }
      position = Math.min((document.isQuoted ? end : position) + 1, script.length());
    }
  }

  /** Returns null if no redirection starts here. */
  @Nullable Redirection readRedirection() {
    int next = peek();
    boolean mayStart =
        next == '<' || next == '>' || next == '&' || next == '*' || (next >= '0' && next <= '9');
    if (!mayStart || !redirection.region(position, script.length()).lookingAt()) {
      return null;
    }
    String operator = redirection.group();
    position = redirection.end();
    requireSyntax(isAtWord());
    int start = position;
    Word target = readWord();
    if (operator.matches("[0-9]*<<-?")) {
      boolean isQuoted = position - start != target.text().length();
      pendingHereDocuments.add(new HereDocument(target.text(), isQuoted, operator.endsWith("-")));
    }
    return new Redirection(operator, target);
  }

  boolean isAtWord() {
    int next = peek();
    return next >= 0
        && (METACHARACTERS.indexOf(next) < 0 || isAt("<(") || isAt(">("))
        && !(isPowerShell && (next == '{' || next == '}'));
  }

  /** Whether the next word starts with an unquoted {@code NAME=}. */
  boolean isAtAssignment() {
    int end = peek() < 0 ? script.length() : position;
    while (end < script.length() && isNameCharacter(script.charAt(end))) {
      end++;
    }
    if (end > position && script.startsWith("[", end)) {
      while (end < script.length()
          && METACHARACTERS.indexOf(script.charAt(end)) < 0
          && script.charAt(end - 1) != ']') {
        end++;
      }
    }
    return end > position && (script.startsWith("=", end) || script.startsWith("+=", end));
  }

  private static boolean isNameCharacter(char character) {
    return character == '_' || (character < 128 && Character.isLetterOrDigit(character));
  }

  Word readWord() {
    boolean wasDynamic = isDynamic;
    isDynamic = false;
    var text = new StringBuilder();
    while (position < script.length()) {
      char next = script.charAt(position);
      if ((next == '<' || next == '>') && script.startsWith("(", position + 1)) {
        readSubstitution(text);
      } else if (next == '('
          && !text.isEmpty()
          && "=@!+*?".indexOf(script.charAt(position - 1)) >= 0) {
        int start = position++;
        skipBalanced('(', ')');
        text.append(script, start, position);
        isDynamic = true;
      } else if (METACHARACTERS.indexOf(next) >= 0
          || (isPowerShell && (next == '{' || next == '}'))) {
        break;
      } else {
        readWordPart(text);
      }
    }
    var word = new Word(text.toString(), isDynamic);
    isDynamic = wasDynamic;
    return word;
  }

  private void readWordPart(StringBuilder text) {
    char next = script.charAt(position);
    if (next == '\'') {
      text.append(readUntil(1, "'"));
    } else if (isPowerShell
        && (script.startsWith("@'", position) || script.startsWith("@\"", position))) {
      text.append(readUntil(2, "\n" + script.charAt(position + 1) + "@"));
    } else if (next == '"') {
      position++;
      while (!script.startsWith("\"", position)) {
        requireSyntax(position < script.length());
        readExpandablePart(text);
      }
      position++;
    } else if (script.startsWith("$'", position) && !isPowerShell) {
      // Escapes such as \x2d can spell any text, and are not decoded.
      String quoted = readEscapedUntil(2, '\'');
      isDynamic |= quoted.contains("\\");
      text.append(quoted);
    } else if (next == escape && position + 1 < script.length()) {
      text.append(
          script.charAt(position + 1) == '\n' ? "" : String.valueOf(script.charAt(position + 1)));
      position += 2;
    } else {
      readExpandablePart(text);
    }
  }

  /** Reads one character or expansion, by the rules that hold inside double quotes. */
  private void readExpandablePart(StringBuilder text) {
    int start = position;
    char next = script.charAt(position);
    char following = position + 1 < script.length() ? script.charAt(position + 1) : ' ';
    if (next == escape && "$`\"\\\n".indexOf(following) >= 0) {
      text.append(following == '\n' ? "" : String.valueOf(following));
      position += 2;
    } else if (next == '`' && !isPowerShell) {
      substitutions.parseText(readEscapedUntil(1, '`').replaceAll("\\\\([$`\\\\])", "$1"));
      text.append(script, start, position);
      isDynamic = true;
    } else if (next == '$' && (following == '{' || script.startsWith("((", position + 1))) {
      position += 2;
      skipBalanced(following, following == '{' ? '}' : ')');
      text.append(script, start, position);
      isDynamic = true;
    } else if (next == '$' && following == '(') {
      readSubstitution(text);
    } else {
      isDynamic |= next == '$' && (isNameCharacter(following) || "@*#?$!-".indexOf(following) >= 0);
      text.append(next);
      position++;
    }
  }

  private void readSubstitution(StringBuilder text) {
    int start = position;
    position += 2;
    substitutions.parseParenthesized();
    text.append(script, start, position);
    isDynamic = true;
  }

  /** Skips through the {@code close} that matches an {@code open} just read. */
  void skipBalanced(char open, char close) {
    enterNesting();
    var ignored = new StringBuilder();
    for (int level = 1; level > 0; ) {
      requireSyntax(position < script.length());
      char next = script.charAt(position);
      level += next == open ? 1 : next == close ? -1 : 0;
      readWordPart(ignored);
    }
    leaveNesting();
  }

  /** Skips through the {@code ]]} of a conditional expression. */
  void skipConditional() {
    while (!consumeKeyword("]]")) {
      requireSyntax(peek() >= 0);
      if (isAtWord()) {
        readWord();
      } else {
        position++;
      }
    }
  }

  private String readUntil(int openLength, String close) {
    int start = position + openLength;
    int end = script.indexOf(close, start);
    requireSyntax(end >= 0);
    position = end + close.length();
    return script.substring(start, end);
  }

  private String readEscapedUntil(int openLength, char close) {
    int start = position + openLength;
    for (position = start;
        position < script.length() && script.charAt(position) != close;
        position++) {
      position += script.charAt(position) == '\\' ? 1 : 0;
    }
    requireSyntax(position < script.length());
    return script.substring(start, position++);
  }
}
