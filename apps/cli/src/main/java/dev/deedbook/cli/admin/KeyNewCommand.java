package dev.deedbook.cli.admin;

import dev.deedbook.api.admin.KeyNewRequest;
import dev.deedbook.api.admin.KeyNewResult;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;

final class KeyNewCommand implements Command {
  @Override
  public String getName() {
    return "key new";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Generate a secret key in a file, for the nodes that share a ledger

        Usage: deedbook key new --out FILE [options]

        Only you can read the file, and an existing file is never overwritten. Set DEEDBOOK_KEY_FILE to
        its path to seal a new ledger with this key.
        """,
        "deedbook key new --out ledger.key",
        Option.path("out", "FILE", "The file for the secret key"));
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    KeyNewRequest request = invocation.parseRequest(KeyNewRequest.class);
    KeyNewResult result = invocation.execute(request);
    return invocation.printResult(
        result,
        "Wrote the secret to %s. Back that up. Its public key is %s. Give that to `deedbook trust add` wherever you verify."
            .formatted(request.out(), result.key().hex()));
  }
}
