package dev.deedbook.cli.capture;

import dev.deedbook.api.hooks.HookSettingsResult;
import dev.deedbook.api.hooks.HookUninstallRequest;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import java.io.IOException;

final class HookUninstallCommand implements Command {
  @Override
  public String getName() {
    return "hook uninstall";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Remove Deedbook's hooks from an agent's settings

        Usage: deedbook hook uninstall AGENT [options]
        """,
        "deedbook hook uninstall claude",
        HookInstallCommand.listTargetOptions());
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    HookSettingsResult result =
        invocation.execute(invocation.parseRequest(HookUninstallRequest.class, "agent"));
    String file = invocation.context().formatPath(result.settings());
    return invocation.printResult(
        result,
        (result.changed() ? "Removed the hooks from " : "There are no Deedbook hooks in ")
            + file
            + ".");
  }
}
