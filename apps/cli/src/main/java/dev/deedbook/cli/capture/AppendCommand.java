package dev.deedbook.cli.capture;

import dev.deedbook.api.capture.AppendRequest;
import dev.deedbook.api.capture.AppendResult;
import dev.deedbook.cli.input.InputOptions;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;

final class AppendCommand implements Command {
  @Override
  public String getName() {
    return "append";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Record one plain statement

        Usage: deedbook append ACTOR ACTION TARGET [options]

        Records that ACTOR did ACTION to TARGET, and prints the record's id. ACTOR is any name, and is
        not authenticated; a service also records the actor of the token. The text is redacted, and
        stored inline in the ledger.
        """,
        "deedbook append ci deploy staging --details '{\"version\":\"1.4.2\"}'",
        Option.text("details", "JSON", "Further data to record"),
        Option.flag("failed", "The action was attempted, and failed"),
        Option.text("key", "TEXT", "Record nothing if a statement with this key already exists"),
        Option.REDACT,
        InputOptions.EVIDENCE_LEDGER_PATH,
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    AppendResult result =
        invocation.execute(
            invocation.parseRequest(AppendRequest.class, "actor", "action", "target"));
    return invocation.printResult(
        result,
        switch (result) {
          case AppendResult.LedgerEntry entry -> entry.id().hex();
          case AppendResult.EvidenceFileRecord(var record) ->
              "Recorded seq " + record.seq() + ", receipt " + record.recordHash();
        });
  }
}
