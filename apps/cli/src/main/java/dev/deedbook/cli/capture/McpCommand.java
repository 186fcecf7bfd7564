package dev.deedbook.cli.capture;

import dev.deedbook.api.ExitCodes;
import dev.deedbook.cli.input.InputOptions;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import dev.deedbook.mcp.McpOptions;
import java.io.IOException;

final class McpCommand implements Command {
  @Override
  public String getName() {
    return "mcp";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Serve the ledger to an agent as MCP tools

        Usage: deedbook mcp [options]

        Serves MCP on standard input and output. The tools are append_record, verify_ledger,
        get_record, query_ledger and ledger_stats, and on a ledger also session_summary,
        session_review and candidate_standing.
        """,
        "deedbook mcp --log \"$PWD/.deedbook\"",
        InputOptions.EVIDENCE_LEDGER_PATH,
        InputOptions.CONCERNS,
        Option.REDACT,
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    Console console = invocation.console();
    McpOptions options = invocation.parseRequest(McpOptions.class);
    options.serveMessages(
        invocation.context(), console.getStandardInput(), console.getStandardOutput());
    return ExitCodes.OK;
  }
}
