package dev.deedbook.cli;

import dev.deedbook.cli.admin.AdminCommands;
import dev.deedbook.cli.capture.CaptureCommands;
import dev.deedbook.cli.decisions.DecisionCommands;
import dev.deedbook.cli.evidence.EvidenceCommands;
import dev.deedbook.cli.policy.PolicyCommands;
import dev.deedbook.cli.read.ReadCommands;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.json.JsonException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every command, grouped as the overview shows them. */
final class CommandRegistry {
  private record Group(String title, List<Command> commands) {}

  private static final List<Group> GROUPS =
      List.of(
          new Group("Record", CaptureCommands.ALL),
          new Group("Enforce policy", PolicyCommands.ALL),
          new Group("Decide", DecisionCommands.ALL),
          new Group("Read", ReadCommands.ALL),
          new Group("Prove", EvidenceCommands.ALL),
          new Group(
              "Administer",
              Stream.concat(AdminCommands.ALL.stream(), Stream.of(new CompletionCommand()))
                  .toList()));

  private CommandRegistry() {}

  static List<Command> listAll() {
    var all = new ArrayList<Command>();
    for (Group group : GROUPS) {
      all.addAll(group.commands);
    }
    return all;
  }

  static @Nullable Command findCommand(List<String> args) {
    for (Command command : listAll()) {
      List<String> name = List.of(command.getName().split(" ", -1));
      if (args.size() >= name.size() && args.subList(0, name.size()).equals(name)) {
        return command;
      }
    }
    return null;
  }

  /** Whether a word starts the name of a command that fails like Bellbook's. */
  static boolean isBellbookGroup(String word) {
    return listAll().stream()
        .anyMatch(
            command -> command.usesBellbookExitCodes() && command.getName().startsWith(word + " "));
  }

  static String describeUnknownCommand(List<String> args) {
    List<String> subcommands =
        listAll().stream()
            .map(Command::getName)
            .filter(name -> name.startsWith(args.getFirst() + " "))
            .toList();
    return subcommands.isEmpty()
        ? "there is no command "
            + JsonException.quoteExcerpt(args.getFirst())
            + ". See `deedbook --help`"
        : "say `deedbook " + String.join("` or `deedbook ", subcommands) + "`";
  }

  static String formatOverview() {
    var text =
        new StringBuilder(
"""
Deedbook keeps a tamper-evident ledger of what AI agents do and decide.

Usage: deedbook COMMAND [options]
""");
    for (Group group : GROUPS) {
      text.append('\n').append(group.title).append('\n');
      for (Command command : group.commands) {
        text.append("  ")
            .append(command.getName())
            .append(" ".repeat(18 - command.getName().length()))
            .append(command.getSpec().getSummary())
            .append('\n');
      }
    }
    return text.append(
            """

            Name a record by its id, a unique prefix, a given name, or its entry number as @12.
            `deedbook COMMAND --help` gives a command's options and an example.\
            """)
        .toString();
  }
}
