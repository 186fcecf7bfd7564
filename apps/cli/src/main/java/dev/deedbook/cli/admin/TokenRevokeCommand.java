package dev.deedbook.cli.admin;

import dev.deedbook.api.admin.TokenRevokeRequest;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;

final class TokenRevokeCommand implements Command {
  @Override
  public String getName() {
    return "token revoke";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Revoke a token on every node

        Usage: deedbook token revoke ID [options]
        """,
        "deedbook token revoke 3f9a1c0d22b7",
        AdminCommands.KEY_FILE,
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    return TokenListCommand.printTokens(
        invocation, invocation.execute(invocation.parseRequest(TokenRevokeRequest.class, "id")));
  }
}
