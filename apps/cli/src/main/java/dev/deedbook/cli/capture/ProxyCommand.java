package dev.deedbook.cli.capture;

import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import dev.deedbook.mcp.proxy.HttpProxy;
import dev.deedbook.mcp.proxy.ProxyOptions;
import dev.deedbook.mcp.proxy.RecordingProxy;
import java.io.IOException;
import java.util.function.Consumer;

final class ProxyCommand implements Command {
  @Override
  public String getName() {
    return "proxy";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
            """
            Record the tool calls between an MCP client and a server

            Usage: deedbook proxy [options] -- SERVER...
                   deedbook proxy [options] --url URL

            Each call is recorded before it is forwarded, or spooled if the ledger cannot be written.
            The client connects on standard input and output, or by HTTP with --port.
            """,
            "deedbook proxy -- npx @modelcontextprotocol/server-filesystem .",
            Option.url("url", "The server's Streamable HTTP endpoint"),
            Option.text(
                    "header",
                    "NAME=VAR",
                    "Send the server this header, with the value of the variable VAR")
                .repeatable(),
            Option.integer("port", "N", "Listen at http://127.0.0.1:N/mcp; 0 is any free port"),
            Option.text(
                "agent", "NAME", "The client's name in records and policies (default: mcp-client)"),
            Option.text("session", "ID", "The session to record in (default: a new one)"))
        .withOptions(CaptureOptions.ALL);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    Console console = invocation.console();
    if (!invocation.args().has("url") && !invocation.args().has("header")) {
      // Rejects operands before "--".
      invocation.args().getCommandLine();
    }
    PolicyOptions policyOptions = CaptureOptions.extractPolicyOptions(invocation.args());
    ProxyOptions options = invocation.parseRequest(ProxyOptions.class, "command...");
    Consumer<String> log = message -> console.printErrorImmediately("deedbook proxy: " + message);
    try (var proxy = new RecordingProxy(invocation.context(), options, policyOptions, log)) {
      Runtime.getRuntime().addShutdownHook(new Thread(proxy::finishRecording));
      if (options.port() == null) {
        return proxy.relayStdio(console.getStandardInput(), console.getStandardOutput());
      }
      try (HttpProxy server = proxy.startHttp()) {
        return ServeCommand.printUrlAndBlock(invocation, server.getUrl().toString());
      }
    }
  }
}
