package dev.deedbook.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Replaces a wrapper, such as {@code sudo} or {@code sh -c}, by the commands that it runs. */
final class CommandUnwrapper {
  /**
   * @param valueFlags the flags that take the next word as their value
   * @param operandCount how many operands precede the wrapped command
   */
  private record Wrapper(Set<String> valueFlags, int operandCount) {
    Wrapper(String... valueFlags) {
      this(Set.of(valueFlags), 0);
    }
  }

  private static final Map<String, Wrapper> WRAPPERS =
      Map.ofEntries(
          Map.entry(
              "sudo", new Wrapper("-u", "-g", "-h", "-p", "-C", "-D", "-T", "--user", "--group")),
          Map.entry("doas", new Wrapper("-u", "-C")),
          Map.entry("env", new Wrapper("-u", "-C", "--unset", "--chdir")),
          Map.entry("timeout", new Wrapper(Set.of("-s", "-k", "--signal", "--kill-after"), 1)),
          Map.entry("gtimeout", new Wrapper(Set.of("-s", "-k", "--signal", "--kill-after"), 1)),
          Map.entry("time", new Wrapper("-f", "-o")),
          Map.entry("nice", new Wrapper("-n")),
          Map.entry("nohup", new Wrapper()),
          Map.entry("flock", new Wrapper(Set.of("-w", "-E", "--timeout"), 1)),
          Map.entry("taskset", new Wrapper(Set.of(), 1)),
          Map.entry("ionice", new Wrapper("-c", "-n")),
          Map.entry("strace", new Wrapper("-o", "-e", "-s")),
          Map.entry("caffeinate", new Wrapper("-t")),
          Map.entry("rlwrap", new Wrapper()),
          Map.entry("setsid", new Wrapper()),
          Map.entry("stdbuf", new Wrapper("-i", "-o", "-e")),
          Map.entry("exec", new Wrapper("-a")),
          Map.entry("command", new Wrapper()),
          Map.entry("builtin", new Wrapper()),
          Map.entry("busybox", new Wrapper()),
          Map.entry("xvfb-run", new Wrapper("-s", "-n")),
          Map.entry("xargs", new Wrapper("-I", "-n", "-P", "-L", "-d", "-s", "-E", "-a")));

  static final Set<String> SHELLS = Set.of("sh", "bash", "zsh", "dash", "ksh", "ash");
  static final Set<String> POWERSHELLS = Set.of("pwsh", "powershell");
  private static final int DEPTH_MAX = 8;

  private CommandUnwrapper() {}

  static ShellScript unwrap(ShellScript script, int depth) {
    var commands = new ArrayList<SimpleCommand>();
    boolean isComplete = script.isComplete();
    for (SimpleCommand command : script.commands()) {
      stripWrappers(command);
      String nested = findNestedScript(command);
      if (nested == null) {
        commands.add(command);
      } else if (depth == DEPTH_MAX) {
        isComplete = false;
      } else {
        ShellDialect dialect =
            POWERSHELLS.contains(command.getProgram())
                ? ShellDialect.POWERSHELL
                : ShellDialect.BASH;
        ShellScript inner =
            unwrap(
                new ShellParser(nested, dialect, new ShellScope(command.scope)).parse(), depth + 1);
        isComplete &= inner.isComplete();
        inheritPosition(inner.commands(), command);
        commands.addAll(inner.commands());
      }
    }
    return new ShellScript(List.copyOf(commands), isComplete);
  }

  private static void stripWrappers(SimpleCommand command) {
    for (int depth = 0; depth < DEPTH_MAX; depth++) {
      int start = findWrappedCommand(command);
      if (start >= command.words.size()) {
        return;
      }
      command.hasArgumentsFromInput |= command.getProgram().equals("xargs");
      command.assignments.addAll(
          command.words.subList(1, start).stream()
              .map(Word::text)
              .filter(word -> word.matches("(?s)\\w+=.*"))
              .toList());
      command.words = command.words.subList(start, command.words.size());
    }
  }

  /** The index of the wrapped program's word, which is past the end if there is none. */
  private static int findWrappedCommand(SimpleCommand command) {
    Wrapper wrapper = WRAPPERS.get(command.getProgram());
    List<Word> words = command.words;
    if (wrapper == null) {
      return words.size();
    }
    int index = 1;
    for (; index < words.size(); index++) {
      String word = words.get(index).text();
      if (command.getProgram().equals("command") && word.equalsIgnoreCase("-v")) {
        return words.size();
      }
      if (command.getProgram().equals("env") && word.equals("-S")) {
        return words.size();
      }
      if (wrapper.valueFlags.contains(word)) {
        index++;
      } else if (!word.startsWith("-") && !word.matches("(?s)\\w+=.*")) {
        break;
      }
    }
    return index + wrapper.operandCount;
  }

  /** The script that a shell is given as an argument, or null. */
  private static @Nullable String findNestedScript(SimpleCommand command) {
    String program = command.getProgram();
    boolean isShell = SHELLS.contains(program);
    List<String> arguments = command.getArguments();
    if (program.equals("env") && arguments.contains("-S")) {
      return String.join(" ", arguments.subList(arguments.indexOf("-S") + 1, arguments.size()));
    }
    if (!isShell && !POWERSHELLS.contains(program) && !program.equals("eval")) {
      return null;
    }
    if (program.equals("eval")) {
      return String.join(" ", arguments);
    }
    for (int index = 0; index + 1 < arguments.size(); index++) {
      String word = arguments.get(index);
      if (isShell && word.matches("-[a-z]*c[a-z]*")) {
        return arguments.get(index + 1);
      }
      if (!isShell && word.matches("(?i)-c(ommand)?")) {
        return String.join(" ", arguments.subList(index + 1, arguments.size()));
      }
    }
    return null;
  }

  private static void inheritPosition(List<SimpleCommand> commands, SimpleCommand wrapper) {
    for (SimpleCommand command : commands) {
      command.decidesStatus &= wrapper.decidesStatus;
      command.isInputPiped |= wrapper.isInputPiped;
      command.isOutputCaptured |= wrapper.isOutputCaptured;
      command.hasArgumentsFromInput |= wrapper.hasArgumentsFromInput;
      command.redirections.addAll(wrapper.redirections);
      command.nextInPipeline =
          command.nextInPipeline != null ? command.nextInPipeline : wrapper.nextInPipeline;
    }
    if (!commands.isEmpty()) {
      commands.getFirst().operatorBefore = wrapper.operatorBefore;
      commands.getFirst().precedingAssignments.addAll(0, wrapper.precedingAssignments);
      commands.getFirst().assignments.addAll(0, wrapper.assignments);
      commands.getLast().operatorAfter = wrapper.operatorAfter;
    }
  }
}
