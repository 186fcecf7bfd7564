package dev.deedbook.cli.admin;

import dev.deedbook.api.admin.KeyPublicRequest;
import dev.deedbook.api.admin.KeyPublicResult;
import dev.deedbook.api.admin.PublicKeyFormat;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;

final class KeyPublicCommand implements Command {
  @Override
  public String getName() {
    return "key public";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Print the public key that seals the ledger

        Usage: deedbook key public [options]

        Send it to whoever will verify your evidence, through a different channel than the evidence.
        """,
        "deedbook key public --format pem > ledger.pem",
        Option.path(
            "secret", "FILE", "Print the public key of this secret: 64 hex digits or 32 raw bytes"),
        Option.choice(
            "format", "FORMAT", PublicKeyFormat.values(), "hex, pem or c2sp (default: hex)"),
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    KeyPublicResult result = invocation.execute(invocation.parseRequest(KeyPublicRequest.class));
    return invocation.printResult(result, () -> invocation.console().printText(result.text()));
  }
}
