package dev.deedbook.spans;

import dev.deedbook.event.JsonSpan;
import java.util.List;

/** Traceloop's OpenLLMetry, which keeps a tool's input and output in attributes of its own. */
final class TraceloopConvention extends SpanConvention {
  private static final String SPAN_KIND = "traceloop.span.kind";
  private static final String ENTITY_NAME = "traceloop.entity.name";
  private static final String ENTITY_INPUT = "traceloop.entity.input";

  static boolean matches(Span span) {
    return span.hasAnyAttribute(SPAN_KIND);
  }

  /** Its library instrumentations also emit this kind, for a call that has another span too. */
  private static boolean isDecoratedTool(Span span) {
    return span.scope().equals("traceloop.tracer") && span.getText(SPAN_KIND).equals("tool");
  }

  @Override
  Span.Kind classifySpan(Span span) {
    return isDecoratedTool(span) ? Span.Kind.TOOL : super.classifySpan(span);
  }

  @Override
  String readToolName(Span span) {
    return span.hasAnyAttribute("gen_ai.tool.name") || span.getText(ENTITY_NAME).isBlank()
        ? super.readToolName(span)
        : span.getText(ENTITY_NAME);
  }

  /** Keyword arguments alone are unwrapped, so that a "command" or a "path" becomes the target. */
  @Override
  JsonSpan readInput(Span span) {
    JsonSpan input = readInputWithFallback(span, ENTITY_INPUT);
    boolean keywordsOnly =
        input.getMemberNames().equals(List.of("args", "kwargs"))
            && input.get("args").isArray()
            && input.get("args").getElements().isEmpty();
    return keywordsOnly ? input.get("kwargs") : input;
  }

  /** A cancelled coroutine has no output and no error, like a generator, finished or not. */
  @Override
  CallResult readResult(Span span) {
    CallResult result = readResultWithFallback(span, "traceloop.entity.output");
    return result.requireCompletion(
        !result.output().isNull() || !isDecoratedTool(span) || !span.hasAnyAttribute(ENTITY_INPUT));
  }
}
