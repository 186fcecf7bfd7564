package dev.deedbook.cli.admin;

import dev.deedbook.api.admin.InitRequest;
import dev.deedbook.api.admin.InitResult;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;
import java.util.Objects;

final class InitCommand implements Command {
  @Override
  public String getName() {
    return "init";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Create a ledger here

        Usage: deedbook init [options]

        Creates a ledger and its key. The first write does the same, so this is needed only to choose the
        rules, or to create a ledger below another. The default rules meet bellbook-core-v1, and have
        three actors: user, who may retract any record, agent and checker.
        """,
        "deedbook init",
        Option.flag(
            "signed", "Generate and pin a key for each actor, to meet bellbook-core-signed-v1"),
        Option.path("rules", "FILE", "The initial rules"),
        Option.path(
                "key-file",
                "FILE",
                "Seal it with this key (default: DEEDBOOK_KEY_FILE, else a new key)")
            .repeatable(),
        Option.path(
            "log",
            "DIR",
            "A directory or postgres:// URL (default: DEEDBOOK_LOG, else ./.deedbook)"));
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    InitRequest request = invocation.parseRequest(InitRequest.class);
    InitResult result = invocation.execute(request);
    if (!result.created()) {
      return invocation.printResult(
          result,
          result.displayName()
              + " is a ledger already."
              + (request.signed() ? " Its decisions are signed from now on." : ""));
    }
    return invocation.printResult(
        result,
        "Started a ledger in "
            + result.displayName()
            + (request.signed() ? ", with a pinned key for each actor." : "."),
        "Its key is "
            + Objects.toString(result.keyFile(), "the one that you gave")
            + ". Back it up: every write needs it.");
  }
}
