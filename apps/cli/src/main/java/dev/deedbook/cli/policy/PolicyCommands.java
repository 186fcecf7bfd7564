package dev.deedbook.cli.policy;

import dev.deedbook.cli.shell.Command;
import java.util.List;

/** The commands of this package, in the order of the overview. */
public final class PolicyCommands {
  public static final List<Command> ALL =
      List.of(
          new PolicyInitCommand(),
          new PolicyCheckCommand(),
          new ApproverAddCommand(),
          new ApproveCommand(),
          new RefuseCommand());

  private PolicyCommands() {}
}
