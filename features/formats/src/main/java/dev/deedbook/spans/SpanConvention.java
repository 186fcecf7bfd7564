package dev.deedbook.spans;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.json.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a span under the GenAI and OpenInference conventions. Each subclass overrides what one
 * framework does differently. Stateless.
 */
class SpanConvention {
  /** Returns the convention of the framework that emitted {@code span}. */
  static SpanConvention selectConvention(Span span) {
    if (ClaudeCodeConvention.matches(span)) {
      return new ClaudeCodeConvention();
    } else if (PydanticAiConvention.matches(span)) {
      return new PydanticAiConvention();
    } else if (GoogleAdkConvention.matches(span)) {
      return new GoogleAdkConvention();
    } else if (VercelAiConvention.matches(span)) {
      return new VercelAiConvention();
    }
    return TraceloopConvention.matches(span) ? new TraceloopConvention() : new SpanConvention();
  }

  Span.Kind classifySpan(Span span) {
    return switch (span.getText("gen_ai.operation.name")) {
      case "execute_tool" -> Span.Kind.TOOL;
      case "invoke_agent" -> Span.Kind.AGENT;
      case "chat", "text_completion", "generate_content" -> Span.Kind.MODEL;
      case "embeddings" -> Span.Kind.OTHER;
      default ->
          switch (span.getText("openinference.span.kind").toUpperCase(Locale.ROOT)) {
            case "TOOL" -> Span.Kind.TOOL;
            case "AGENT" -> Span.Kind.AGENT;
            case "LLM" -> Span.Kind.MODEL;
            case "" -> classifyWithoutOperation(span);
            default -> Span.Kind.OTHER;
          };
    };
  }

  /** For instrumentation that predates {@code gen_ai.operation.name}. */
  private static Span.Kind classifyWithoutOperation(Span span) {
    if (!span.getText("gen_ai.tool.name").isEmpty()) {
      return Span.Kind.TOOL;
    }
    return span.hasAnyAttribute("gen_ai.prompt.0.role", "gen_ai.input.messages")
        ? Span.Kind.MODEL
        : Span.Kind.OTHER;
  }

  String readToolName(Span span) {
    String declaredName = span.getText("gen_ai.tool.name", "tool.name", "tool_name");
    String tool =
        declaredName.isBlank() ? span.name().replaceFirst("^execute_tool ", "") : declaredName;
    return tool.isBlank() ? "unknown" : tool;
  }

  /** Returns an empty string if the span states no id. */
  String readCallId(Span span) {
    return span.getText("gen_ai.tool.call.id", "tool.id", "tool_call.id");
  }

  JsonSpan readInput(Span span) {
    return readInputWithFallback(span);
  }

  CallResult readResult(Span span) {
    return readResultWithFallback(span);
  }

  List<String> readPrompts(Span span) {
    return SpanMessageExtractor.extractPrompts(span);
  }

  /** Returns null for a notice of the program that is not recorded. */
  @Nullable MessageAuthor findPromptAuthor(String prompt, MessageAuthor defaultAuthor) {
    return defaultAuthor;
  }

  List<DeniedCall> readDeniedCalls(Span span) {
    return List.of();
  }

  /** Returns the results that {@code span} reports for earlier calls, by call id. */
  Map<String, CallResult> readLateResults(Span span) {
    return Map.of();
  }

  /** Reads the standard attributes, or else the first of {@code fallbackNames}. */
  static JsonSpan readInputWithFallback(Span span, String... fallbackNames) {
    Json input = span.getFirstAttribute("gen_ai.tool.call.arguments", "input.value");
    return SpanMessageExtractor.parseStructured(
        input.isNull() ? span.getFirstAttribute(fallbackNames) : input);
  }

  /** The conventions mark only failure, so a span without an error reports success. */
  static CallResult readResultWithFallback(Span span, String... fallbackNames) {
    Json standard = span.getFirstAttribute("gen_ai.tool.call.result", "output.value");
    Json output = standard.isNull() ? span.getFirstAttribute(fallbackNames) : standard;
    return span.error() == null
        ? new CallResult(CallResult.Status.SUCCEEDED, output)
        : new CallResult(
            CallResult.Status.FAILED, output.isNull() ? Json.of(span.error()) : output);
  }
}
