package dev.deedbook.cli.shell;

import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.OperationException;
import java.io.IOException;
import java.util.List;

/** One command. It translates its arguments to a request, and formats the result. */
public interface Command {
  /** The words that invoke it, such as "actor add". */
  String getName();

  CommandSpec getSpec();

  /** Returns the exit code. */
  int run(Invocation invocation) throws IOException;

  /** The exit code for a failure of the command line {@code args}. */
  default int getExitCode(OperationException failure, List<String> args) {
    boolean likeBellbook =
        usesBellbookExitCodes() && (args.contains("--rules") || args.contains("--receipt"));
    return likeBellbook && failure.getExitCode() != ExitCodes.BUG
        ? ExitCodes.FAILED
        : failure.getExitCode();
  }

  /** Whether every failure exits 65 when it is invoked as Bellbook would be, as it does there. */
  default boolean usesBellbookExitCodes() {
    return false;
  }
}
