package dev.deedbook.cli.decisions;

import static dev.deedbook.cli.shell.Option.flag;
import static dev.deedbook.cli.shell.Option.path;
import static dev.deedbook.cli.shell.Option.text;

import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.Option;
import java.util.List;

/** The commands of this package, in the order of the overview. */
public final class DecisionCommands {
  public static final List<Command> ALL =
      List.of(
          new RequestAddCommand(),
          new RequirementAddCommand(),
          new CandidateAddCommand(),
          new CheckCommand(),
          new EvalAddCommand(),
          new SelectCommand(),
          new RetractCommand(),
          new DeliverCommand());

  static final List<Option> RECORD_OPTIONS =
      List.of(
          text("name", "NAME", "A name for the record, which then works wherever its id does"),
          path(
              "sign-key",
              "FILE",
              "Sign with this secret (default: the author's pinned key, if it is yours)"),
          path("rules", "FILE", "Write exactly what Bellbook would under these rules"),
          flag(
              "allow-secret",
              "With --rules, record what looks like a secret instead of refusing it"),
          Option.LOG);

  private DecisionCommands() {}
}
