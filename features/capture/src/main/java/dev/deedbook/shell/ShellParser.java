package dev.deedbook.shell;

import java.util.ArrayList;
import java.util.List;

/**
 * A recursive-descent parser that flattens a script into its simple commands. Each construct parses
 * its parts, and then marks the commands that they added.
 */
final class ShellParser implements ShellLexer.SubstitutionParser {
  private static final List<String> LIST_TERMINATORS =
      List.of("then", "elif", "else", "fi", "do", "done", "esac", "}");
  private static final int COMMANDS_MAX = 10_000;

  private final ShellDialect dialect;
  private final ShellLexer lexer;
  private final List<SimpleCommand> commands;
  private final List<String> pendingAssignments = new ArrayList<>();
  private ShellScope scope;
  private boolean hasPipefail;
  private boolean hasErrexit;
  private boolean mayHaveExited;

  ShellParser(String script, ShellDialect dialect, ShellScope scope) {
    this(script, dialect, scope, new ArrayList<>(), 0);
  }

  private ShellParser(
      String script,
      ShellDialect dialect,
      ShellScope scope,
      List<SimpleCommand> commands,
      int depth) {
    this.scope = scope;
    this.dialect = dialect;
    this.commands = commands;
    lexer = new ShellLexer(script, dialect, this, depth);
  }

  ShellScript parse() {
    try {
      parseAll();
      return new ShellScript(List.copyOf(commands), true);
    } catch (ShellLexer.SyntaxException e) {
      ignoreStatus(0, commands.size());
      return new ShellScript(List.copyOf(commands), false);
    }
  }

  private void parseAll() {
    parseList();
    lexer.requireSyntax(lexer.peek() < 0);
  }

  @Override
  public void parseParenthesized() {
    int start = commands.size();
    parseSubshell();
    markCaptured(start);
  }

  @Override
  public void parseText(String script) {
    int start = commands.size();
    new ShellParser(script, dialect, new ShellScope(scope), commands, lexer.enterNesting())
        .parseAll();
    lexer.leaveNesting();
    markCaptured(start);
  }

  private void markCaptured(int start) {
    ignoreStatus(start, commands.size());
    commands.subList(start, commands.size()).forEach(command -> command.isOutputCaptured = true);
  }

  private void ignoreStatus(int start, int end) {
    commands.subList(start, end).forEach(command -> command.decidesStatus = false);
  }

  /** Options that a subshell sets end with it. */
  private void parseSubshell() {
    boolean hadPipefail = hasPipefail;
    boolean hadErrexit = hasErrexit;
    ShellScope parentScope = scope;
    scope = new ShellScope(parentScope);
    parseList();
    scope = parentScope;
    lexer.requireSyntax(lexer.consume(")"));
    hasPipefail = hadPipefail;
    hasErrexit = hadErrexit;
  }

  private boolean isAtListEnd() {
    int next = lexer.peek();
    return next < 0
        || next == ')'
        || lexer.isAt(";;")
        || lexer.isAt(";&")
        || LIST_TERMINATORS.stream().anyMatch(lexer::isAtKeyword);
  }

  private void parseList() {
    lexer.enterNesting();
    lexer.skipNewlines();
    while (!isAtListEnd()) {
      int start = commands.size();
      boolean stopsOnFailure = hasErrexit;
      boolean isSinglePipeline = parseAndOr();
      int end = commands.size();
      boolean isBackground = lexer.consume("&");
      boolean isSeparated = isBackground || (!isAtListEnd() && lexer.consume(";"));
      isSeparated |= lexer.skipNewlines();
      boolean isLast = isAtListEnd();
      lexer.requireSyntax(isLast || isSeparated || dialect == ShellDialect.POWERSHELL);
      if (isBackground || !(isLast || (stopsOnFailure && isSinglePipeline))) {
        ignoreStatus(start, end);
      }
      if (end > start && (isBackground || !isLast)) {
        commands.get(end - 1).operatorAfter = isBackground ? "&" : ";";
      }
    }
    lexer.leaveNesting();
  }

