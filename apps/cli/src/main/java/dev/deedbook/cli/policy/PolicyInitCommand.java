package dev.deedbook.cli.policy;

import dev.deedbook.api.policy.PolicyInitRequest;
import dev.deedbook.api.policy.PolicyInitResult;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;

final class PolicyInitCommand implements Command {
  @Override
  public String getName() {
    return "policy init";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Write a starter policy that denies or holds risky calls
        Usage: deedbook policy init [DIR] [options]
        Writes DIR/starter.cedar, with a rule for each risk that `deedbook review` reports. The default
        DIR is policy. Fails if DIR already contains a policy.
        """,
        "deedbook policy init starter-policy",
        Option.path("policy", "DIR", "The same as DIR"));
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    PolicyInitResult result =
        invocation.execute(invocation.parseRequest(PolicyInitRequest.class, "policy?"));
    String directory = invocation.context().formatPath(result.directory());
    return invocation.printResult(
        result,
        "Wrote " + invocation.context().formatPath(result.file()) + ". Next:",
        "  deedbook policy check " + directory + " --command 'git push --force'",
        "  deedbook approver add NAME --policy " + directory,
        "  deedbook hook install claude --policy " + directory);
  }
}
