package dev.deedbook.cli.policy;

import dev.deedbook.api.policy.ApprovalResult;
import dev.deedbook.api.policy.RefuseRequest;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;

final class RefuseCommand implements Command {
  @Override
  public String getName() {
    return "refuse";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Deny a held call

        Usage: deedbook refuse ID [options]
        """,
        "deedbook refuse 3f9a1c0d22b7 --reason \"Not on a Friday\"",
        Option.text("reason", "TEXT", "The message for the agent"),
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    ApprovalResult result = invocation.execute(invocation.parseRequest(RefuseRequest.class, "id"));
    return invocation.printResult(result, "Refused " + result.id().toShortHex() + ".");
  }
}
