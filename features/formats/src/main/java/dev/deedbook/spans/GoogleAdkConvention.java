package dev.deedbook.spans;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.spans.CallResult.Status;

/** Google's Agent Development Kit, which sets no error on a call that is paused or cancelled. */
final class GoogleAdkConvention extends SpanConvention {
  /** The tool name of a span that repeats the responses of parallel calls. */
  private static final String MERGED_TOOLS = "(merged tools)";

  /** The call id of a span whose tool gave no response. */
  private static final String UNSPECIFIED_ID = "<not specified>";

  private static final String REJECTION = "This tool call is rejected.";
  private static final String PENDING_AUTHORIZATION = "Pending User Authorization.";

  static boolean matches(Span span) {
    return span.scope().equals("gcp.vertex.agent")
        || span.hasAnyAttribute("gcp.vertex.agent.event_id", "gcp.vertex.agent.tool_call_args")
        || isMerged(span);
  }

  private static boolean isMerged(Span span) {
    return span.getText("gen_ai.tool.name", "tool.name").equals(MERGED_TOOLS);
  }

  @Override
  Span.Kind classifySpan(Span span) {
    return isMerged(span) ? Span.Kind.OTHER : super.classifySpan(span);
  }

  @Override
  String readCallId(Span span) {
    String callId = super.readCallId(span);
    return callId.equals(UNSPECIFIED_ID) ? "" : callId;
  }

  @Override
  JsonSpan readInput(Span span) {
    return readInputWithFallback(span, "gcp.vertex.agent.tool_call_args");
  }

  @Override
  CallResult readResult(Span span) {
    boolean responded = !super.readCallId(span).equals(UNSPECIFIED_ID);
    // Without a response, the attribute of schema version 1 holds a placeholder.
    CallResult result =
        responded
            ? readResultWithFallback(span, "gcp.vertex.agent.tool_response")
            : super.readResult(span);
    JsonSpan response = SpanMessageExtractor.parseStructured(result.output());
    String responder = span.getText("adk.experimental.response.source");
    if (response.get("error").textOrEmpty().equals(REJECTION)) {
      return result.withStatus(Status.DENIED);
    }
    if (responder.equals("on_tool_error_callback")) {
      return result.withStatus(Status.FAILED);
    }
    return result.requireCompletion(
        responded
            && !responder.equals("before_tool_callback")
            && !span.getText("gen_ai.tool.type").equals("LongRunningFunctionTool")
            && !isPaused(response));
  }

  /** A request for confirmation is an "error" member on a span without an error status. */
  private static boolean isPaused(JsonSpan response) {
    return !response.get("error").textOrEmpty().isEmpty()
        || response.get("pending").isTrue()
        || response.get("result").textOrEmpty().equals(PENDING_AUTHORIZATION);
  }
}