  /** Returns whether it is one pipeline, with no {@code &&} or {@code ||}. */
  private boolean parseAndOr() {
    int start = commands.size();
    parsePipeline();
    for (boolean isFirst = true; ; isFirst = false) {
      String operator = lexer.consume("&&") ? "&&" : lexer.consume("||") ? "||" : null;
      if (operator == null) {
        return isFirst;
      }
      setOperatorAfterLast(start, operator);
      lexer.skipNewlines();
      parsePipeline();
      if (operator.equals("||")) {
        ignoreStatus(start, commands.size());
      }
    }
  }

  private void setOperatorAfterLast(int start, String operator) {
    if (commands.size() > start) {
      commands.getLast().operatorAfter = operator;
    }
  }

  private void parsePipeline() {
    int start = commands.size();
    if (lexer.consumeKeyword("time")) {
      lexer.consumeKeyword("-p");
    }
    boolean isNegated = lexer.consumeKeyword("!");
    int stageStart = start;
    parseCommand();
    while (!lexer.isAt("||") && (lexer.consume("|&") || lexer.consume("|"))) {
      int stageEnd = commands.size();
      setOperatorAfterLast(stageStart, "|");
      if (!hasPipefail) {
        ignoreStatus(stageStart, stageEnd);
      }
      lexer.skipNewlines();
      parseCommand();
      for (SimpleCommand writer : commands.subList(stageStart, stageEnd)) {
        if (writer.nextInPipeline == null && commands.size() > stageEnd) {
          writer.nextInPipeline = commands.getLast();
        }
      }
      commands.subList(stageEnd, commands.size()).forEach(reader -> reader.isInputPiped = true);
      stageStart = stageEnd;
    }
    if (isNegated) {
      ignoreStatus(start, commands.size());
    }
  }

  private void parseCommand() {
    lexer.enterNesting();
    int start = commands.size();
    if (parseGroup() || (dialect == ShellDialect.BASH && parseControlStructure())) {
      int end = commands.size();
      for (Redirection next = lexer.readRedirection();
          next != null;
          next = lexer.readRedirection()) {
        for (SimpleCommand command : commands.subList(start, end)) {
          command.redirections.add(next);
        }
      }
    } else {
      parseSimpleCommand();
    }
    lexer.leaveNesting();
  }

  private boolean parseGroup() {
    int start = commands.size();
    if (dialect == ShellDialect.BASH && lexer.consume("((")) {
      lexer.skipBalanced('(', ')');
      lexer.requireSyntax(lexer.consume(")"));
    } else if (lexer.consume("(")) {
      parseSubshell();
    } else if (lexer.consumeKeyword("{")) {
      parseListUntil("}");
      if (dialect == ShellDialect.POWERSHELL) {
        ignoreStatus(start, commands.size());
      }
    } else {
      return false;
    }
    return true;
  }

  private void parseListUntil(String keyword) {
    parseList();
    lexer.requireSyntax(lexer.consumeKeyword(keyword));
  }

  private boolean parseControlStructure() {
    int start = commands.size();
    if (lexer.consumeKeyword("if")) {
      do {
        parseListUntil("then");
        parseList();
      } while (lexer.consumeKeyword("elif"));
      lexer.consumeKeyword("else");
      parseListUntil("fi");
    } else if (lexer.consumeKeyword("while") || lexer.consumeKeyword("until")) {
      parseListUntil("do");
      parseListUntil("done");
    } else if (lexer.consumeKeyword("for") || lexer.consumeKeyword("select")) {
      parseForLoop();
    } else if (lexer.consumeKeyword("case")) {
      parseCase();
    } else if (lexer.consumeKeyword("[[")) {
      lexer.skipConditional();
    } else if (lexer.consumeKeyword("function")) {
      lexer.requireSyntax(lexer.isAtWord());
      lexer.readWord();
      parseFunctionBody();
    } else {
      return false;
    }
    ignoreStatus(start, commands.size());
    return true;
  }

