package dev.deedbook.agent;

import dev.deedbook.entry.Content;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.CallResult;
import dev.deedbook.ledger.metadata.Outcome;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Pairs a transcript's calls with their results, and follows calls that keep running. */
public final class CallTracker {
  /** A call that the transcript has started. */
  public static final class TrackedCall {
    private final AgentEvent.Origin origin;
    private final AgentEvent.Identity identity;
    private final String tool;
    private final String batch;
    private @Nullable String awaitedTask;
    private boolean hasEnded;

    private TrackedCall(
        AgentEvent.Origin origin, AgentEvent.Identity identity, String tool, String batch) {
      this.origin = origin;
      this.identity = identity;
      this.tool = tool;
      this.batch = batch;
    }

    public AgentEvent.Origin getOrigin() {
      return origin;
    }

    public String getTool() {
      return tool;
    }

    public boolean hasEnded() {
      return hasEnded;
    }

    /** The running task that this call polls, or null. */
    public @Nullable String getAwaitedTask() {
      return awaitedTask;
    }

    public void setAwaitedTask(@Nullable String task) {
      awaitedTask = task;
    }
  }

  private final TranscriptContext context;
  private final Map<String, Deque<TrackedCall>> pendingCallsById = new HashMap<>();
  private final Map<String, TrackedCall> runningByTask = new HashMap<>();

  /** The calls that have an output and no outcome. */
  private final Map<TrackedCall, AgentEvent.MissingOutcome> missingOutcomes = new LinkedHashMap<>();

  public CallTracker(TranscriptContext context) {
    this.context = context;
  }

  /**
   * Emits a call, which then awaits a result under {@code id}.
   *
   * @param batch the response or turn that made the call. A pending call of an earlier batch with
   *     the same id was abandoned, and must not receive this call's result.
   */
  public TrackedCall startCall(String id, String batch, AgentEvent.Call event) {
    context.emitEvent(event);
    var call = new TrackedCall(event.origin(), event.identity(), event.tool(), batch);
    Deque<TrackedCall> pendingCalls =
        pendingCallsById.computeIfAbsent(id, _ -> new ArrayDeque<>(1));
    if (!pendingCalls.isEmpty()
        && (!pendingCalls.getLast().batch.equals(batch)
            || pendingCalls.getLast().identity.equals(call.identity))) {
      pendingCalls.clear();
    }
    pendingCalls.add(call);
    return call;
  }

  /** Tracks a call that needs no pairing: the source has its result, and perhaps nothing else. */
  public TrackedCall createUnpaired(
      AgentEvent.Origin origin, AgentEvent.Identity identity, String tool) {
    return new TrackedCall(origin, identity, tool, "");
  }

  /** Returns the oldest call under {@code id} that has no result, or null. */
  public @Nullable TrackedCall findPendingCall(String id) {
    Deque<TrackedCall> pendingCalls = pendingCallsById.get(id);
    return pendingCalls == null ? null : pendingCalls.getFirst();
  }

  /** Removes and returns the call that {@link #findPendingCall} finds, or returns null. */
  public @Nullable TrackedCall removePendingCall(String id) {
    Deque<TrackedCall> pendingCalls = pendingCallsById.get(id);
    if (pendingCalls != null && pendingCalls.size() == 1) {
      pendingCallsById.remove(id);
    }
    return pendingCalls == null ? null : pendingCalls.remove();
  }

  /** Marks {@code call} as still running. Later lines refer to it as {@code task}. */
  public void markRunning(TrackedCall call, String task) {
    runningByTask.put(task, call);
    missingOutcomes.computeIfPresent(
        call,
        (_, missing) -> new AgentEvent.MissingOutcome(missing.origin(), missing.call(), true));
  }

  /** The call that still runs as {@code task}, or null. */
  public @Nullable TrackedCall findRunning(@Nullable String task) {
    TrackedCall call = runningByTask.get(task);
    return call == null || call.hasEnded ? null : call;
  }

  /** Emits a result of {@code call}, unless it has ended. An open result only keeps its output. */
  public void emitResult(
      TrackedCall call, @Nullable Instant at, CallResult result, Content content) {
    if (call.hasEnded) {
      return;
    }
    AgentEvent.Origin origin = call.origin.withTime(at);
    context.emitEvent(result.toEvent(origin, call.identity, content));
    call.hasEnded = result.outcome() != Outcome.OPEN;
    if (call.hasEnded) {
      missingOutcomes.remove(call);
    } else {
      missingOutcomes.putIfAbsent(
          call, new AgentEvent.MissingOutcome(origin, call.identity, false));
    }
  }

  public void finish() {
    missingOutcomes.values().forEach(context::emitEvent);
  }
}
