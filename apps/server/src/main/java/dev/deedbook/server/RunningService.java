package dev.deedbook.server;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.capture.HeapTrimmer;
import dev.deedbook.api.capture.PolicyOptions;
import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A listening server together with its periodic tasks. */
public final class RunningService implements Closeable {
  private static final int HEAP_CHECK_MILLIS = 500;

  private final LedgerServer server;
  private final ScheduledExecutorService executor =
      Executors.newScheduledThreadPool(2, Thread.ofPlatform().daemon().factory());

  private RunningService(LedgerServer server) {
    this.server = server;
  }

  /** Starts to listen. {@code log} receives messages for the operator, from any thread. */
  public static RunningService start(
      OperationContext context,
      ServeOptions options,
      PolicyOptions policyOptions,
      Consumer<String> log)
      throws IOException {
    RequestChecks.requireAtMostOne("log database", context.settings().log(), options.database());
    ServerSettings settings = options.createSettings(context, policyOptions, log);
    LedgerServer server;
    try {
      server =
          new LedgerServer(settings, ServedLedgerSelector.resolve(context, options.database()));
    } catch (BindException e) {
      throw new OperationFailedException(
          "cannot listen at " + settings.address() + ": " + e.getMessage(), e);
    }
    var service = new RunningService(server);
    if (!options.anchorTargets().isEmpty()) {
      service.scheduleTask(
          new AnchorTask(context, options.anchorTargets(), server, log),
          options.getAnchorInterval());
    }
    return service;
  }

  /** Bounds the heap from now on. This is for a process that runs nothing but the service. */
  public void startHeapTrimming() {
    scheduleTask(HeapTrimmer::collectIfGrown, Duration.ofMillis(HEAP_CHECK_MILLIS));
  }

  private void scheduleTask(Runnable task, Duration interval) {
    var _ =
        executor.scheduleWithFixedDelay(
            task, 0, TimeUnit.MILLISECONDS.convert(interval), TimeUnit.MILLISECONDS);
  }

  public String getUrl() {
    return server.getUrl();
  }

  @Override
  public void close() throws IOException {
    LedgerServer.shutDownAndAwait(executor);
    server.close();
  }
}
