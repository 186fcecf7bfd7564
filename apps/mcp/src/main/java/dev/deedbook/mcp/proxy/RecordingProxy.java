package dev.deedbook.mcp.proxy;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationException;
import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.capture.SpoolingCapture;
import dev.deedbook.ledger.Ledger;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Connects a proxy on either transport to its ledger, policy and spool. */
public final class RecordingProxy implements Closeable {
  private final ProxyOptions options;
  private final Upstream upstream;
  private final Ledger ledger;
  private final SpoolingCapture capture;
  private final ProxyContext watch;

  /** {@code log} receives messages for the user, from any thread. */
  public RecordingProxy(
      OperationContext context,
      ProxyOptions options,
      PolicyOptions policyOptions,
      Consumer<String> log)
      throws IOException {
    this.options = options;
    upstream = options.resolveUpstream(context);
    Duration approvalTimeout = policyOptions.resolveApprovalTimeout();
    ledger = context.getLedger().open();
    try {
      capture =
          new SpoolingCapture(
              ledger,
              "proxy",
              policyOptions.openPolicy(
                  context, ledger.getRedactor(), UnaryOperator.identity(), log),
              approvalTimeout,
              (cause, isKept) ->
                  log.accept(
                      SpoolingCapture.formatSpoolMessage(
                          OperationException.translateException(cause).getMessage(), isKept)));
    } catch (RuntimeException e) {
      ledger.close();
      throw e;
    }
    watch =
        new ProxyContext(
            capture,
            requireNonNullElse(options.agent(), "mcp-client"),
            requireNonNullElse(options.session(), "mcp-" + UUID.randomUUID()),
            log);
  }

  /** Relays one client's messages until either side ends, and returns the exit code. */
  public int relayStdio(InputStream in, OutputStream out) throws IOException {
    int exitCode = new StdioProxy(watch, out).run(in, upstream);
    capture.flush();
    return exitCode;
  }

  /** Starts to accept HTTP clients. The caller closes the result. */
  public HttpProxy startHttp() throws IOException {
    return new HttpProxy(watch, upstream, Math.toIntExact(requireNonNullElse(options.port(), 0L)));
  }

  /** Ends the calls that are still open, and delivers the spool. Call it when the process stops. */
  public void finishRecording() {
    watch.awaitPendingOutcomes();
    capture.flush();
  }

  @Override
  public void close() throws IOException {
    ledger.close();
  }
}
