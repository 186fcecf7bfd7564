package dev.deedbook.cli.admin;

import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.Option;
import java.util.List;

/** The commands of this package, in the order of the overview. */
public final class AdminCommands {
  static final Option KEY_FILE =
      Option.path(
              "key-file",
              "FILE",
              "The ledger's secret key (default: DEEDBOOK_KEY_FILE, else your own)")
          .repeatable();

  public static final List<Command> ALL =
      List.of(
          new InitCommand(),
          new ActorAddCommand(),
          new RulesInitCommand(),
          new RulesShowCommand(),
          new RulesAmendCommand(),
          new KeyNewCommand(),
          new KeyPublicCommand(),
          new KeyRotateCommand(),
          new KeyRevokeCommand(),
          new TrustCommand(true),
          new TrustCommand(false),
          new TokenAddCommand(),
          new TokenListCommand(),
          new TokenRevokeCommand(),
          new EraseCommand(),
          new MoveCommand(),
          new RecoverCommand());

  private AdminCommands() {}
}
