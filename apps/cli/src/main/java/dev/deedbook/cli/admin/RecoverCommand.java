package dev.deedbook.cli.admin;

import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.admin.RecoverRequest;
import dev.deedbook.api.admin.RecoverResult;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.json.Json;
import java.io.IOException;
import java.nio.file.Path;

final class RecoverCommand implements Command {
  @Override
  public String getName() {
    return "recover";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Run crash recovery now, instead of at the next write

        Usage: deedbook recover [options]

        Moves unacknowledged bytes into the ledger's "unsealed" directory, or restores a newer checkpoint,
        and records that. Damaged entries are never repaired or truncated. Spooled events are delivered.

        After restoring a database, run --accept-loss on one node that rejects it; the other nodes follow.
        That reapplies the erasures and revocations that you made or saw, and revokes every token if other
        revocations may be lost.
        """,
        "deedbook recover",
        Option.flag(
            "accept-loss",
            "Continue a ledger that has lost entries or content, and record the loss"),
        AdminCommands.KEY_FILE,
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    RecoverResult result = invocation.execute(invocation.parseRequest(RecoverRequest.class));
    Entry entry = result.entry();
    if (entry == null) {
      return invocation.printResult(result, "Nothing to recover.");
    }
    return result.replaced()
        ? invocation.printResult(
            result, "The ledger was missing. Started a new one, which names the lost one.")
        : invocation.printResult(result, () -> printRecovery(result, entry, invocation));
  }

  private static void printRecovery(RecoverResult result, Entry entry, Invocation invocation) {
    Console console = invocation.console();
    if (result.getLossCause() != null) {
      console.printLine("Accepted a loss: " + result.getLossCause() + ".");
    }
    result.reappliedEvents().forEach(event -> printEvent(event, console));
    if (result.isCheckpointRestored()) {
      console.printLine("Restored the newest checkpoint.");
    }
    Path directory = invocation.context().getLedger().findDirectory();
    for (RecoverResult.UnsealedFile unsealed : result.listUnsealedFiles()) {
      String file =
          directory == null
              ? unsealed.file()
              : invocation.context().formatPath(directory.resolve(unsealed.file()));
      console.printLine(
          "Moved "
              + TextFormatter.formatCount(unsealed.byteCount(), "unsealed byte")
              + " to "
              + file
              + ".");
    }
    console.printLine("Recorded this as entry " + entry.n() + ".");
  }

  private static void printEvent(LedgerEvent event, Console console) {
    Json json = event.json();
    switch (event.getType()) {
      case ERASURE ->
          console.printLine(
              "Erased the content of "
                  + TextFormatter.formatCount(json.get("entries").asList().size(), "item")
                  + " again.");
      case REVOCATION ->
          console.printLine("Revoked the key " + json.get("key").asText() + " again.");
      case ROTATION ->
          console.printLine(
              "Rotated to the new key "
                  + json.get("key").asText()
                  + ", since the current key had been retired. Back it up.");
      case TOKEN ->
          console.printLine(
              "Revoked a token of "
                  + json.get("actor").asText()
                  + ". `deedbook token add` creates a new one.");
      case null, default -> {}
    }
  }
}
