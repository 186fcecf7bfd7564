package dev.deedbook.cli.admin;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.admin.EraseRequest;
import dev.deedbook.api.admin.EraseResult;
import dev.deedbook.audit.ErasurePlan;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.ListFormatter;
import dev.deedbook.cli.shell.Option;
import dev.deedbook.ledger.metadata.Labels;
import java.io.IOException;
import java.util.List;

final class EraseCommand implements Command {
  @Override
  public String getName() {
    return "erase";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Permanently remove captured content, and keep every proof valid

        Usage: deedbook erase [--match TEXT] [--session ID] [--before TIME] [options]

        Lists the matching prompts, arguments and outputs. With --yes it removes each of them entirely, and
        also the unsealed bytes that a recovery saved. Entries and their inline fields remain; if TEXT is
        in one, the entry is listed and the exit code is 65. Exports and backups are not affected.
        """,
        "deedbook erase --match ada@example.org --yes",
        Option.text(
            "match",
            "TEXT",
            "Content that contains this text, in any case, also escaped or in base64"),
        Option.text("session", "ID", "The content of a session or a run"),
        Option.text(
            "before",
            "TIME",
            "Content from before this date or time in UTC, or older than an age such as 90d"),
        Option.text("reason", "TEXT", "The reason, which is recorded"),
        Option.flag("yes", "Erase the content (default: a dry run)"),
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    EraseResult result = invocation.execute(invocation.parseRequest(EraseRequest.class));
    int exitCode = invocation.printResult(result, () -> printItems(result, invocation.console()));
    if (!result.inlineEntries().isEmpty()) {
      List<String> references =
          ListFormatter.formatLines("", result.inlineEntries(), entryNumber -> "@" + entryNumber);
      invocation
          .console()
          .printError(
              "deedbook erase: the text is also stored inline, where it cannot be erased, in "
                  + String.join(" ", references));
    }
    return exitCode;
  }

  private static void printItems(EraseResult result, Console console) {
    ListFormatter.formatLines("", result.items(), EraseCommand::formatItem)
        .forEach(console::printLine);
    String subject = "the content of " + TextFormatter.formatCount(result.items().size(), "entry");
    if (result.items().isEmpty()) {
      console.printLine("No matches.");
    } else if (result.erased()) {
      console.printLine("Erased " + subject + ".");
    } else {
      console.printLine("Would erase " + subject + ". Add --yes to erase it permanently.");
    }
  }

  private static String formatItem(ErasurePlan.Item item) {
    return TextFormatter.padRight("@" + item.entryNumber(), 8)
        + TextFormatter.formatTime(item.retentionTime())
        + " "
        + TextFormatter.padRight(Labels.formatKind(item.kind()), 10)
        + TextFormatter.padRight(TextFormatter.formatCount(item.byteCount(), "byte"), 14)
        + requireNonNullElse(item.session(), "");
  }
}
