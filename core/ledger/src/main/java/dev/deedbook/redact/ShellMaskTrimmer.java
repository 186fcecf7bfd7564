package dev.deedbook.redact;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.regex.Matcher;

/**
 * Keeps masks off the syntax of a shell command. The rules see only the text near a secret, so a
 * command could be written to make them mask another command. This class tracks the quoting of the
 * whole text, and cuts each mask where the shell would end the word.
 */
final class ShellMaskTrimmer {
  private static final LazyPattern HEREDOC_OPERATOR =
      new LazyPattern("<<-?+ *+[\"'\\\\]?+([\\w.-]++)");

  private final String command;

  /** Unquoted whitespace and operators, and the delimiters of substitutions and here-documents. */
  private final BitSet delimiters = new BitSet();

  private final BitSet commandStarts = new BitSet();
  private final ArrayDeque<String> heredocTerminators = new ArrayDeque<>();

  /** The opening character of each double quote, substitution and subshell that is still open. */
  private final StringBuilder openContexts = new StringBuilder();

  private boolean expectsCommand = true;

  private ShellMaskTrimmer(String command) {
    this.command = command;
    for (int index = 0; index < command.length(); ) {
      index = readToken(index);
    }
  }

  static void trimMasks(String command, BitSet masks) {
    var syntax = new ShellMaskTrimmer(command);
    int delimiter = -1;
    for (int start = masks.nextSetBit(0); start >= 0; ) {
      int end = masks.nextClearBit(start);
      if (delimiter < start) {
        delimiter = syntax.delimiters.nextSetBit(start);
        delimiter = delimiter < 0 ? command.length() : delimiter;
      }
      boolean isCut = delimiter < end;
      if (syntax.commandStarts.get(start)
          && (isCut || !isSecretFragment(command.substring(start, end)))) {
        masks.clear(start, end);
      } else if (isCut) {
        // An unquoted password can have an operator in it. Its rest is no plausible command.
        boolean keepsRest =
            ";&|".indexOf(command.charAt(delimiter)) >= 0
                && isSecretFragment(command.substring(delimiter + 1, end));
        masks.clear(delimiter, keepsRest ? delimiter + 1 : end);
      }
      start = masks.nextSetBit(end);
    }
  }

  private static boolean isSecretFragment(String word) {
    return word.chars().noneMatch(c -> c <= ' ' || "$`;&|<>".indexOf(c) >= 0)
        && (ValueHeuristics.isRandom(word)
            || (Ascii.containsRange(word, 'A', 'Z') && !word.contains("/")));
  }

  /** Returns the index after the token at {@code index}. */
  private int readToken(int index) {
    char c = command.charAt(index);
    char context = openContexts.isEmpty() ? 0 : openContexts.charAt(openContexts.length() - 1);
    if (c == '\\') {
      return index + 2;
    } else if (c == context && (c == '"' || c == '`')) {
      closeContext(index, c == '`');
    } else if (c == '`' || command.startsWith("$(", index)) {
      int end = index + (c == '`' ? 1 : 2);
      openContexts.append(c);
      delimiters.set(index, end);
      expectsCommand = true;
      return end;
    } else if (context != '"') {
      return readUnquoted(index, c, context);
    }
    return index + 1;
  }

  private int readUnquoted(int index, char c, char context) {
    switch (c) {
      case ' ', '\t', '>' -> delimiters.set(index);
      case ';', '&', '|', '\n' -> {
        delimiters.set(index);
        expectsCommand = true;
        return c == '\n' ? skipHeredocs(index + 1) : index + 1;
      }
      case '<' -> {
        Matcher heredoc =
            command.startsWith("<", index - 1) ? null : HEREDOC_OPERATOR.matchAt(command, index);
        if (heredoc != null) {
          heredocTerminators.add(heredoc.group(1));
        }
        delimiters.set(index);
      }
      case '(' -> openContexts.append(c);
      case ')' -> {
        if (context == '(' || context == '$') {
          closeContext(index, context == '$');
        }
      }
      default -> {
        if (c == '#' && (index == 0 || delimiters.get(index - 1))) {
          return findOrEnd('\n', index);
        }
        commandStarts.set(index, expectsCommand);
        expectsCommand = false;
        if (c == '"') {
          openContexts.append(c);
        } else if (c == '\'') {
          return skipSingleQuotes(index);
        }
      }
    }
    return index + 1;
  }

  private void closeContext(int index, boolean isDelimiter) {
    openContexts.setLength(openContexts.length() - 1);
    delimiters.set(index, isDelimiter);
    expectsCommand = false;
  }

  private int skipSingleQuotes(int start) {
    boolean hasEscapes = command.startsWith("$", start - 1);
    int index = start + 1;
    while (index < command.length() && command.charAt(index) != '\'') {
      index += hasEscapes && command.charAt(index) == '\\' ? 2 : 1;
    }
    return index + 1;
  }

  /** The body of a here-document is data. */
  private int skipHeredocs(int start) {
    int index = start;
    while (!heredocTerminators.isEmpty() && index < command.length()) {
      int lineEnd = findOrEnd('\n', index);
      if (command.substring(index, lineEnd).strip().equals(heredocTerminators.peek())) {
        heredocTerminators.remove();
        delimiters.set(index, lineEnd);
      }
      index = lineEnd + 1;
    }
    return index;
  }

  private int findOrEnd(char c, int fromIndex) {
    int index = command.indexOf(c, fromIndex);
    return index < 0 ? command.length() : index;
  }
}
