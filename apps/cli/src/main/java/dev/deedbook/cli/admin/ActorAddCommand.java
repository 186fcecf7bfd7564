package dev.deedbook.cli.admin;

import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.admin.ActorAddRequest;
import dev.deedbook.api.admin.ActorAddResult;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import dev.deedbook.record.Role;
import java.io.IOException;

final class ActorAddCommand implements Command {
  @Override
  public String getName() {
    return "actor add";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Add an actor to the rules, or a key to an actor

        Usage: deedbook actor add NAME [options]

        An actor with a key must sign every record. An actor with unsigned records can never get a key.
        If decisions must be signed, a new actor without --key gets a generated key.
        """,
        "deedbook actor add reviewer --role user --admin",
        Option.choice(
            "role",
            "ROLE",
            Role.values(),
            "user, provider, executor or system (default: provider)"),
        Option.path("key", "KEY", "Pin a public key: a PEM, JWK or hex key, or a file with one")
            .repeatable(),
        Option.flag("admin", "Let the actor retract any record"),
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    ActorAddResult result =
        invocation.execute(invocation.parseRequest(ActorAddRequest.class, "name"));
    int keyCount = result.pinnedKeys().size();
    return invocation.printResult(
        result,
        result.actor()
            + " is an actor in the role "
            + result.role().getJsonName()
            + (keyCount == 0
                ? "."
                : ", with " + TextFormatter.formatCount(keyCount, "pinned key") + "."));
  }
}
