package dev.deedbook.analysis.checks;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.analysis.output.CommandOutput;
import dev.deedbook.shell.SimpleCommand;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Attributes a script's output to its commands. The lines that its {@code echo} commands print
 * separate the output of the others, and can give their exit status.
 */
final class ScriptOutput {
  private static final Pattern STATUS_VARIABLE =
      Pattern.compile("\\$\\?|\\$\\{?(?:PIPESTATUS\\[0\\]|pipestatus\\[1\\])\\}?");
  private static final Pattern LEADING_NUMBER = Pattern.compile("\\d{1,3}\\b");

  /** Bounds the number of searches through the output. */
  private static final int ECHO_COUNT_MAX = 50;

  private final List<SimpleCommand> commands;
  private final CommandOutput output;

  /** By command index, the start of the line that each {@code echo} printed. */
  private final NavigableMap<Integer, Integer> echoOffsets = new TreeMap<>();

  private final Map<Integer, Long> echoedExitCodes = new HashMap<>();
  private final Map<Integer, CommandOutput> sections = new HashMap<>();

  ScriptOutput(List<SimpleCommand> commands, CommandOutput output) {
    this.commands = commands;
    this.output = output;
    String text = "\n" + output.getText();
    int offset = 0;
    int echoCount = 0;
    for (int index = 0; index < commands.size() && echoCount < ECHO_COUNT_MAX; index++) {
      SimpleCommand command = commands.get(index);
      if (command.getProgram().equals("echo")
          && !command.isOutputHidden()
          && command.getNextInPipeline() == null) {
        echoCount++;
        int found = findEchoedLine(index, text, offset);
        if (found >= 0) {
          echoOffsets.put(index, found);
          offset = found + 1;
        }
      }
    }
  }

  private int findEchoedLine(int index, String text, int offset) {
    String line = getEchoedText(commands.get(index));
    Matcher variable = STATUS_VARIABLE.matcher(line);
    if (!variable.find()) {
      return line.isEmpty() ? -1 : text.indexOf("\n" + line + "\n", offset);
    }
    String prefix = "\n" + line.substring(0, variable.start());
    int found =
        prefix.length() > 1
            ? text.indexOf(prefix, offset)
            : text.lastIndexOf('\n', text.length() - 2);
    Matcher number = LEADING_NUMBER.matcher(text);
    if (found < offset
        || index == 0
        || !number.region(found + prefix.length(), text.length()).lookingAt()) {
      return -1;
    }
    int subject = index - 1;
    while (!variable.group().equals("$?")
        && subject > 0
        && commands.get(subject).getOperatorBefore().equals("|")) {
      subject--;
    }
    if (!commands.get(index - 1).getOperatorAfter().equals("&")
        && !commands.get(subject).getOperatorBefore().equals("||")) {
      echoedExitCodes.put(subject, Long.valueOf(number.group()));
    }
    return found;
  }

  /** Whether the command at {@code index} is an {@code echo} whose line was found. */
  boolean isEchoed(int index) {
    return echoOffsets.containsKey(index);
  }

  /** Returns the exit code of the command at {@code index} if the script printed it, or null. */
  @Nullable Long findEchoedExitCode(int index) {
    return echoedExitCodes.get(index);
  }

  /**
   * Returns the text that an {@code echo} prints before the exit code of the command at {@code
   * index}, or null if there is none or another {@code echo} starts with it too.
   */
  @Nullable String findStatusPrefix(int index) {
    SimpleCommand command = commands.get(index);
    if (index + 1 == commands.size()
        || command.getOperatorBefore().equals("||")
        || Set.of("|", "&").contains(command.getOperatorAfter())) {
      return null;
    }
    String line = getEchoedText(commands.get(index + 1));
    String prefix = line.endsWith("$?") ? line.substring(0, line.length() - "$?".length()) : "";
    return !prefix.isEmpty()
            && commands.stream().filter(other -> getEchoedText(other).startsWith(prefix)).count()
                == 1
        ? prefix
        : null;
  }

  private static String getEchoedText(SimpleCommand command) {
    return command.getProgram().equals("echo")
        ? String.join(" ", command.getArguments()).strip()
        : "";
  }

  /** Returns a number that is equal for the commands whose output cannot be told apart. */
  int getSectionId(int index) {
    return requireNonNullElse(echoOffsets.floorKey(index), -1);
  }

  /** Returns the part of the output that includes that of the command at {@code index}. */
  CommandOutput getSection(int index) {
    return sections.computeIfAbsent(
        getSectionId(index),
        id -> {
          Integer echoOffset = echoOffsets.get(id);
          int start = echoOffset == null ? 0 : output.getText().indexOf('\n', echoOffset) + 1;
          Map.Entry<Integer, Integer> next = echoOffsets.higherEntry(id);
          return output.slice(start, next == null ? output.getText().length() : next.getValue());
        });
  }
}
