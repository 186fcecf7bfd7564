package dev.deedbook.cli.admin;

import dev.deedbook.api.admin.MoveRequest;
import dev.deedbook.api.admin.MoveResult;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import java.io.IOException;

final class MoveCommand implements Command {
  @Override
  public String getName() {
    return "move";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Move a ledger from a directory to a database, or back

        Usage: deedbook move FROM TO [options]

        Each is a directory or postgres://USER@HOST/DATABASE?ledger=NAME. The ledger is verified, copied
        byte for byte and verified again, while writers wait. FROM keeps its bytes but accepts no more
        writes. No other ledger is overwritten. After a failure, run the same command again.
        """,
        "deedbook move .deedbook postgres://deedbook@localhost/deedbook");
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    MoveResult result =
        invocation.execute(invocation.parseRequest(MoveRequest.class, "from", "to"));
    return invocation.printResult(
        result,
        "Moved the ledger to "
            + result.to()
            + ", up to entry "
            + (result.checkpoint().size() - 1)
            + ".",
        result.keyFile() != null
            ? "Its key is " + result.keyFile() + ". Every node that writes needs that file."
            : "Every node that writes needs the secret of the key " + result.key().hex() + ".",
        "The old copy at "
            + result.from()
            + " accepts no more writes, and later erasures do not apply to it.");
  }
}
