package dev.deedbook.cli.read;

import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.ValueParsers;
import dev.deedbook.api.input.EvidenceLedgerFiles;
import dev.deedbook.api.query.QueryRequest;
import dev.deedbook.api.query.QueryResult;
import dev.deedbook.api.query.StatementSearchRequest;
import dev.deedbook.api.query.StatementSearchResult;
import dev.deedbook.cli.input.InputOptions;
import dev.deedbook.cli.shell.Arguments;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import dev.deedbook.query.Query;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;

final class QueryCommand implements Command {

  @Override
  public String getName() {
    return "query";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
            """
            Run one of the seven named queries

            Usage: deedbook query NAME [ID | OBJECTIVE] [options]

              descent ID              The records that a candidate derives from
              descendants ID          The candidates that derive from a candidate or a selection
              siblings ID             The candidates with the same causes
              frontier                The candidates not yet considered, or chosen and not continued
              standing ID             Whether a record is sound, and what restores it
              evidence ID             The evaluations that a selection or a candidate's line depends on
              selected OBJECTIVE      The selections that were made for an objective

            With no NAME, searches a file of mcp-evidence-ledger.
            """,
            "deedbook query standing fast",
            InputOptions.EVIDENCE_LEDGER_PATH,
            Option.text("actor", "NAME", "In that file, only records by this actor"),
            Option.text("action", "NAME", "In that file, only records of this action"),
            Option.text("target", "TEXT", "In that file, only records with this target"))
        .withOptions(InputOptions.HISTORY);
  }

  @Override
  public boolean usesBellbookExitCodes() {
    return true;
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    Arguments args = invocation.args();
    if (args.getOperands(0, 2).isEmpty()
        && (args.has("path") || EvidenceLedgerFiles.find(invocation.context(), null) != null)) {
      StatementSearchResult result =
          invocation.execute(invocation.parseRequest(StatementSearchRequest.class));
      return IndentedResultPrinter.print(
          invocation, result, () -> QueryPrinter.printStatements(result, invocation.console()));
    }
    RequestChecks.require(
        Stream.of("path", "actor", "action", "target").noneMatch(args::has),
        "--actor, --action and --target search a file named by --path, with no NAME. To search a ledger, use `deedbook log`");
    Query query =
        ValueParsers.parseChoice("a query", args.getOperands(1, 2).getFirst(), Query.values());
    int operandCount = query == Query.FRONTIER ? 1 : 2;
    String receipt = args.getValue("receipt");
    QueryResult result =
        invocation.execute(
            new QueryRequest(
                query,
                args.getOperands(operandCount, operandCount).getLast(),
                receipt == null ? null : Path.of(receipt)));
    return IndentedResultPrinter.print(
        invocation, result, () -> QueryPrinter.printReport(result.report(), invocation.console()));
  }
}
