package dev.deedbook.cli.admin;

import dev.deedbook.api.admin.RulesAmendRequest;
import dev.deedbook.api.admin.RulesAmendResult;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;

final class RulesAmendCommand implements Command {
  @Override
  public String getName() {
    return "rules amend";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Replace the ledger's rules

        Usage: deedbook rules amend FILE [options]

        Fails if an earlier verdict would change or a pinned key would be dropped, so the newest rules
        always replay the whole ledger. `deedbook rules show` prints them for editing.
        """,
        "deedbook rules amend rules.json",
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    RulesAmendResult result =
        invocation.execute(invocation.parseRequest(RulesAmendRequest.class, "file"));
    String outcome =
        result.changed() ? "Amended the rules." : "The ledger has these rules already.";
    return invocation.printResult(result, outcome + " Their hash is " + result.rulesHash() + ".");
  }
}
