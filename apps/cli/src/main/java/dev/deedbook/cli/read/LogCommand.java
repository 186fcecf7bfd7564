package dev.deedbook.cli.read;

import dev.deedbook.analysis.EntryView;
import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.query.LogEntry;
import dev.deedbook.api.query.LogRequest;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

final class LogCommand implements Command {

  @Override
  public String getName() {
    return "log";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
            """
            List entries, oldest first

            Usage: deedbook log [options]

            An entry must match every filter, and filters match whole values. A result or a refusal has
            the tool, target and actor of its call. A TIME is a date or time in UTC (2027-01-31,
            2027-01-31T09:30), a time with an offset, or an age (30m, 12h, 7d). It is compared with the
            source's timestamp if the entry has one. With --json, each entry is one line.
            """,
            "deedbook log --tool Bash --outcome failed",
            listFilterOptions())
        .withOptions(
            List.of(
                Option.integer("limit", "N", "Only the newest N (default: 50; 0 for all)"),
                Option.flag("follow", "Keep printing entries as they are committed"),
                Option.LOG));
  }

  static List<Option> listFilterOptions() {
    return List.of(
        Option.text("session", "ID", "An agent session: its id, a prefix of the id, or \"last\""),
        Option.text("run", "ID", "A run, including everything that its tasks recorded"),
        Option.text("actor", "NAME", "The actor"),
        Option.text("tool", "NAME", "A tool, such as Bash"),
        Option.text("action", "NAME", "Another name for --tool, for statements"),
        Option.text("target", "TEXT", "A file, a command or a statement's target"),
        Option.text("kind", "KIND", "A record kind, such as request or action; or event"),
        Option.choice(
            "outcome",
            "OUTCOME",
            Outcome.values(),
            "succeeded, failed (the call ran), denied, rejected or open"),
        Option.text("since", "TIME", "At or after this time"),
        Option.text("until", "TIME", "Before this time; a date includes that day"));
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    LogRequest request = invocation.parseRequest(LogRequest.class);
    Console console = invocation.console();
    return request
        .execute(
            invocation.context(),
            entry -> {
              if (invocation.wantsJson()) {
                console.printJson(entry.toJson());
              } else {
                console.printLine(formatEntry(entry));
              }
            },
            listing -> {
              if (listing.truncated() && request.limit() == null) {
                console.printError(
                    "These are the newest " + listing.entryCount() + "; --limit 0 shows all.");
              }
              console.flush();
            })
        .getExitCode();
  }

  private static String formatEntry(LogEntry entry) {
    EntryView view = entry.view();
    var tags = new ArrayList<>(view.statusFlags());
    String outcome = view.labels().get(Facet.OUTCOME);
    if (outcome != null) {
      tags.addFirst(outcome);
    }
    return TextFormatter.padRight("@" + view.entry().n(), 6)
        + TextFormatter.formatTime(view.entry().getOccurrenceTime())
        + (" " + view.getId().toShortHex() + " ")
        + TextFormatter.padRight(view.labels().getOrDefault(Facet.KIND, ""), 12)
        + TextFormatter.padRight(
            TextFormatter.toSingleLine(view.labels().getOrDefault(Facet.ACTOR, ""), 30), 21)
        + (tags.isEmpty() ? "" : tags + " ")
        + (view.name() == null ? "" : view.name() + ": ")
        + entry.getSummary();
  }
}
