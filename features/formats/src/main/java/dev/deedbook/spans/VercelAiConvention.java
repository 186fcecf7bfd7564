package dev.deedbook.spans;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The Vercel AI SDK, with its own {@code ai.*} attributes or with those of GenAI. */
final class VercelAiConvention extends SpanConvention {
  private static final String TOOL_NAME = "ai.toolCall.name";

  static boolean matches(Span span) {
    return span.scope().equals("gen_ai") || span.hasAnyAttribute("ai.operationId", TOOL_NAME);
  }

  @Override
  Span.Kind classifySpan(Span span) {
    return span.hasAnyAttribute(TOOL_NAME) ? Span.Kind.TOOL : super.classifySpan(span);
  }

  @Override
  String readToolName(Span span) {
    return span.getText(TOOL_NAME).isBlank() ? super.readToolName(span) : span.getText(TOOL_NAME);
  }

  @Override
  String readCallId(Span span) {
    // The id decides the record's key, so it stays as it is where a standard convention applies.
    return super.classifySpan(span) == Span.Kind.TOOL
        ? super.readCallId(span)
        : span.getText("ai.toolCall.id");
  }

  @Override
  JsonSpan readInput(Span span) {
    return readInputWithFallback(span, "ai.toolCall.args");
  }

  /** An abort ends the spans of running tools with no status, result or duration. */
  @Override
  CallResult readResult(Span span) {
    CallResult result = readResultWithFallback(span, "ai.toolCall.result");
    // With recordOutputs off, an ai.toolCall span holds neither arguments nor a result.
    boolean outputsOmitted = span.hasAnyAttribute(TOOL_NAME) && readInput(span).isNull();
    return result.requireCompletion(
        !result.output().isNull()
            || span.hasAnyAttribute("gen_ai.execute_tool.duration")
            || outputsOmitted);
  }

  /** A denied call appears only in the input of the next model request. */
  @Override
  List<DeniedCall> readDeniedCalls(Span span) {
    if (span.hasAnyAttribute("ai.prompt.messages")) {
      return readLegacyDenials(span);
    }
    return classifySpan(span) == Span.Kind.MODEL ? readGenAiDenials(span) : List.of();
  }

  private static List<DeniedCall> readLegacyDenials(Span span) {
    List<JsonSpan> messages =
        SpanMessageExtractor.parseStructured(span.getFirstAttribute("ai.prompt.messages"))
            .getElements();
    Map<String, JsonSpan> calls =
        SpanMessageExtractor.indexParts(messages, "tool-call", "toolCallId");
    var denials = new ArrayList<DeniedCall>();
    SpanMessageExtractor.indexParts(selectNewMessages(messages), "tool-result", "toolCallId")
        .forEach((callId, part) -> {
          JsonSpan call = calls.get(callId);
          JsonSpan output = part.get("output");
          if (call != null && output.get("type").textOrEmpty().equals("execution-denied")) {
            denials.add(createDenial(span, callId, call, output));
          }
        });
    return denials;
  }

  private static List<DeniedCall> readGenAiDenials(Span span) {
    List<JsonSpan> messages =
        SpanMessageExtractor.parseStructured(span.getFirstAttribute("gen_ai.input.messages"))
            .getElements();
    Map<String, JsonSpan> calls = SpanMessageExtractor.indexParts(messages, "tool_call", "id");
    Map<String, JsonSpan> requests =
        SpanMessageExtractor.indexParts(messages, "tool_approval_request", "tool_call_id");
    Map<String, JsonSpan> decisions =
        SpanMessageExtractor.indexParts(
            selectNewMessages(messages), "tool_approval_response", "approval_id");
    var denials = new ArrayList<DeniedCall>();
    requests.forEach((callId, request) -> {
      JsonSpan call = calls.get(callId);
      JsonSpan decision = decisions.remove(request.get("approval_id").textOrEmpty());
      if (call != null
          && decision != null
          && decision.get("approved").toJson().equals(Json.FALSE)) {
        denials.add(createDenial(span, callId, call, decision));
      }
    });
    return denials;
  }

  private static DeniedCall createDenial(
      Span span, String callId, JsonSpan call, JsonSpan decision) {
    return new DeniedCall(
        callId,
        call.getFirstNonNull("toolName", "name").textOrEmpty(),
        call.getFirstNonNull("input", "arguments"),
        decision.get("reason").toJson(),
        span.startNanos());
  }

  /** Returns the messages after the model's last one. An earlier request had all the others. */
  private static List<JsonSpan> selectNewMessages(List<JsonSpan> messages) {
    return messages.reversed().stream()
        .takeWhile(message -> !message.get("role").textOrEmpty().equals("assistant"))
        .toList()
        .reversed();
  }
}
