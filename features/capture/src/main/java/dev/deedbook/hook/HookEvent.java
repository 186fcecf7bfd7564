package dev.deedbook.hook;

import dev.deedbook.agent.Agent;
import dev.deedbook.agent.HookAdapter;
import dev.deedbook.agent.HookEventType;
import dev.deedbook.agent.HookPayload;
import dev.deedbook.agents.Agents;
import dev.deedbook.capture.Capture;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonReader;
import dev.deedbook.stream.TextFiles;
import dev.deedbook.toolcall.ProjectLocator;
import java.io.IOException;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One event that an agent passes to a hook, parsed by that agent's adapter. */
public final class HookEvent {
  public static final int BYTES_MAX = 32 << 20;

  private final Agent agent;
  private final HookPayload payload;
  private final HookEventType type;
  private final boolean isLocal;

  /**
   * Parses a payload that was sent to the hook of {@code installedFor}.
   *
   * @throws JsonException if {@code bytes} is not a JSON object, or names no event
   */
  public HookEvent(Agent installedFor, byte[] bytes) {
    this(installedFor, bytes, true);
  }

  private HookEvent(Agent installedFor, byte[] bytes, boolean isLocal) {
    this.isLocal = isLocal;
    JsonSpan json = JsonSpan.parseObject(bytes, TextFiles.getBomLength(bytes), bytes.length);
    agent =
        Agents.findSender(installedFor, new HookPayload(json, installedFor.getProgram(), isLocal));
    payload = new HookPayload(json, agent.getProgram(), isLocal);
    HookEventType senderEventType = agent.getHookAdapter().getEventType(payload);
    // An agent that runs another agent's hooks may also send that agent's event names.
    type =
        senderEventType != HookEventType.OTHER || agent.equals(installedFor)
            ? senderEventType
            : installedFor.getHookAdapter().findEventType(payload.getEventName());
  }

  /** Parses a payload from another host. Its paths are never opened. */
  public static HookEvent fromRemoteHost(Agent installedFor, byte[] bytes) {
    return new HookEvent(installedFor, bytes, false);
  }

  /**
   * Whether an agent may be waiting to run a call, judging only by {@code prefix}, the first bytes
   * of its payload.
   */
  public static boolean mayPrecedeCall(byte[] prefix) {
    JsonReader in =
        new JsonReader(prefix, TextFiles.getBomLength(prefix), prefix.length).withTolerantDialect();
    try {
      for (boolean more = in.beginContainer('{', '}'); more; more = in.hasNextItem('}')) {
        String member = in.readString();
        in.expect(':');
        if (member.equals("hook_event_name")) {
          String name = in.readString();
          return name.isEmpty()
              || Agents.ALL.stream()
                  .anyMatch(agent ->
                      agent.getHookAdapter().findEventType(name) == HookEventType.CALL_START);
        }
        if (Set.of("toolResult", "error", "prompt").contains(member) && in.peek() != 'n') {
          return false;
        }
        in.skipValue();
      }
      return true;
    } catch (JsonException e) {
      return true;
    }
  }

  /** Returns the agent that sent the event. */
  public Agent getAgent() {
    return agent;
  }

  public String getName() {
    return payload.getEventName();
  }

  /** Whether the agent waits for the hook's response before it runs a call. */
  public boolean precedesCall() {
    return type == HookEventType.CALL_START;
  }

  public AgentEvent.Origin getOrigin() {
    return payload.getOrigin();
  }

  /** See {@link HookAdapter#isStop}. */
  public boolean isStop() {
    return agent.getHookAdapter().isStop(payload) && getOrigin().subAgent() == null;
  }

  /** See {@link HookPayload#followsBlockedStop}. */
  public boolean followsBlockedStop() {
    return payload.followsBlockedStop();
  }

  /** Records the message that answers this stop event. */
  public void recordFeedback(Capture capture, String feedback) throws IOException {
    payload.recordFeedback(capture, JsonSpan.of(Json.of(feedback)));
  }

  /** See {@link HookAdapter#findDependentEvent}. */
  public @Nullable String findDependentEvent() {
    return agent.getHookAdapter().findDependentEvent(payload);
  }

  /** Whether the event contains anything to record. */
  public boolean isRecordable() {
    return type != HookEventType.OTHER;
  }

  /**
   * Records the event. Returns the denial reason if it starts a call that is denied, and otherwise
   * null.
   */
  public @Nullable String recordEvent(Capture capture) throws IOException {
    return recordEvent(capture, () -> false);
  }

  /**
   * Like {@link #recordEvent(Capture)}. While a call is held, {@code isCancelled} is polled on this
   * thread.
   */
  public @Nullable String recordEvent(Capture capture, BooleanSupplier isCancelled)
      throws IOException {
    HookAdapter adapter = agent.getHookAdapter();
    switch (type) {
      case CALL_START -> {
        ToolCall call = adapter.readCall(payload);
        String project =
            isLocal ? ProjectLocator.findProjectDirectory(call.workingDirectory()) : null;
        return capture
            .awaitApproval(capture.beginCall(call.withProjectDirectory(project)), isCancelled)
            .getDenialReason();
      }
      case CALL_END -> {
        ToolCall call = adapter.readCall(payload);
        capture.endCall(call, adapter.readResult(payload, call));
      }
      case PROMPT -> adapter.recordPrompt(payload, capture);
      case TURN_END -> {
        // The outcomes precede the reply, but the reply must be recorded even if they cannot be
        // read.
        try {
          OpenCallResolver.resolveOpenCalls(agent, payload, capture);
        } finally {
          payload.recordReply(capture, adapter.readReply(payload));
        }
      }
      case OTHER -> {}
    }
    return null;
  }
}
