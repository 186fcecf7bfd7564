package dev.deedbook.cli.read;

import dev.deedbook.cli.shell.Command;
import java.util.List;

/** The commands of this package, in the order of the overview. */
public final class ReadCommands {
  public static final List<Command> ALL =
      List.of(
          new LogCommand(),
          new ShowCommand(),
          new ReviewCommand(),
          new StatsCommand(),
          new LineageCommand(),
          new ReportCommand(),
          new QueryCommand());

  private ReadCommands() {}
}
