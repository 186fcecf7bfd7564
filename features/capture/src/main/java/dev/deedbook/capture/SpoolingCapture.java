package dev.deedbook.capture;

import static java.util.Objects.requireNonNull;

import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.CallResult;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.store.WaitLimit;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps events in a local spool while the ledger cannot be written, and delivers them before any
 * later event. Only a call that a policy must decide is never spooled: it fails instead.
 */
public final class SpoolingCapture implements Capture {
  /** Notified of each event that was not recorded at once. */
  public interface Listener {
    /**
     * Reports why the ledger could not be written.
     *
     * @param isSpooled false if the spool is full, so that the event was only counted
     */
    void onSpooled(IOException cause, boolean isSpooled);
  }

  /** An agent waits for its hook, and the spool costs less than a longer wait. */
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(3);

  private static final Duration DECISION_LOCK_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration DELIVERY_TIMEOUT = Duration.ofSeconds(5);

  /**
   * After an attempt that took this long to fail, the next ones are skipped for {@link #BACKOFF}.
   */
  private static final Duration SLOW_FAILURE_THRESHOLD = Duration.ofSeconds(1);

  private static final Duration BACKOFF = Duration.ofSeconds(10);

  private record Failure(IOException cause, long retryAtNanos) {}

  private interface Attempt {
    void record() throws IOException;
  }

  private final Ledger ledger;
  private final Capture delegate;
  private final boolean hasLocalPolicy;
  private final LedgerSpool spool;
  private final LiveEventEncoder encoder;
  private final Listener listener;
  private volatile @Nullable Failure slowFailure;

  /** Like {@link Capture#create}, with a spool in the home of {@code ledger}'s options. */
  public SpoolingCapture(
      Ledger ledger,
      String via,
      @Nullable Policy policy,
      Duration approvalTimeout,
      Listener listener) {
    this(ledger, via, policy, approvalTimeout, listener, new LedgerSpool(ledger));
  }

  SpoolingCapture(
      Ledger ledger,
      String via,
      @Nullable Policy policy,
      Duration approvalTimeout,
      Listener listener,
      LedgerSpool spool) {
    this.ledger = ledger;
    this.listener = listener;
    this.spool = spool;
    delegate = Capture.create(ledger, via, policy, approvalTimeout);
    hasLocalPolicy = policy != null;
    encoder = new LiveEventEncoder(via, ledger.getRedactor(), true);
  }

  @Override
  public void recordPrompt(
      AgentEvent.Origin origin,
      @Nullable String id,
      JsonSpan text,
      @Nullable String workingDirectory,
      MessageAuthor author)
      throws IOException {
    AgentEvent.Origin timestamped = addTimestamp(origin);
    recordOrSpool(
        () -> delegate.recordPrompt(origin, id, text, workingDirectory, author),
        () -> encoder.encodePrompt(timestamped, id, text, workingDirectory, author));
  }

  @Override
  public void recordReply(AgentEvent.Origin origin, @Nullable String id, JsonSpan text)
      throws IOException {
    AgentEvent.Origin timestamped = addTimestamp(origin);
    recordOrSpool(
        () -> delegate.recordReply(origin, id, text),
        () -> encoder.encodeReply(timestamped, id, text));
  }

  @Override
  public Admission beginCall(ToolCall call) throws IOException {
    WaitLimit.Task<Admission> decide =
        () -> {
          spool.deliverEvents();
          return delegate.beginCall(call);
        };
    if (hasLocalPolicy) {
      return WaitLimit.call(DECISION_LOCK_TIMEOUT, decide);
    }
    if (CaptureTarget.of(ledger).mayHaveOwnPolicy()) {
      return decide.call();
    }
    // A service that has gained a policy since it last answered can still deny the call.
    var admission = new AtomicReference<>(Admission.ALLOWED);
    ToolCall timestamped = call.withOrigin(addTimestamp(call.origin()));
    recordOrSpool(
        () -> admission.set(delegate.beginCall(call)),
        () -> encoder.encodeCall("begin", timestamped));
    return requireNonNull(admission.get());
  }

