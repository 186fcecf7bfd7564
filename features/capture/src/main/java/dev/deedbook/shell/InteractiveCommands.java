package dev.deedbook.shell;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Recognizes the commands that act on what is typed into their terminal. A script file or program
 * that does so by its own code cannot be recognized from its command line.
 */
final class InteractiveCommands {
  private static final Pattern INTERPRETER =
      Pattern.compile(
          "(?:python|pypy|ruby|perl|php|lua|luajit|tclsh|node)[0-9.]*|ipython|irb|pry|nodejs|deno|bun|tsx|ts-node"
              + "|R|julia|ghci|erl|iex|jshell|groovysh|scala|expect|osascript|fish|csh|tcsh|nu|source|\\.");

  /** These take commands from the terminal whatever their operands are. */
  private static final Set<String> TERMINAL_PROGRAMS =
      Set.of(
          "vi",
          "vim",
          "nvim",
          "view",
          "ex",
          "ed",
          "nano",
          "emacs",
          "less",
          "more",
          "man",
          "gdb",
          "lldb",
          "pdb",
          "screen",
          "script",
          "su",
          "login",
          "newgrp",
          "chroot",
          "nsenter",
          "unshare",
          "nix-shell",
          "telnet",
          "ftp",
          "sftp",
          "socat",
          "nc",
          "ncat",
          "cmd");

  private static final Set<String> DATABASE_CLIENTS =
      Set.of("psql", "mysql", "mariadb", "mongosh", "sqlite3", "duckdb", "redis-cli");

  /** With no file operand, these pass their input on to a file or to another command. */
  private static final Set<String> INPUT_COPIERS = Set.of("cat", "head", "tail", "patch", "base64");

  /** These read their input whatever their operands are. */
  private static final Set<String> INPUT_READERS =
      Set.of("tee", "read", "mapfile", "readarray", "tr");

  /** These run the command in their arguments in another environment, with the same terminal. */
  private static final Pattern LAUNCHER =
      Pattern.compile(
          "(?:(?:uv|poetry|pipenv|pdm|hatch|conda|pixi) run|(?:bundle|npm|pnpm|yarn|mise|direnv) (?:exec|x)|npx|bunx) .*");

  private static final Pattern READS_INPUT =
      Pattern.compile(
          "(?i)stdin|\\binput\\(|interact(?:ive\\w*)?\\(|\\bpty\\b|\\bpdb\\b|breakpoint\\(|\\brepl\\b|\\bgets\\b|/dev/tty|open\\(0|Sync\\(0|<>");

  /** Options and subcommands of well-known tools that open a debugger, a REPL or a shell. */
  private static final Pattern STARTS_CONSOLE =
      Pattern.compile(
          "pytest\\b.* --(?:pdb|trace)(?: |$)|manage\\.py (?:db)?shell(?:_plus)?$|\\b(?:rails (?:c|console|db|dbconsole)|artisan tinker)(?: |$)"
              + "|^(?:(?:poetry|pipenv|hatch|pixi|flask|devbox|adb) shell|(?:sbt|hardhat|truffle) console|(?:stack|cabal|lein) (?:repl|ghci))$"
              + "|^nix (?:develop|shell|repl)(?!.* (?:-c|--command) )|^node inspect |^dlv (?:debug|test|exec|attach)");

  /** With only a pattern or a script as their operand, these read standard input. */
  private static final Set<String> FILTERS =
      Set.of("grep", "egrep", "sed", "awk", "jq", "cut", "sort", "uniq", "rev");

  private static final Set<String> INFORMATION_FLAGS =
      Set.of("--version", "-V", "--help", "-h", "-v", "--batch", "-batch");
  private static final Set<String> CODE_FLAGS =
      Set.of("-c", "-e", "-p", "-r", "--eval", "--print", "--command", "--execute");

  private InteractiveCommands() {}

  static boolean containsAny(List<SimpleCommand> commands) {
    return commands.stream().anyMatch(InteractiveCommands::isInteractive);
  }

