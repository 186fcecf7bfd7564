package dev.deedbook.spans;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/** Pydantic AI, which ends a tool span without an error when it defers the call. */
final class PydanticAiConvention extends SpanConvention {
  private static final String DEFERRAL_NAME = "pydantic_ai.tool.deferral.name";
  private static final String APPROVAL_EVENT = "pydantic_ai.approval.decision";

  static boolean matches(Span span) {
    return span.scope().equals("pydantic-ai")
        || span.hasAnyAttribute(DEFERRAL_NAME)
        || !span.findEvents(APPROVAL_EVENT).isEmpty();
  }

  @Override
  JsonSpan readInput(Span span) {
    return readInputWithFallback(span, "tool_arguments");
  }

  @Override
  CallResult readResult(Span span) {
    // Instrumentation versions below 5 also set an error status on a deferral.
    if (span.hasAnyAttribute(DEFERRAL_NAME)) {
      String metadata = span.getText("pydantic_ai.tool.deferral.metadata");
      return new CallResult(
          CallResult.Status.OPEN,
          Json.of(("Deferred: " + span.getText(DEFERRAL_NAME) + " " + metadata).strip()));
    }
    // A durable engine that suspends the run leaves the arguments without a result.
    CallResult result = readResultWithFallback(span, "tool_response");
    return result.requireCompletion(!result.output().isNull() || readInput(span).isNull());
  }

  /** The event does not say whether a person or a program denied the call. */
  @Override
  List<DeniedCall> readDeniedCalls(Span span) {
    List<Span.Event> denials =
        span.findEvents(APPROVAL_EVENT).stream()
            .filter(it -> it.attributes().get("pydantic_ai.approval.approved").equals(Json.FALSE))
            .toList();
    if (denials.isEmpty()) {
      return List.of();
    }
    List<JsonSpan> messages =
        SpanMessageExtractor.parseStructured(span.getFirstAttribute("pydantic_ai.all_messages"))
            .getElements();
    Map<String, JsonSpan> calls = SpanMessageExtractor.indexParts(messages, "tool_call", "id");
    Map<String, JsonSpan> responses =
        SpanMessageExtractor.indexParts(messages, "tool_call_response", "id");
    JsonSpan absent = JsonSpan.of(Json.NULL);
    // Repeated events must not multiply the arguments of one call.
    var seenIds = new HashSet<String>();
    return denials.stream()
        .filter(event -> seenIds.add(event.readText("gen_ai.tool.call.id")))
        .map(event -> {
          String callId = event.readText("gen_ai.tool.call.id");
          return new DeniedCall(
              callId,
              event.readText("gen_ai.tool.name"),
              calls.getOrDefault(callId, absent).get("arguments").parseEmbeddedObject(),
              responses.getOrDefault(callId, absent).get("result").toJson(),
              event.timeNanos());
        })
        .toList();
  }
}
