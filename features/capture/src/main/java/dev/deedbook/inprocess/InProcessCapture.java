package dev.deedbook.inprocess;

import dev.deedbook.capture.Capture;
import dev.deedbook.capture.SpoolingCapture;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.LedgerLocator;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.remote.ServiceClient;
import dev.deedbook.remote.ServiceStore;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Records the tool calls of an agent that runs in this process. Each call is durable before the
 * method returns: in the ledger, or in a spool while the ledger cannot be written. Thread-safe.
 */
public final class InProcessCapture implements Closeable {
  private record OpenLedger(Ledger ledger, SpoolingCapture capture) {}

  private final Supplier<String> location;
  private final String framework;
  private @Nullable OpenLedger openLedger;

  /**
   * Creates a capture that opens the ledger at the first call.
   *
   * @param location supplies the ledger's directory, or the URL of a service
   * @param framework the program name to record, such as "spring-ai"
   */
  public InProcessCapture(Supplier<String> location, String framework) {
    this.location = location;
    this.framework = framework;
  }

  private synchronized Capture getOrOpenCapture() throws IOException {
    if (openLedger == null) {
      Ledger ledger = openLocation(location.get());
      openLedger =
          new OpenLedger(
              ledger,
              new SpoolingCapture(
                  ledger,
                  framework,
                  null,
                  Capture.APPROVAL_TIMEOUT_MAX,
                  InProcessCapture::logSpooling));
    }
    return openLedger.capture;
  }

  private static void logSpooling(IOException cause, boolean isSpooled) {
    System.getLogger(InProcessCapture.class.getName())
        .log(
            System.Logger.Level.WARNING,
            SpoolingCapture.formatSpoolMessage(cause.getMessage(), isSpooled));
  }

  private static Ledger openLocation(String location) throws IOException {
    if (ServiceClient.isAddress(location)) {
      Options options = Options.defaults();
      return Ledger.open(
          new ServiceStore(new ServiceClient(location, System.getenv(), options.home())), options);
    }
    if (location.contains("://")) {
      // The URL may contain a password, so the message omits it.
      throw LedgerException.createRefused(
          "the ledger location must be a directory or an http(s) URL; use `deedbook serve` to access a database");
    }
    // Spooled events could never be delivered to a regular file.
    if (Files.isRegularFile(Path.of(location))) {
      throw LedgerException.createRefused(
          location + " is a regular file; expected a ledger directory");
    }
    return Ledger.open(Path.of(location));
  }

  /**
   * Closes the ledger, which saves its index. Calls are durable without this, and a later call
   * reopens the ledger.
   */
  @Override
  public synchronized void close() throws IOException {
    OpenLedger closing = openLedger;
    openLedger = null;
    if (closing != null) {
      closing.capture.flush();
      closing.ledger.close();
    }
  }

  /**
   * Returns the system property {@code deedbook.log}, or else the default location of the command
   * line.
   */
  public static String getDefaultLocation() {
    String configuredLocation =
        System.getProperty("deedbook.log", System.getenv().getOrDefault("DEEDBOOK_LOG", ""));
    return configuredLocation.isEmpty()
        ? LedgerLocator.findDirectory(Path.of("").toAbsolutePath(), System.getenv()).toString()
        : configuredLocation;
  }

  /**
   * Records a call before it runs.
   *
   * @param arguments JSON as the model wrote it. Any other text is stored as a string.
   * @throws Denied if a service's policy denies the call
   * @throws UncheckedIOException if the call could not be recorded, and so should not run
   */
  public CallHandle beginCall(String session, String tool, @Nullable String arguments) {
    ToolCall call = createCall(session, tool, arguments);
    try {
      Capture capture = getOrOpenCapture();
      String denialReason =
          capture
              .awaitApproval(capture.beginCall(call), Thread.currentThread()::isInterrupted)
              .getDenialReason();
      if (denialReason != null) {
        throw new Denied(denialReason);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Deedbook could not record a call of " + tool + ": " + e.getMessage(), e);
    }
    return createHandle(call);
  }

  /**
   * Returns a handle for a call that ran without {@link #beginCall}. The call is recorded together
   * with its outcome, and no policy is evaluated.
   */
  public CallHandle createCompletedCall(String session, String tool, @Nullable String arguments) {
    return createHandle(createCall(session, tool, arguments));
  }

  private ToolCall createCall(String session, String tool, @Nullable String arguments) {
    var origin = new AgentEvent.Origin(framework, AgentEvent.Identity.of(session), null, null);
    return ToolCall.createWithRandomId(
        origin, tool, JsonSpan.of(Json.of(arguments)).parseEmbeddedObject());
  }

  private CallHandle createHandle(ToolCall call) {
    return (hasFailed, output) ->
        getOrOpenCapture()
            .endCall(
                call,
                hasFailed ? Outcome.FAILED : Outcome.SUCCEEDED,
                JsonSpan.of(Json.of(output)),
                null);
  }

  /** A service's policy has denied a call. */
  public static final class Denied extends SecurityException {
    private static final long serialVersionUID = 1;

    private Denied(String reason) {
      super("Deedbook denied this call. " + reason);
    }
  }

  /** A call whose outcome is not recorded yet. */
  public interface CallHandle {
    /** Records the tool's result, or the message of its failure. */
    void recordOutcome(boolean hasFailed, @Nullable String output) throws IOException;
  }
}
