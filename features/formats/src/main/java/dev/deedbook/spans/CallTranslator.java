package dev.deedbook.spans;

import dev.deedbook.entry.Content;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.event.JsonSpan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;

/** Translates what one span states about tool calls. An instance is used once. */
final class CallTranslator {
  /** Providers generate random ids of at least this length. Shorter ones, like call_0, repeat. */
  private static final int UNIQUE_ID_LENGTH_MIN = 20;

  private final ContentFactory contents;
  private final Span span;
  private final LongFunction<AgentEvent.Origin> origins;
  private final List<AgentEvent> events = new ArrayList<>();

  /** {@code origins} maps a time in nanoseconds to the origin of an event of {@code span}. */
  CallTranslator(ContentFactory contents, Span span, LongFunction<AgentEvent.Origin> origins) {
    this.contents = contents;
    this.span = span;
    this.origins = origins;
  }

  List<AgentEvent> translate() {
    SpanConvention convention = SpanConvention.selectConvention(span);
    if (convention.classifySpan(span) == Span.Kind.TOOL) {
      String callId = convention.readCallId(span);
      var identity = AgentEvent.Identity.of(isUnique(callId) ? callId : span.id());
      addCall(
          identity,
          callId,
          convention.readToolName(span),
          convention.readInput(span),
          span.startNanos());
      addResult(identity, convention.readResult(span), span.endNanos());
    }
    for (DeniedCall call : convention.readDeniedCalls(span)) {
      String callId = call.callId();
      var identity = AgentEvent.Identity.of(isUnique(callId) ? callId : span.id() + "-" + callId);
      String tool = call.tool().isBlank() ? "unknown" : call.tool();
      addCall(identity, callId, tool, call.input(), call.timeNanos());
      addResult(
          identity, new CallResult(CallResult.Status.DENIED, call.reason()), call.timeNanos());
    }
    convention
        .readLateResults(span)
        .forEach((callId, result) -> {
          // A call with a shorter id is recorded under its span's id, which is unknown here.
          if (isUnique(callId)) {
            addResult(AgentEvent.Identity.of(callId), result, span.startNanos());
          }
        });
    return events;
  }

  private static boolean isUnique(String callId) {
    return callId.length() >= UNIQUE_ID_LENGTH_MIN;
  }

  private void addCall(
      AgentEvent.Identity identity, String callId, String tool, JsonSpan input, long timeNanos) {
    events.add(
        new AgentEvent.Call(
            origins.apply(timeNanos),
            identity,
            isUnique(callId) || callId.isEmpty() ? null : callId,
            tool,
            false,
            contents.createInput(input, null)));
  }

  private void addResult(AgentEvent.Identity call, CallResult result, long timeNanos) {
    if (result.status() == CallResult.Status.OPEN && result.output().isNull()) {
      return;
    }
    AgentEvent.Origin origin = origins.apply(timeNanos);
    Content output = contents.createOutput(JsonSpan.of(result.output()), null);
    events.add(
        switch (result.status()) {
          case SUCCEEDED -> new AgentEvent.Return(origin, call, false, output);
          case FAILED -> new AgentEvent.Return(origin, call, true, output);
          case DENIED_BY_USER -> new AgentEvent.Denial(origin, call, true, output);
          case DENIED -> new AgentEvent.Denial(origin, call, false, output);
          case OPEN -> new AgentEvent.Output(origin, call, output);
        });
  }
}
