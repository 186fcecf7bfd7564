package dev.deedbook.cli.admin;

import dev.deedbook.api.admin.TokenAddRequest;
import dev.deedbook.api.admin.TokenAddResult;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;

final class TokenAddCommand implements Command {
  @Override
  public String getName() {
    return "token add";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Create a token for the ledger's service

        Usage: deedbook token add --actor NAME [--write] [--read] [options]

        Prints the token once; the ledger stores only its hash. A new actor gets the role provider.
        --write does not imply --read, but any token may fetch checkpoints.
        """,
        "deedbook token add --actor builder --write",
        Option.text("actor", "NAME", "The author of the records that it writes"),
        Option.flag("write", "Let it record"),
        Option.flag("read", "Let it read everything, including content"),
        AdminCommands.KEY_FILE,
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    TokenAddResult result = invocation.execute(invocation.parseRequest(TokenAddRequest.class));
    return invocation.printResult(
        result,
        () -> {
          invocation.console().printLine(result.secret());
          invocation
              .console()
              .printError(
                  "The token is not shown again. Its holder sets DEEDBOOK_TOKEN to it. Its id is "
                      + result.token().getId()
                      + ".");
        });
  }
}
