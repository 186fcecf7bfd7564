package dev.deedbook.spans;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.event.AgentEvent;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.redact.Redactor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Builds a span in OTLP's JSON. By default it starts at {@code id} seconds and lasts 1 ms. */
final class TestSpan {
  static final String TRACE = "0af7651916cd43dd8448eb211c80319c";
  private static final long NANOS_PER_MILLI = 1_000_000;

  private final String scope;
  private final long startNanos;
  private final JsonObject.Builder span = Json.newObject();
  private final List<Json> attributes = new ArrayList<>();
  private final List<Json> events = new ArrayList<>();

  TestSpan(String scope, int id, String name) {
    this.scope = scope;
    startNanos = id * 1000L * NANOS_PER_MILLI;
    span.put("traceId", TRACE)
        .put("spanId", "%016x".formatted(id))
        .put("name", name)
        .put("startTimeUnixNano", startNanos)
        .put("endTimeUnixNano", startNanos + NANOS_PER_MILLI);
  }

  TestSpan withParent(int parentId) {
    span.put("parentSpanId", "%016x".formatted(parentId));
    return this;
  }

  TestSpan withDurationMillis(long millis) {
    span.put("endTimeUnixNano", startNanos + millis * NANOS_PER_MILLI);
    return this;
  }

  TestSpan withError(String message) {
    span.put("status", Json.newObject().put("code", 2).put("message", message));
    return this;
  }

  TestSpan withAttributes(Object... namesAndValues) {
    attributes.addAll(encodeAttributes(namesAndValues));
    return this;
  }

  TestSpan withEvent(String name, Object... namesAndValues) {
    events.add(
        Json.newObject()
            .put("name", name)
            .put("attributes", Json.arrayOf(encodeAttributes(namesAndValues), it -> it))
            .build());
    return this;
  }

  private static List<Json> encodeAttributes(Object... namesAndValues) {
    var encoded = new ArrayList<Json>();
    for (int index = 0; index < namesAndValues.length; index += 2) {
      Object value = namesAndValues[index + 1];
      encoded.add(
          Json.newObject()
              .put("key", (String) namesAndValues[index])
              .put(
                  "value",
                  value instanceof Boolean flag
                      ? Json.newObject().put("boolValue", flag)
                      : Json.newObject().put("stringValue", (String) value))
              .build());
    }
    return encoded;
  }

  private Json encodeScopeSpans() {
    span.put("attributes", Json.arrayOf(attributes, it -> it))
        .put("events", Json.arrayOf(events, it -> it));
    return Json.newObject()
        .put("scope", Json.newObject().put("name", scope))
        .put("spans", Json.arrayOf(span.build()))
        .build();
  }

  static String encodeRequest(TestSpan... spans) {
    Json scopeSpans = Json.arrayOf(Arrays.asList(spans), TestSpan::encodeScopeSpans);
    return Json.newObject()
        .put("resourceSpans", Json.arrayOf(Json.newObject().put("scopeSpans", scopeSpans).build()))
        .build()
        .toString();
  }

  static OtlpTraceCodec.Batch readRequest(TraceSessionCache sessions, TestSpan... spans) {
    return OtlpTraceCodec.decodeRequest(
        encodeRequest(spans).getBytes(UTF_8),
        OtlpTraceCodec.Encoding.JSON,
        new Redactor(List.of()),
        sessions);
  }

  static List<String> describeEvents(TestSpan... spans) {
    return describeEvents(new TraceSessionCache(), spans);
  }

  /** Returns one line for each event of a request, with ' in place of ". */
  static List<String> describeEvents(TraceSessionCache sessions, TestSpan... spans) {
    return readRequest(sessions, spans).events().stream()
        .map(event -> describeEvent(event).replace('"', '\''))
        .toList();
  }

  private static String describeEvent(AgentEvent event) {
    Json content = event.content().parseJson();
    String output = content.get("output").asTextOrNull();
    return switch (event) {
      case AgentEvent.Prompt _ -> "prompt " + content.get("text").asText();
      case AgentEvent.Reply _ -> "reply " + content.get("text").asText();
      case AgentEvent.Call call -> "call " + call.tool() + " " + content.get("input");
      case AgentEvent.Return result -> (result.failed() ? "failed " : "succeeded ") + output;
      case AgentEvent.Denial denial -> (denial.byUser() ? "denied by user " : "denied ") + output;
      case AgentEvent.Output _ -> "open " + output;
      default -> throw new AssertionError("unexpected event: " + event);
    };
  }

  /** Returns the id of the call that each event of a request belongs to. */
  static List<String> listCallIds(TestSpan... spans) {
    return readRequest(new TraceSessionCache(), spans).events().stream()
        .map(event ->
            switch (event) {
              case AgentEvent.Call call -> call.identity().id();
              case AgentEvent.Return result -> result.call().id();
              case AgentEvent.Denial denial -> denial.call().id();
              case AgentEvent.Output output -> output.call().id();
              default -> throw new AssertionError("not an event of a call: " + event);
            })
        .toList();
  }
}
