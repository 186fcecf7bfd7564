package dev.deedbook.hook;

import dev.deedbook.agent.Agent;
import dev.deedbook.agent.HookPayload;
import dev.deedbook.agent.TranscriptContext;
import dev.deedbook.agent.TranscriptReader;
import dev.deedbook.capture.Capture;
import dev.deedbook.capture.OpenCall;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.store.DurableFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Ends the calls for which an agent fires no hook: those that its own rules denied, that failed
 * before they started, or that finished in the background. When a turn ends with open calls, their
 * outcomes are read from the end of the agent's transcript.
 */
final class OpenCallResolver {
  private static final long FIRST_WINDOW_BYTES = 256 << 10;
  private static final long WINDOW_BYTES_MAX = 16 << 20;

  private final Agent agent;
  private final Capture capture;
  private final AgentEvent.Origin origin;
  private final Set<String> openCallNames;
  private final Instant oldestStart;

  /** By a call's identity in the transcript: the id that its hook saw. */
  private final Map<AgentEvent.Identity, String> hookIds = new HashMap<>();

  private final List<AgentEvent> outcomes = new ArrayList<>();
  private boolean hasReachedOldestCall;

  private OpenCallResolver(
      Agent agent, Capture capture, AgentEvent.Origin origin, List<OpenCall> openCalls) {
    this.agent = agent;
    this.capture = capture;
    this.origin = origin;
    openCallNames = openCalls.stream().map(OpenCall::name).collect(Collectors.toSet());
    oldestStart = openCalls.getFirst().startedAt();
  }

  static void resolveOpenCalls(Agent agent, HookPayload payload, Capture capture)
      throws IOException {
    Path transcript = payload.findTranscript();
    List<OpenCall> openCalls =
        transcript == null ? List.of() : capture.findOpenCalls(payload.getOrigin());
    if (transcript == null || openCalls.isEmpty()) {
      return;
    }
    long size = Files.size(transcript);
    for (long windowBytes = FIRST_WINDOW_BYTES; ; windowBytes *= 4) {
      var resolver = new OpenCallResolver(agent, capture, payload.getOrigin(), openCalls);
      boolean isSupported = resolver.readFrom(transcript, Math.max(0, size - windowBytes));
      if (windowBytes >= Math.min(size, WINDOW_BYTES_MAX)
          || (isSupported && resolver.hasReachedOldestCall)) {
        resolver.endCalls();
        return;
      }
    }
  }

  private boolean readFrom(Path transcript, long offset) throws IOException {
    var context =
        new TranscriptContext(capture.getContentFactory(), transcript, this::collectEvent);
    try (InputStream in = DurableFiles.openAtOffset(transcript, offset)) {
      return new TranscriptReader(List.of(agent), context).read(in, _ -> {}).isSupported();
    }
  }

  private void collectEvent(AgentEvent event) {
    Instant at = event.origin().at();
    // A call's line precedes its hook, so the window must reach back to the prompt before it.
    hasReachedOldestCall |=
        event instanceof AgentEvent.Prompt && at != null && at.isBefore(oldestStart);
    AgentEvent.Origin hookOrigin = origin.withTime(at);
    switch (event) {
      case AgentEvent.Call call when call.statedId() != null ->
          hookIds.put(call.identity(), call.statedId());
      case AgentEvent.CallEvent outcome when openCallNames.contains(getHookId(outcome)) ->
          outcomes.add(outcome);
      case AgentEvent.InnerCallError error ->
          outcomes.add(
              new AgentEvent.InnerCallError(
                  hookOrigin,
                  error.scriptStart(),
                  error.tools(),
                  error.isDenial(),
                  error.content()));
      default -> {}
    }
  }

  private String getHookId(AgentEvent.CallEvent event) {
    return hookIds.getOrDefault(event.call(), event.call().id());
  }

  private void endCalls() throws IOException {
    var events = new ArrayList<AgentEvent>();
    for (AgentEvent event : outcomes) {
      if (!(event instanceof AgentEvent.CallEvent outcome)) {
        events.add(event);
        continue;
      }
      String id = getHookId(outcome);
      // An id that several calls had does not say which of them is the open one.
      if (Collections.frequency(hookIds.values(), id) <= 1) {
        AgentEvent.Origin hookOrigin = origin.withTime(event.origin().at());
        var call = AgentEvent.Identity.of(id);
        if (outcome instanceof AgentEvent.Return result) {
          events.add(new AgentEvent.Return(hookOrigin, call, result.failed(), result.content()));
        } else if (outcome instanceof AgentEvent.Denial denial) {
          events.add(new AgentEvent.Denial(hookOrigin, call, denial.byUser(), denial.content()));
        }
      }
    }
    if (!events.isEmpty()) {
      capture.endOpenCalls(events);
    }
  }
}
