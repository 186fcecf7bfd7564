package dev.deedbook.cli.admin;

import dev.deedbook.api.admin.RulesInitRequest;
import dev.deedbook.api.admin.RulesResult;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;

final class RulesInitCommand implements Command {
  @Override
  public String getName() {
    return "rules init";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Write a rules file

        Usage: deedbook rules init --author ID:ROLE... [options]

        The rules meet bellbook-core-v1. Roles are user, provider, system, executor and verifier.
        """,
        "deedbook rules init --author alice:user --author bot:provider --admin alice --out rules.json",
        Option.text("author", "ID:ROLE", "An actor").repeatable(),
        Option.text("admin", "ID", "Let this actor retract any record").repeatable(),
        Option.text("reaffirmer", "ID", "Let only these actors reaffirm a selection").repeatable(),
        Option.text("author-key", "ID:HEX", "Pin a public key for an actor").repeatable(),
        Option.flag("signed", "Require signatures on decisions"),
        Option.integer(
            "max-context", "N", "The maximum number of records in a context (default: 200)"),
        Option.path("out", "FILE", "The output file (default: standard output)"),
        Option.FORCE);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    RulesInitRequest request = invocation.parseRequest(RulesInitRequest.class);
    RulesResult result = invocation.execute(request);
    if (request.out() == null) {
      invocation.console().printJson(result.toJson());
    } else {
      invocation.console().printError("Wrote the rules to " + request.out() + ".");
    }
    return result.getExitCode();
  }
}
