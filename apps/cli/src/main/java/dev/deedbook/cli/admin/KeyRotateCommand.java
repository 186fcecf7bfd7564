package dev.deedbook.cli.admin;

import dev.deedbook.api.admin.KeyChangeResult;
import dev.deedbook.api.admin.KeyRotateRequest;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;

final class KeyRotateCommand implements Command {
  @Override
  public String getName() {
    return "key rotate";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Replace the ledger's key, or an actor's

        Usage: deedbook key rotate [options]

        The ledger's old key signs the rotation and is then retired, so whoever trusts it also trusts the
        new key. An actor's old keys are revoked. Earlier signatures stay valid.
        """,
        "deedbook key rotate --actor reviewer",
        Option.text("actor", "NAME", "Replace this actor's keys instead"),
        Option.path("key", "KEY", "The actor's new public key (default: a generated key)"),
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    KeyRotateRequest request = invocation.parseRequest(KeyRotateRequest.class);
    KeyChangeResult result = invocation.execute(request);
    return invocation.printResult(
        result, () -> KeyChangePrinter.printChange(result, request.actor(), invocation.console()));
  }
}
