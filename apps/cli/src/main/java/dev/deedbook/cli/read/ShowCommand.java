package dev.deedbook.cli.read;

import dev.deedbook.analysis.EntryView;
import dev.deedbook.analysis.SessionFormatter;
import dev.deedbook.api.query.ShowRequest;
import dev.deedbook.api.query.ShowResult;
import dev.deedbook.cli.evidence.EntryPrinter;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.entry.Timestamps;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Labels;
import dev.deedbook.record.KernelRecord;
import java.io.IOException;
import java.util.Locale;

final class ShowCommand implements Command {

  @Override
  public String getName() {
    return "show";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Show a session or a record

        Usage: deedbook show ID|last [options]

        For a session: the prompts, the files written, the commands run, the calls that failed or were
        denied, and whether tests ran after the last edit. For a record: every field, with its content.
        "last" is the most recently written session, or the last entry if there is no session.
        """,
        "deedbook show last",
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    ShowResult result = invocation.execute(invocation.parseRequest(ShowRequest.class, "id"));
    return IndentedResultPrinter.print(
        invocation, result, () -> printText(result, invocation.console()));
  }

  private static void printText(ShowResult result, Console console) {
    switch (result) {
      case ShowResult.OfSession session ->
          SessionFormatter.formatLines(session.summary(), Integer.MAX_VALUE)
              .forEach(console::printLine);
      case ShowResult.OfEntry details -> {
        Entry entry = details.view().entry();
        console.printField(
            "entry", "@" + entry.n() + ", recorded " + Timestamps.format(entry.at()));
        if (entry.body() instanceof RecordBody recorded) {
          printRecord(details, recorded, console);
        } else {
          EntryPrinter.printValue("event", ((LedgerEvent) entry.body()).json(), console);
        }
      }
    }
  }

  private static void printRecord(
      ShowResult.OfEntry details, RecordBody recorded, Console console) {
    EntryView view = details.view();
    KernelRecord record = recorded.record();
    String name = view.name() == null ? "" : " (" + view.name() + ")";
    console.printField(Labels.formatKind(record.kind()), record.id() + name);
    String signature = record.author().signature() == null ? ", unsigned)" : ", signed)";
    console.printField(
        "author", record.author().id() + " (" + record.author().role().getJsonName() + signature);
    String marks =
        view.statusFlags().isEmpty() ? "" : "; now " + String.join(", ", view.statusFlags());
    console.printField(
        "verdict", recorded.verdict() + ", evidence " + record.evidence().getJsonName() + marks);
    if (view.labels().containsKey(Facet.OUTCOME)) {
      Long number = details.outcomeEntryNumber();
      console.printField(
          "outcome", view.labels().get(Facet.OUTCOME) + (number == null ? "" : ", in @" + number));
    }
    view.correctedBy().forEach(number -> console.printField("corrected", "in @" + number));
    String correctedAuthor = details.findCorrectedAuthor();
    if (correctedAuthor != null) {
      console.printField("real author", correctedAuthor);
    }
    for (var reference : record.refs()) {
      console.printField(
          reference.type().getJsonName().toLowerCase(Locale.ROOT), reference.target());
    }
    RecordProvenance source = recorded.source();
    if (source != null) {
      console.printField("source", source.toJson());
    }
    EntryPrinter.printValue("data", view.toStoredJson().get("record").get("data"), console);
    Content content = view.content();
    if (content != null) {
      EntryPrinter.printValue("content", content.parseJson(), console);
    } else if (recorded.content() != null) {
      console.printField("content", details.erased() ? "erased" : "lost");
    }
  }
}
