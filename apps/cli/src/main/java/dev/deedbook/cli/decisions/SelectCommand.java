package dev.deedbook.cli.decisions;

import static dev.deedbook.cli.shell.Option.flag;
import static dev.deedbook.cli.shell.Option.text;

import dev.deedbook.api.decisions.SelectRequest;
import dev.deedbook.cli.shell.BellbookCommand;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import java.io.IOException;

final class SelectCommand implements BellbookCommand {
  @Override
  public String getName() {
    return "select";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
            """
            Record a choice among candidates, or reaffirm one

            Usage: deedbook select --by CRITERION [--among ID...] [options]
                   deedbook select --consider ID... (--choose ID... --uses-eval ID... | --none) [options]
                   deedbook select --replaces ID (--uses-eval ID... | --by CRITERION) [options]

            --by takes the highest score among the candidates that stand and have failed nothing, and cites
            the evaluations that it used. On a tie it records nothing until you pick with --choose.
            A candidate that passes only with tests that it changed is out, unless --choose names it.
            """,
            "deedbook select --among slow fast --by speed",
            text("by", "CRITERION", "Rank by this criterion"),
            flag("lowest", "The lowest score wins"),
            text("among", "ID", "The candidates (default: those that no selection has considered)")
                .variadic(),
            text("consider", "ID", "The same").variadic(),
            text("choose", "ID", "The winners").variadic(),
            text("uses-eval", "ID", "The evaluations that the choice rests on").variadic(),
            flag("none", "Choose none of them"),
            text(
                "replaces",
                "ID",
                "Reaffirm this selection; its objective, candidates and winners are the defaults"),
            text(
                "objective",
                "TEXT",
                "What the choice is for (default: the newest request's objective)"),
            text("rationale", "TEXT", "Why"),
            text("author", "ID", "Who chooses (default: agent)"))
        .withOptions(DecisionCommands.RECORD_OPTIONS);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    return CommitPrinter.print(
        invocation, invocation.execute(invocation.parseRequest(SelectRequest.class)));
  }
}
