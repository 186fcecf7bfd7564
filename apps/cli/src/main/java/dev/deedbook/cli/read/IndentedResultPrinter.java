package dev.deedbook.cli.read;

import dev.deedbook.api.OperationResult;
import dev.deedbook.cli.shell.Invocation;

/** Prints the results of the reading commands, whose JSON is indented. */
final class IndentedResultPrinter {

  private IndentedResultPrinter() {}

  /** Like {@link Invocation#printResult(OperationResult, Runnable)}, with indented JSON. */
  static int print(Invocation invocation, OperationResult result, Runnable textPrinter) {
    if (invocation.wantsJson()) {
      invocation.console().printIndentedJson(result.toJson());
    } else {
      textPrinter.run();
    }
    return result.getExitCode();
  }
}
