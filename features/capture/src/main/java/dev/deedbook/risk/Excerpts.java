package dev.deedbook.risk;

import dev.deedbook.shell.SimpleCommand;
import dev.deedbook.toolcall.PortablePaths;

/** Formats the excerpt of a risk. */
final class Excerpts {
  private static final int LENGTH_MAX = 200;
  private static final int TEXT_ARGUMENT_LENGTH_MAX = 30;

  private Excerpts() {}

  /** Formats {@code command}, abbreviating arguments that are text, such as a commit message. */
  static String formatCommand(SimpleCommand command) {
    var text = new StringBuilder(command.getProgram());
    for (String argument : command.getArguments()) {
      boolean isText = argument.isEmpty() || argument.contains(" ") || argument.contains("\n");
      text.append(' ')
          .append(
              !isText
                  ? argument
                  : '"'
                      + (argument.length() > TEXT_ARGUMENT_LENGTH_MAX
                              && !argument.contains("://")
                              && !PortablePaths.isAbsolute(argument)
                          ? "…"
                          : argument)
                      + '"');
    }
    return text.toString();
  }

  static Risk createRisk(RiskRule rule, String excerpt) {
    return new Risk(rule, abbreviate(excerpt));
  }

  /**
   * Returns one line. The middle of a long {@code excerpt} is elided, since flags are often last.
   */
  static String abbreviate(String excerpt) {
    String line = excerpt;
    if (line.codePointCount(0, line.length()) > LENGTH_MAX) {
      line =
          line.substring(0, line.offsetByCodePoints(0, LENGTH_MAX / 2))
              + "…"
              + line.substring(line.offsetByCodePoints(line.length(), 1 - LENGTH_MAX / 2));
    }
    return line.replace('\n', ' ').replace('\r', ' ').replace('\t', ' ');
  }
}