  @Override
  public Admission awaitApproval(Admission admission, BooleanSupplier isCancelled)
      throws IOException {
    return delegate.awaitApproval(admission, isCancelled);
  }

  @Override
  public void endCall(ToolCall call, CallResult result) throws IOException {
    ToolCall timestamped = call.withOrigin(addTimestamp(call.origin()));
    recordOrSpool(
        () -> delegate.endCall(call, result), () -> encoder.encodeEnd(timestamped, result));
  }

  /**
   * Returns an empty list while the ledger is unreachable. The end of a later turn finds the calls.
   */
  @Override
  public List<OpenCall> findOpenCalls(AgentEvent.Origin origin) {
    var calls = new ArrayList<OpenCall>();
    tryRecording(() -> calls.addAll(delegate.findOpenCalls(origin)));
    return calls;
  }

  @Override
  public void endOpenCalls(List<AgentEvent> outcomes) throws IOException {
    IOException failure = tryRecording(() -> delegate.endOpenCalls(outcomes));
    for (AgentEvent outcome : failure == null ? List.<AgentEvent>of() : outcomes) {
      addToSpool(encoder.encodeOpenCallEnd(outcome), requireNonNull(failure), false);
    }
  }

  @Override
  public ContentFactory getContentFactory() {
    return delegate.getContentFactory();
  }

  /** A message for the arguments of {@link Listener#onSpooled}. */
  public static String formatSpoolMessage(@Nullable String cause, boolean isSpooled) {
    return (isSpooled
            ? "the event is spooled until the ledger can be written: "
            : "the spool is full, so the event is only counted: ")
        + cause;
  }

  /**
   * Attempts to deliver the spooled events, as before process exit. Undelivered events stay
   * spooled.
   */
  public void flush() {
    slowFailure = null;
    tryRecording(() -> {});
  }

  private AgentEvent.Origin addTimestamp(AgentEvent.Origin origin) {
    return origin.at() != null ? origin : origin.withTime(ledger.getOptions().clock().instant());
  }

  private void recordOrSpool(Attempt attempt, Supplier<JsonObject.Builder> event)
      throws IOException {
    var isAttempted = new AtomicBoolean();
    IOException failure =
        tryRecording(() -> {
          isAttempted.set(true);
          attempt.record();
        });
    if (failure != null) {
      addToSpool(event.get(), failure, isAttempted.get() && mayHaveRecorded(failure));
    }
  }

  /** Delivers the spool and then runs {@code attempt}. Returns why that failed, or null. */
  private @Nullable IOException tryRecording(Attempt attempt) {
    long start = System.nanoTime();
    Failure recentFailure = slowFailure;
    if (recentFailure != null && start - recentFailure.retryAtNanos < 0) {
      return recentFailure.cause;
    }
    try {
      return WaitLimit.<@Nullable IOException>call(
          LOCK_TIMEOUT,
          () -> {
            if (!spool.deliverEvents(DELIVERY_TIMEOUT)) {
              return new IOException("earlier events are still being delivered");
            }
            attempt.record();
            return null;
          });
    } catch (IOException e) {
      long now = System.nanoTime();
      slowFailure =
          now - start < SLOW_FAILURE_THRESHOLD.toNanos()
              ? null
              : new Failure(e, now + BACKOFF.toNanos());
      return e;
    }
  }

  private static boolean mayHaveRecorded(IOException failure) {
    return !(failure instanceof LedgerException
        || failure instanceof WaitLimit.TimeoutException
        || failure.getCause() instanceof ConnectException);
  }

  private void addToSpool(JsonObject.Builder event, IOException cause, boolean mayBeRecorded)
      throws IOException {
    try {
      listener.onSpooled(
          cause, WaitLimit.call(LOCK_TIMEOUT, () -> spool.add(event, mayBeRecorded)));
    } catch (IOException e) {
      throw new IOException(cause.getMessage() + "; and the spool cannot be written: " + e, cause);
    }
  }
}
