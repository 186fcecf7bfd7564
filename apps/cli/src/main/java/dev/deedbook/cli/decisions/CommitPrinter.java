package dev.deedbook.cli.decisions;

import dev.deedbook.api.decisions.CommitResult;
import dev.deedbook.cli.shell.Invocation;
import java.util.List;

/** Prints the verdict on a recorded decision, as Bellbook does. */
final class CommitPrinter {
  private CommitPrinter() {}

  static int print(Invocation invocation, CommitResult result) {
    String failure = result.getFailureMessage();
    if (failure == null) {
      return invocation.printResult(result, result.id().hex());
    }
    int exitCode = invocation.printResult(result);
    // The first line is Bellbook's, and the second explains it.
    List.of(failure.split("\n", 2)).forEach(invocation.console()::printError);
    return exitCode;
  }
}