  private void parseForLoop() {
    if (lexer.consume("(")) {
      lexer.skipBalanced('(', ')');
    }
    for (boolean isList = false; lexer.isAtWord() && (isList || !lexer.isAtKeyword("do")); ) {
      isList |= lexer.readWord().text().equals("in");
    }
    lexer.consume(";");
    lexer.skipNewlines();
    lexer.requireSyntax(lexer.consumeKeyword("do"));
    parseListUntil("done");
  }

  private void parseCase() {
    lexer.requireSyntax(lexer.isAtWord());
    lexer.readWord();
    lexer.skipNewlines();
    lexer.requireSyntax(lexer.consumeKeyword("in"));
    for (lexer.skipNewlines(); !lexer.consumeKeyword("esac"); lexer.skipNewlines()) {
      lexer.consume("(");
      do {
        lexer.requireSyntax(lexer.isAtWord());
        lexer.readWord();
      } while (lexer.consume("|"));
      lexer.requireSyntax(lexer.consume(")"));
      parseList();
      lexer.requireSyntax(
          lexer.consume(";;&")
              || lexer.consume(";;")
              || lexer.consume(";&")
              || lexer.isAtKeyword("esac"));
    }
  }

  private void parseFunctionBody() {
    int start = commands.size();
    lexer.requireSyntax(!lexer.consume("(") || lexer.consume(")"));
    lexer.skipNewlines();
    parseCommand();
    ignoreStatus(start, commands.size());
  }

  private void parseSimpleCommand() {
    var words = new ArrayList<Word>();
    var assignments = new ArrayList<String>();
    var redirections = new ArrayList<Redirection>();
    // In PowerShell, a leading & is the call operator.
    boolean isEmpty = !(dialect == ShellDialect.POWERSHELL && lexer.consume("&"));
    for (; ; isEmpty = false) {
      Redirection redirection = lexer.readRedirection();
      if (redirection != null) {
        redirections.add(redirection);
      } else if (!lexer.isAtWord()) {
        break;
      } else if (words.isEmpty() && lexer.isAtAssignment()) {
        assignments.add(lexer.readWord().text());
      } else {
        words.add(lexer.readWord());
      }
    }
    lexer.requireSyntax(!isEmpty);
    if (dialect == ShellDialect.BASH && words.size() == 1 && lexer.isAt("(")) {
      parseFunctionBody();
    } else if (!words.isEmpty() || !redirections.isEmpty()) {
      var command = new SimpleCommand(words);
      command.assignments.addAll(assignments);
      command.redirections.addAll(redirections);
      command.operatorBefore = commands.isEmpty() ? "" : commands.getLast().operatorAfter;
      command.decidesStatus = !mayHaveExited;
      lexer.requireSyntax(commands.size() < COMMANDS_MAX);
      command.scope = scope;
      command.precedingAssignments.addAll(pendingAssignments);
      pendingAssignments.clear();
      commands.add(command);
      applyBuiltin(command);
    } else {
      pendingAssignments.addAll(assignments);
    }
  }

  /** Follows the builtins that change what the script's exit status means. */
  private void applyBuiltin(SimpleCommand command) {
    if (command.getProgram().equals("exit")) {
      mayHaveExited |= !String.join(" ", command.getArguments()).matches("[1-9][0-9]?");
    } else if (command.getProgram().equals("set")) {
      boolean isEnabling = true;
      for (String argument : command.getArguments()) {
        boolean isOption = argument.startsWith("-") || argument.startsWith("+");
        isEnabling = isOption ? argument.startsWith("-") : isEnabling;
        hasPipefail = argument.equals("pipefail") ? isEnabling : hasPipefail;
        hasErrexit =
            (argument.equals("errexit") || (isOption && argument.contains("e")))
                ? isEnabling
                : hasErrexit;
      }
    }
  }
}
