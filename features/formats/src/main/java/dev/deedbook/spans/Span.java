package dev.deedbook.spans;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One span. An absent string value is empty.
 *
 * @param id the trace's id and its own, in hex, which together are unique
 * @param parentId its parent's id in the same form
 * @param error why it failed, or null if it did not
 * @param scope the name of the instrumentation that emitted it
 * @param outcomeSpan the child that states how its call ended, once {@link OutcomeJoiner} has one
 */
record Span(
    String traceId,
    String id,
    String parentId,
    String name,
    long startNanos,
    long endNanos,
    @Nullable String error,
    JsonObject attributes,
    JsonObject resource,
    String scope,
    List<Event> events,
    @Nullable Span outcomeSpan) {
  record Event(String name, long timeNanos, JsonObject attributes) {
    String readText(String attributeName) {
      return getText(attributes, attributeName);
    }
  }

  /** The kind of operation that a span represents. */
  enum Kind {
    TOOL,
    AGENT,
    MODEL,
    OTHER
  }

  /** The resource attributes that are retained, so that each span searches only these. */
  static final List<String> RESOURCE_ATTRIBUTES =
      List.of("service.name", "gen_ai.conversation.id", "session.id");

  /** Such a name is sent once, but redacted again for each span that inherits it. */
  private static final int INHERITED_LENGTH_MAX = 1024;

  private static final int TRACE_ID_BYTES = 16;
  private static final int SPAN_ID_BYTES = 8;
  private static final Set<String> ERROR_CODES = Set.of("2", "STATUS_CODE_ERROR", "ERROR");

  /** Throws {@link InvalidOtlpException} if the span has an invalid id or time. */
  static Span of(OtlpNode node, JsonObject resource, String scope) {
    String trace = parseNonZeroId(node.get(OtlpField.TRACE_ID), TRACE_ID_BYTES);
    OtlpNode parent = node.get(OtlpField.PARENT_ID);
    JsonObject attributes = node.readKeyValues(OtlpField.ATTRIBUTES);
    long start = parseNanos(node.get(OtlpField.START));
    var span =
        new Span(
            trace,
            trace + "-" + parseNonZeroId(node.get(OtlpField.SPAN_ID), SPAN_ID_BYTES),
            parent.text().isEmpty() ? "" : trace + "-" + parseId(parent, SPAN_ID_BYTES),
            node.get(OtlpField.NAME).text(),
            start,
            Math.max(start, parseNanos(node.get(OtlpField.END))),
            parseError(node.get(OtlpField.STATUS), getText(attributes, "error.type")),
            attributes,
            resource,
            scope,
            node.getAll(OtlpField.EVENTS).stream().map(event -> parseEvent(event, start)).toList(),
            null);
    if (Stream.of(
            span.getSessionId(),
            span.getModel(),
            span.getKind() == Kind.AGENT ? span.getAgentName() : "")
        .anyMatch(inherited -> inherited.length() > INHERITED_LENGTH_MAX)) {
      throw new InvalidOtlpException(
          "the name of its session, model or agent is longer than "
              + INHERITED_LENGTH_MAX
              + " characters");
    }
    return span;
  }

  /** An event's time only orders it, so an invalid one does not reject the span. */
  private static Event parseEvent(OtlpNode event, long spanStartNanos) {
    long timeNanos;
    try {
      timeNanos = Math.max(spanStartNanos, parseNanos(event.get(OtlpField.EVENT_TIME)));
    } catch (InvalidOtlpException _) {
      timeNanos = spanStartNanos;
    }
    return new Event(
        event.get(OtlpField.EVENT_NAME).text(),
        timeNanos,
        event.readKeyValues(OtlpField.EVENT_ATTRIBUTES));
  }

  private static @Nullable String parseError(OtlpNode status, String type) {
    String code = status.get(OtlpField.STATUS_CODE).text().toUpperCase(Locale.ROOT);
    String message = status.get(OtlpField.STATUS_MESSAGE).text();
    return type.isEmpty() && !ERROR_CODES.contains(code)
        ? null
        : message.isEmpty() ? type : message;
  }

  private static String parseNonZeroId(OtlpNode id, int length) {
    String hex = parseId(id, length);
    if (hex.chars().allMatch(digit -> digit == '0')) {
      throw new InvalidOtlpException(id.field().jsonName + " is all zeros");
    }
    return hex;
  }

  /** OTLP requires hex, but protobuf's JSON printer writes base64. */
  private static String parseId(OtlpNode id, int length) {
    String text = id.text();
    byte[] bytes;
    try {
      bytes =
          text.length() == 2 * length
              ? HexFormat.of().parseHex(text)
              : Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/'));
    } catch (IllegalArgumentException e) {
      throw new InvalidOtlpException(id.field().jsonName + " is neither hex nor base64", e);
    }
    if (bytes.length != length) {
      throw new InvalidOtlpException(id.field().jsonName + " must have " + length + " bytes");
    }
    return HexFormat.of().formatHex(bytes);
  }

  /** A time that went through floating point may have an exponent. */
  private static long parseNanos(OtlpNode time) {
    String text = time.text();
    if (text.isEmpty()) {
      return 0;
    }
    BigDecimal nanos =
        text.matches("[0-9]{1,19}(\\.[0-9]{1,19})?([eE]\\+?[0-9]{1,2})?")
            ? new BigDecimal(text)
            : null;
    if (nanos == null || nanos.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
      throw new InvalidOtlpException(time.field().jsonName + " is not a time in nanoseconds");
    }
    return nanos.longValue();
  }

  Kind getKind() {
    return SpanConvention.selectConvention(this).classifySpan(this);
  }

  Span withOutcomeSpan(Span child) {
    return new Span(
        traceId,
        id,
        parentId,
        name,
        startNanos,
        endNanos,
        error,
        attributes,
        resource,
        scope,
        events,
        child);
  }

  /** Returns a substitute for the parent of this outcome span, with the same attributes. */
  Span synthesizeParent(String parentName) {
    return new Span(
        traceId,
        parentId,
        "",
        parentName,
        startNanos,
        endNanos,
        null,
        attributes,
        resource,
        scope,
        List.of(),
        this);
  }

  List<Event> findEvents(String eventName) {
    return events.stream().filter(event -> event.name.equals(eventName)).toList();
  }

  /** An estimate of the memory that this span retains. */
  long countChars() {
    return toString().length();
  }

  String getSessionId() {
    String[] names = {"gen_ai.conversation.id", "session.id"};
    String spanSession = getText(names);
    return spanSession.isEmpty() ? getText(resource, names) : spanSession;
  }

  String getServiceName() {
    return getText(resource, "service.name");
  }

  String getModel() {
    return getText("gen_ai.response.model", "gen_ai.request.model", "llm.model_name");
  }

  String getAgentName() {
    String declaredName = getText("gen_ai.agent.name", "agent.name", "gen_ai.agent.id");
    return !declaredName.isEmpty() ? declaredName : name.isEmpty() ? id : name;
  }

  /** Whether any of these attributes has a value. */
  boolean hasAnyAttribute(String... names) {
    for (String attributeName : names) {
      if (!attributes.get(attributeName).isNull()) {
        return true;
      }
    }
    return false;
  }

  /** The first of these attributes that has a value. */
  Json getFirstAttribute(String... names) {
    return Arrays.stream(names)
        .map(attributes::get)
        .filter(value -> !value.isNull())
        .findFirst()
        .orElse(Json.NULL);
  }

  String getText(String... names) {
    return getText(attributes, names);
  }

  private static String getText(JsonObject attributes, String... names) {
    for (String name : names) {
      Json value = attributes.get(name);
      String text = value instanceof Json.Integral ? value.toString() : value.asTextOrNull();
      if (text != null && !text.isEmpty()) {
        return text;
      }
    }
    return "";
  }
}
