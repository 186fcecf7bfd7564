package dev.deedbook.cli.admin;

import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.admin.TokenListRequest;
import dev.deedbook.api.admin.TokenListResult;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import dev.deedbook.entry.AccessToken;
import java.io.IOException;

final class TokenListCommand implements Command {
  @Override
  public String getName() {
    return "token list";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        List the tokens of the ledger's service

        Usage: deedbook token list [options]
        """,
        "deedbook token list --json",
        AdminCommands.KEY_FILE,
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    return printTokens(
        invocation, invocation.execute(invocation.parseRequest(TokenListRequest.class)));
  }

  static int printTokens(Invocation invocation, TokenListResult result) {
    Console console = invocation.console();
    if (invocation.wantsJson()) {
      console.printIndentedJson(result.toJson());
    } else if (result.tokens().isEmpty()) {
      console.printLine("There are no tokens.");
    } else {
      result.tokens().forEach(token -> console.printLine(formatToken(token)));
    }
    return result.getExitCode();
  }

  private static String formatToken(AccessToken token) {
    String permissions = !token.canRead() ? "write" : token.canWrite() ? "read, write" : "read";
    return token.getId()
        + "  "
        + TextFormatter.padRight(token.actor(), 24)
        + (token.revoked() ? "revoked" : permissions);
  }
}
