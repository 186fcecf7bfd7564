package dev.deedbook.shell;

import dev.deedbook.json.Json;
import java.util.List;

/**
 * A parsed script.
 *
 * @param commands every simple command, in the order in which they start to run
 * @param isComplete false if the script has a syntax error or exceeds a limit, so that {@code
 *     commands} holds only its start
 */
public record ShellScript(List<SimpleCommand> commands, boolean isComplete) {

  /** Parses a script, and replaces each wrapper, such as {@code sudo}, by what it runs. */
  public static ShellScript parse(String script, ShellDialect dialect) {
    return CommandUnwrapper.unwrap(parseSyntax(script, dialect), 0);
  }

  /** Parses a script, and leaves its wrappers as they are. */
  static ShellScript parseSyntax(String script, ShellDialect dialect) {
    return new ShellParser(script, dialect, new ShellScope(null)).parse();
  }

  /**
   * Whether text that is written to the script's terminal after it has started could run as code,
   * or end up in a file.
   */
  public boolean isInteractive() {
    return !isComplete || InteractiveCommands.containsAny(commands);
  }

  public Json toJson() {
    return Json.arrayOf(commands, SimpleCommand::toJson);
  }
}
