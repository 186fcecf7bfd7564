package dev.deedbook.cli.decisions;

import static dev.deedbook.cli.shell.Option.text;

import dev.deedbook.api.decisions.RequestAddRequest;
import dev.deedbook.cli.shell.BellbookCommand;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import java.io.IOException;

final class RequestAddCommand implements BellbookCommand {
  @Override
  public String getName() {
    return "request add";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
            """
            Record what a person asks for

            Usage: deedbook request add OBJECTIVE [options]
            """,
            "deedbook request add \"Speed up the parser\"",
            text("objective", "TEXT", "Another way to give the objective"),
            text("author", "ID", "An actor in the role user (default: user)"))
        .withOptions(DecisionCommands.RECORD_OPTIONS);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    return CommitPrinter.print(
        invocation,
        invocation.execute(invocation.parseRequest(RequestAddRequest.class, "objective")));
  }
}
