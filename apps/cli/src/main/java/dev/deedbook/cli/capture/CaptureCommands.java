package dev.deedbook.cli.capture;

import dev.deedbook.cli.shell.Command;
import java.util.List;

/** The commands of this package, in the order of the overview. */
public final class CaptureCommands {
  public static final List<Command> ALL =
      List.of(
          new ImportCommand(),
          new AppendCommand(),
          new HookInstallCommand(),
          new HookUninstallCommand(),
          new HookCommand(),
          new ProxyCommand(),
          new McpCommand(),
          new RunCommand(),
          new ServeCommand());

  private CaptureCommands() {}
}
