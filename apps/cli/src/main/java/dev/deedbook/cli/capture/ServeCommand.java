package dev.deedbook.cli.capture;

import dev.deedbook.api.OperationException;
import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.cli.input.InputOptions;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import dev.deedbook.json.Json;
import dev.deedbook.server.RunningService;
import dev.deedbook.server.ServeOptions;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** Runs the service until the process is stopped. */
public final class ServeCommand implements Command {
  @Override
  public String getName() {
    return "serve";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
            """
            Serve the ledger to agents on other hosts, which then do not need its key

            Usage: deedbook serve [--log DIR | --database URL] [--port N] [options]

            Every request but a health check needs a token: see `deedbook token add`. /openapi.json describes
            the API, and / is the report. Commands connect to it with --log URL and DEEDBOOK_TOKEN.
            """,
            "deedbook serve --log /var/lib/deedbook --port 8740 --policy policy",
            Option.integer("port", "N", "The port (default: 8740; 0 is any free port)"),
            Option.text("bind", "ADDRESS", "The address to listen on (default: 127.0.0.1)"),
            Option.text("host", "NAME", "A host name by which clients address the service")
                .repeatable(),
            Option.path("tls-cert", "FILE", "The certificate chain, as PEM"),
            Option.path("tls-key", "FILE", "That certificate's private key, as PEM"),
            Option.flag(
                "allow-http", "Serve a non-loopback address without TLS, as behind a TLS proxy"),
            Option.text(
                "database",
                "URL",
                "Serve the ledgers in postgres://USER@HOST/DATABASE, each at /ledgers/NAME"),
            Option.path(
                    "key-file",
                    "FILE",
                    "The secret key of a ledger (default: DEEDBOOK_KEY_FILE, else your own)")
                .repeatable(),
            InputOptions.CONCERNS,
            Option.duration(
                "anchor-every", "How often to anchor a ledger that has grown (default: 1h)"))
        .withOptions(InputOptions.ANCHOR_TARGETS)
        .withOptions(CaptureOptions.ALL);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    try (RunningService service = start(invocation)) {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stopService(invocation, service)));
      service.startHeapTrimming();
      return printUrlAndBlock(invocation, service.getUrl());
    }
  }

  /** Starts the service in this process. */
  public static RunningService start(Invocation invocation) throws IOException {
    PolicyOptions policyOptions = CaptureOptions.extractPolicyOptions(invocation.args());
    ServeOptions options = invocation.parseRequest(ServeOptions.class);
    return RunningService.start(
        invocation.context(), options, policyOptions, message -> logMessage(invocation, message));
  }

  private static void stopService(Invocation invocation, RunningService service) {
    try {
      service.close();
    } catch (IOException e) {
      logMessage(invocation, OperationException.describeCause(e));
    }
  }

  private static void logMessage(Invocation invocation, String message) {
    invocation.console().printErrorImmediately("deedbook serve: " + message);
  }

  /** Never returns: a signal ends the process. */
  static int printUrlAndBlock(Invocation invocation, String url) {
    invocation.printResult(Json.newObject().put("url", url)::build, "Listening at " + url);
    invocation.console().flush();
    return new CompletableFuture<Integer>().join();
  }
}
