package dev.deedbook.cli.admin;

import dev.deedbook.api.admin.KeyChangeResult;
import dev.deedbook.api.admin.KeyRevokeRequest;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;

final class KeyRevokeCommand implements Command {
  @Override
  public String getName() {
    return "key revoke";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Reject all future signatures of a key

        Usage: deedbook key revoke KEY|--actor NAME [options]

        KEY is a public key of an actor or of the ledger. If it is the ledger's current key, the ledger
        first rotates to a new key. Earlier signatures stay valid.
        """,
        "deedbook key revoke --actor reviewer",
        Option.text("actor", "NAME", "Revoke all keys of this actor"),
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    KeyRevokeRequest request = invocation.parseRequest(KeyRevokeRequest.class, "key?");
    KeyChangeResult result = invocation.execute(request);
    return invocation.printResult(
        result, () -> KeyChangePrinter.printChange(result, request.actor(), invocation.console()));
  }
}