  private static boolean isInteractive(SimpleCommand command) {
    String program = command.getProgram();
    List<String> arguments = command.getArguments();
    if (arguments.contains("/dev/tty")
        || command.redirections.stream()
            .anyMatch(
                next -> next.operator().contains("<") && next.target().text().equals("/dev/tty"))) {
      return true;
    }
    if (!command.inheritsInput()
        || program.isEmpty()
        || (arguments.size() == 1
            && INFORMATION_FLAGS.contains(arguments.getFirst())
            && (!isShell(program) || arguments.getFirst().startsWith("--"))
            && !arguments.equals(List.of("-v")))) {
      return false;
    }
    if (command.hasArgumentsFromInput
        || INPUT_READERS.contains(program)
        || TERMINAL_PROGRAMS.contains(program)
        || STARTS_CONSOLE.matcher(command.toText()).find()
        || forwardsInput(command)
        || arguments.stream().anyMatch(Redirection::isStandardInput)) {
      return true;
    }
    if (command.words.getFirst().isDynamic() && program.startsWith("$")) {
      return command.getOperands().isEmpty();
    }
    if (LAUNCHER.matcher(command.toText()).matches()) {
      return IntStream.range(1, Math.min(command.words.size(), 12))
          .mapToObj(start -> new SimpleCommand(command.words.subList(start, command.words.size())))
          .anyMatch(wrapped -> isInterpreter(wrapped.getProgram()) && isInteractive(wrapped));
    }
    if (isInterpreter(program)) {
      return isInteractiveInterpreter(command);
    }
    if (INPUT_COPIERS.contains(program)) {
      return command.getOperands().stream().allMatch(operand -> operand.matches("[+0-9]+"))
          || arguments.contains("-");
    }
    return isInteractiveClient(command);
  }

  /** Whether a filter passes what is typed on to an interpreter. */
  private static boolean forwardsInput(SimpleCommand command) {
    return FILTERS.contains(command.getProgram())
        && command.getOperands().size() <= 1
        && Stream.iterate(command.nextInPipeline, Objects::nonNull, next -> next.nextInPipeline)
            .anyMatch(next -> next.hasArgumentsFromInput || isInterpreter(next.getProgram()));
  }

  private static boolean isShell(String program) {
    return CommandUnwrapper.SHELLS.contains(program)
        || CommandUnwrapper.POWERSHELLS.contains(program);
  }

  private static boolean isInterpreter(String program) {
    return isShell(program) || INTERPRETER.matcher(program).matches();
  }

  private static boolean isInteractiveInterpreter(SimpleCommand command) {
    List<String> arguments = command.getArguments();
    boolean isShell = isShell(command.getProgram());
    boolean isPerlOrRuby = command.getProgram().matches("(perl|ruby).*");
    for (int index = 0; index < arguments.size(); index++) {
      String word = arguments.get(index);
      String next = index + 1 < arguments.size() ? arguments.get(index + 1) : "";
      if (word.equals("-")
          || word.equals("--interactive")
          || word.equalsIgnoreCase("-NoExit")
          || (!isPerlOrRuby
              && word.matches(isShell ? "-[a-z]*[is][a-z]*" : "-[a-zA-Z]?i[a-zA-Z]?"))) {
        return true;
      }
      if (word.equals("-m")) {
        return next.matches("code|pdb|asyncio|IPython|pty");
      }
      if (!isShell && CODE_FLAGS.contains(word)) {
        return READS_INPUT.matcher(next).find();
      }
      if (word.matches(isShell ? "[-+][a-z]*[oO]|--rcfile|--init-file" : "-[WX]")) {
        index++;
      } else if (!SimpleCommand.isFlag(word)) {
        return word.equals("repl") || word.startsWith("<(");
      }
    }
    return !arguments.contains("--test")
        && (isShell || !arguments.equals(List.of("-v")) || command.getProgram().startsWith("py"));
  }

  private static boolean isInteractiveClient(SimpleCommand command) {
    List<String> flags = command.getFlags();
    List<String> operands = command.getOperands();
    return switch (command.getProgram()) {
      case "sudo", "doas" ->
          flags.stream().anyMatch(flag -> flag.matches("-[a-zA-Z]*[is]|--login|--shell"));
      case "docker", "podman", "kubectl" ->
          flags.stream().anyMatch(flag -> flag.matches("-t?it?|--interactive|--stdin"))
              || operands.contains("attach")
              || (operands.contains("compose")
                  && (operands.contains("exec") || operands.contains("run"))
                  && !flags.contains("-T"));
      case "ssh" -> !flags.contains("-n") && !flags.contains("-V");
      case "tmux" ->
          operands.isEmpty()
              || operands.getFirst().matches("a|attach.*")
              || (operands.getFirst().matches("new(-session)?")
                  && flags.stream().noneMatch(flag -> flag.startsWith("-d")));
      case "dd" -> operands.stream().noneMatch(operand -> operand.startsWith("if="));
      case "sqlite3", "duckdb" -> operands.size() < 2;
      case "redis-cli" -> operands.stream().noneMatch(operand -> operand.matches("[A-Za-z]{3,8}"));
      default ->
          DATABASE_CLIENTS.contains(command.getProgram())
              && flags.stream()
                  .noneMatch(flag ->
                      flag.matches("-[A-Za-z]*[cefl]|--(command|execute|eval|file|list)(=.*)?"));
    };
  }
}
