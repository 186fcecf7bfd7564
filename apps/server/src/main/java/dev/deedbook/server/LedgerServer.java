package dev.deedbook.server;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.deedbook.capture.Capture;
import dev.deedbook.ledger.Ledger;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;

/** A running service. It holds the ledgers' keys, so that the agents who write to it need not. */
public final class LedgerServer implements Closeable {
  private static final int BACKLOG = 1024;
  private static final int STOP_SECONDS = 1;
  private static final int TERMINATION_TIMEOUT_SECONDS = 4;

  static {
    // The JDK's server takes its limits only from these. They limit the resources that idle or slow
    // clients hold.
    Map.of(
            "sun.net.httpserver.nodelay", "true",
            "sun.net.httpserver.maxReqTime", "60",
            "sun.net.httpserver.maxRspTime",
                Long.toString(Capture.APPROVAL_TIMEOUT_MAX.toSeconds() + 60),
            "sun.net.httpserver.maxReqHeaderSize", "32768",
            "sun.net.httpserver.maxIdleConnections", "2048",
            "sun.net.httpserver.drainAmount", Integer.toString(4 * RequestBody.BYTES_MAX),
            "jdk.httpserver.maxConnections", "8192")
        .forEach(System.getProperties()::putIfAbsent);
  }

  private final HttpServer server;
  private final ServerSettings settings;
  private final RequestDispatcher dispatcher;
  private final ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();

  /** Starts to listen. */
  public LedgerServer(ServerSettings settings, LedgerProvider ledgers) throws IOException {
    this.settings = settings;
    dispatcher = new RequestDispatcher(settings, ledgers);

    SSLContext tls = settings.tls();
    if (tls == null) {
      server = HttpServer.create(settings.address(), BACKLOG);
    } else {
      HttpsServer httpsServer = HttpsServer.create(settings.address(), BACKLOG);
      httpsServer.setHttpsConfigurator(new HttpsConfigurator(tls));
      server = httpsServer;
    }
    server.setExecutor(executor);
    server.createContext("/", dispatcher::handleExchange);
    server.start();
    // After binding, so that a port in use leaves no new ledger. Only a started server frees its
    // port.
    try {
      dispatcher.findLedger(LedgerProvider.DEFAULT_NAME);
    } catch (IOException | RuntimeException e) {
      server.stop(0);
      throw e;
    }
  }

  public String getUrl() {
    String host = settings.address().getAddress().getHostAddress();
    return settings.getScheme()
        + "://"
        + (host.contains(":") ? "[" + host + "]" : host)
        + ":"
        + server.getAddress().getPort();
  }

  /** Every ledger that it serves, whether or not a client has asked for it yet. */
  public List<Ledger> openLedgers() throws IOException {
    return dispatcher.openAllLedgers().stream().map(hosted -> hosted.ledger).toList();
  }

  /**
   * Waits up to one second for requests to finish, closes their connections, waits for their
   * handlers to return, and saves the indexes.
   */
  @Override
  public void close() throws IOException {
    dispatcher.cancelPolls();
    server.stop(STOP_SECONDS);
    // HttpServer.stop leaves handlers running, and even a reader creates lock and index files.
    shutDownAndAwait(executor);
    for (Ledger ledger : dispatcher.listOpenLedgers()) {
      ledger.close();
    }
  }

  /**
   * Waits a bounded time for the tasks of {@code executor}. They are not interrupted, since an
   * interrupt closes the file channel that a task is writing to.
   */
  static void shutDownAndAwait(ExecutorService executor) {
    executor.shutdown();
    try {
      var _ = executor.awaitTermination(TERMINATION_TIMEOUT_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
