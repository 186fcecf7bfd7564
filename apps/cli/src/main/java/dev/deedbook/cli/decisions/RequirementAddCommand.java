package dev.deedbook.cli.decisions;

import static dev.deedbook.cli.shell.Option.choice;
import static dev.deedbook.cli.shell.Option.flag;
import static dev.deedbook.cli.shell.Option.text;

import dev.deedbook.api.decisions.RequirementAddRequest;
import dev.deedbook.cli.shell.BellbookCommand;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.payload.Requirement;
import java.io.IOException;

final class RequirementAddCommand implements BellbookCommand {
  @Override
  public String getName() {
    return "requirement add";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
            """
            Record one thing that a request requires

            Usage: deedbook requirement add KEY DESCRIPTION [options]
            """,
            "deedbook requirement add tests \"The tests pass\" --command \"pytest -q\" --protect tests",
            text("key", "KEY", "Another way to give the key, which is unique within the request"),
            text("description", "TEXT", "Another way to give the description"),
            text("request", "ID", "The request (default: the newest)"),
            flag("optional", "A delivery need not meet it"),
            text(
                "command",
                "TEXT",
                "Only a check with this command, in this directory, can meet it"),
            text(
                    "protect",
                    "PATH",
                    "A check takes this file, directory or glob from the base, not the candidate")
                .repeatable(),
            text("base", "REV", "What the work starts from (default: HEAD)"),
            text("expected-evidence", "TEXT", "What would show that it is met"),
            choice(
                "provenance",
                "WORD",
                Requirement.Provenance.values(),
                "user-authored or derived; it follows from the author's role"),
            text("author", "ID", "Who states it (default: user)"))
        .withOptions(DecisionCommands.RECORD_OPTIONS);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    return CommitPrinter.print(
        invocation,
        invocation.execute(
            invocation.parseRequest(RequirementAddRequest.class, "key", "description")));
  }
}
