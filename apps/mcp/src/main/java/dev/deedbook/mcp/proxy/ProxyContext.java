package dev.deedbook.mcp.proxy;

import dev.deedbook.capture.Capture;
import dev.deedbook.crypto.Digest;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.Json;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The state that all connections of one proxy share: the recorder, and the calls that outlive their
 * request. Thread-safe.
 */
public final class ProxyContext {
  private static final int MAP_SIZE_MAX = 100_000;

  final Capture capture;
  final AgentEvent.Origin origin;

  /** The number of outcomes that are received and not yet recorded. */
  final AtomicInteger unrecordedOutcomeCount = new AtomicInteger();

  private final Consumer<String> logger;

  /**
   * Calls that wait for the client's input, by the hash of the tool, input and request state that
   * the client must resend.
   */
  private final Map<Digest, ToolCall> pausedCalls = createBoundedMap();

  private final Map<String, ToolCall> callsByTaskId = createBoundedMap();

  /**
   * Attributes calls to {@code agent} and {@code session}, and passes messages for the operator to
   * the last argument.
   */
  public ProxyContext(Capture capture, String agent, String session, Consumer<String> logger) {
    this.capture = capture;
    this.logger = logger;
    origin = new AgentEvent.Origin(agent, AgentEvent.Identity.of(session), null, null);
  }

  /**
   * A map that evicts its oldest entry, so that requests without a response cannot exhaust memory.
   * An evicted call stays open in the ledger.
   */
  static <K, V> Map<K, V> createBoundedMap() {
    return Collections.synchronizedMap(
        new LinkedHashMap<K, V>() {
          @Override
          protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
            return size() > MAP_SIZE_MAX;
          }
        });
  }

  void logMessage(String text) {
    logger.accept(text);
  }

  /**
   * Waits up to two seconds for outcomes that are being recorded. Call it before the process exits.
   */
  public void awaitPendingOutcomes() {
    for (int pollCount = 0; unrecordedOutcomeCount.get() > 0 && pollCount < 200; pollCount++) {
      LockSupport.parkNanos(10_000_000);
    }
  }

  void pauseCall(ToolCall call, JsonSpan state) {
    pausedCalls.put(computeContinuationKey(call.tool(), call.input(), state), call);
  }

  /** Removes and returns the paused call that a request continues; null for a new call. */
  @Nullable ToolCall resumeCall(String tool, JsonSpan input, JsonSpan state) {
    return pausedCalls.remove(computeContinuationKey(tool, input, state));
  }

  void startTask(String taskId, ToolCall call) {
    callsByTaskId.put(taskId, call);
  }

  @Nullable ToolCall endTask(String taskId) {
    return callsByTaskId.remove(taskId);
  }

  boolean hasTasks() {
    return !callsByTaskId.isEmpty();
  }

  private static Digest computeContinuationKey(String tool, JsonSpan input, JsonSpan state) {
    return Digest.sha256(Json.arrayOf(Json.of(tool), input.toJson(), state.toJson()).toString());
  }
}
