package dev.deedbook.cli.evidence;

import dev.deedbook.api.OperationResult;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.Invocation;
import java.util.List;

/** The commands of this package, in the order of the overview. */
public final class EvidenceCommands {
  public static final List<Command> ALL =
      List.of(
          new VerifyCommand(),
          new ValidateCommand(),
          new ReplayCommand(),
          new ProveCommand(),
          new AnchorCommand(),
          new ExportCommand());

  private EvidenceCommands() {}

  /**
   * Prints indented JSON under --json, and else runs {@code textPrinter}. Returns the exit code.
   */
  static int printIndented(Invocation invocation, OperationResult result, Runnable textPrinter) {
    if (invocation.wantsJson()) {
      invocation.console().printIndentedJson(result.toJson());
    } else {
      textPrinter.run();
    }
    return result.getExitCode();
  }
}
