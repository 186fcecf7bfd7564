package dev.deedbook.shell;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of a command, normalized so that equivalent spellings are equal.
 *
 * @param program the program. A PowerShell cmdlet is in lower case, and Remove-Item is "rm".
 * @param name the program, followed by a space and its subcommand if it has one
 * @param flags each flag in its canonical spelling, with clusters split. Every forced {@code git
 *     push} has {@code --force}.
 * @param flagValues the values of each flag that is known to take one, or that has {@code =}
 * @param operands the other arguments, without the subcommand and the values of flags
 */
public record CommandArguments(
    String program,
    String name,
    Set<String> flags,
    Map<String, List<String>> flagValues,
    List<String> operands) {
  public static CommandArguments parse(SimpleCommand command) {
    String spelling = command.getProgram();
    String program =
        spelling.indexOf('-') > 0 || spelling.equals("IEX")
            ? spelling.toLowerCase(Locale.ROOT)
            : spelling;
    program = program.equals("remove-item") ? "rm" : program;
    String subcommand = command.getSubcommand();
    var parsed =
        new CommandArguments(
            program,
            subcommand == null ? program : program + " " + subcommand,
            new LinkedHashSet<>(),
            new HashMap<>(),
            new ArrayList<>());
    boolean isCmdlet = FlagTables.isCmdlet(spelling.toLowerCase(Locale.ROOT));
    List<String> arguments = command.getArguments();
    int index = 0;
    if (subcommand != null) {
      // The flags before a subcommand are the program's, and differ from the subcommand's.
      for (; !arguments.get(index).equals(subcommand); index++) {
        if (Subcommands.takesValue(arguments.get(index))) {
          parsed.addValue(program + " " + arguments.get(index), arguments.get(index + 1));
          index++;
        }
      }
      index++;
    }
    for (boolean isAfterFlags = false; index < arguments.size(); index++) {
      String word = arguments.get(index);
      if (isAfterFlags || !SimpleCommand.isFlag(word)) {
        parsed.operands.add(word);
      } else if (word.equals("--")) {
        isAfterFlags = true;
      } else {
        String valueFlag = parsed.addFlags(word, isCmdlet);
        if (valueFlag != null && index + 1 < arguments.size()) {
          parsed.addValue(valueFlag, arguments.get(++index));
        }
      }
    }
    if (parsed.name.equals("git push")) {
      if (parsed.hasAnyFlag("--force-with-lease", "--mirror")) {
        parsed.flags.add("--force");
      }
      for (String refspec : parsed.operands) {
        if (refspec.startsWith("+") || (refspec.startsWith(":") && refspec.length() > 1)) {
          parsed.flags.add(refspec.startsWith("+") ? "--force" : "--delete");
        }
      }
    }
    return parsed;
  }

  /** Adds the flags in {@code word}. Returns the flag whose value is the next word, or null. */
  private @Nullable String addFlags(String word, boolean isCmdlet) {
    boolean isShort = !word.startsWith("--");
    if (isShort
        && (isCmdlet || word.equalsIgnoreCase("-Recurse") || word.equalsIgnoreCase("-Force"))) {
      String flag = word.toLowerCase(Locale.ROOT);
      addFlag(flag);
      if ("-recurse".startsWith(flag)) {
        addFlag("-recurse");
      }
      return FlagTables.takesValue(name, flag) ? flag : null;
    }
    if (isShort && FlagTables.hasFlagClusters(program)) {
      for (int index = 1;
          index < word.length() && Character.isLetterOrDigit(word.charAt(index));
          index++) {
        String flag = "-" + word.charAt(index);
        addFlag(flag);
        if (FlagTables.takesValue(name, flag)) {
          if (index + 1 == word.length()) {
            return flag;
          }
          addValue(flag, word.substring(index + 1));
          break;
        }
        if ((flag.equals("-i") && program.equals("sed"))
            || (name.equals("git commit") && "-u-S".contains(flag))) {
          // The remainder is the flag's optional value.
          break;
        }
      }
      return null;
    }
    int equalsIndex = word.indexOf('=');
    String flag = equalsIndex < 0 ? word : word.substring(0, equalsIndex);
    addFlag(flag);
    if (equalsIndex >= 0) {
      addValue(flag, word.substring(equalsIndex + 1));
    }
    return equalsIndex < 0 && FlagTables.takesValue(name, flag) ? flag : null;
  }

  private void addFlag(String flag) {
    flags.add(FlagTables.getCanonicalFlag(name, flag));
  }

  private void addValue(String flag, String value) {
    flagValues.computeIfAbsent(flag, _ -> new ArrayList<>()).add(value);
  }

  public boolean hasAnyFlag(String... candidates) {
    for (String flag : candidates) {
      if (flags.contains(flag)) {
        return true;
      }
    }
    return false;
  }

  /** The values of the given flags. A flag before the subcommand is named as in "git -C". */
  public List<String> getValues(String... flagNames) {
    var values = new ArrayList<String>();
    for (String flag : flagNames) {
      values.addAll(flagValues.getOrDefault(flag, List.of()));
    }
    return values;
  }

  /** The operand at {@code index}, or "" if there is none. */
  public String getOperand(int index) {
    return index < operands.size() ? operands.get(index) : "";
  }
}
