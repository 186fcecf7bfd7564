package dev.deedbook.spans;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The fields of OTLP's trace messages that are decoded. All others are skipped. */
enum OtlpField {
  RESOURCE_SPANS(Type.REQUEST, 1, Type.RESOURCE_SPANS, "resourceSpans", "batches"),
  RESOURCE(Type.RESOURCE_SPANS, 1, Type.RESOURCE, "resource"),
  SCOPE_SPANS(
      Type.RESOURCE_SPANS, 2, Type.SCOPE_SPANS, "scopeSpans", "instrumentationLibrarySpans"),
  RESOURCE_ATTRIBUTES(Type.RESOURCE, 1, Type.PAIR, "attributes"),
  SCOPE(Type.SCOPE_SPANS, 1, Type.SCOPE, "scope", "instrumentationLibrary"),
  SCOPE_NAME(Type.SCOPE, 1, Type.TEXT, "name"),
  SPANS(Type.SCOPE_SPANS, 2, Type.SPAN, "spans"),
  TRACE_ID(Type.SPAN, 1, Type.BYTES, "traceId"),
  SPAN_ID(Type.SPAN, 2, Type.BYTES, "spanId"),
  PARENT_ID(Type.SPAN, 4, Type.BYTES, "parentSpanId"),
  NAME(Type.SPAN, 5, Type.TEXT, "name"),
  START(Type.SPAN, 7, Type.FIXED, "startTimeUnixNano"),
  END(Type.SPAN, 8, Type.FIXED, "endTimeUnixNano"),
  ATTRIBUTES(Type.SPAN, 9, Type.PAIR, "attributes"),
  EVENTS(Type.SPAN, 11, Type.EVENT, "events"),
  EVENT_TIME(Type.EVENT, 1, Type.FIXED, "timeUnixNano"),
  EVENT_NAME(Type.EVENT, 2, Type.TEXT, "name"),
  EVENT_ATTRIBUTES(Type.EVENT, 3, Type.PAIR, "attributes"),
  STATUS(Type.SPAN, 15, Type.STATUS, "status"),
  STATUS_MESSAGE(Type.STATUS, 2, Type.TEXT, "message"),
  STATUS_CODE(Type.STATUS, 3, Type.VARINT, "code"),
  KEY(Type.PAIR, 1, Type.TEXT, "key"),
  VALUE(Type.PAIR, 2, Type.VALUE, "value"),
  STRING_VALUE(Type.VALUE, 1, Type.TEXT, "stringValue"),
  BOOL_VALUE(Type.VALUE, 2, Type.VARINT, "boolValue"),
  INT_VALUE(Type.VALUE, 3, Type.VARINT, "intValue"),
  DOUBLE_VALUE(Type.VALUE, 4, Type.DOUBLE, "doubleValue"),
  ARRAY_VALUE(Type.VALUE, 5, Type.ARRAY, "arrayValue"),
  PAIRS_VALUE(Type.VALUE, 6, Type.PAIRS, "kvlistValue"),
  BYTES_VALUE(Type.VALUE, 7, Type.BYTES, "bytesValue"),
  ITEMS(Type.ARRAY, 1, Type.VALUE, "values"),
  PAIRS(Type.PAIRS, 1, Type.PAIR, "values");

  /** The scalars, and then the messages. */
  enum Type {
    TEXT,
    BYTES,
    VARINT,
    FIXED,
    DOUBLE,
    REQUEST,
    RESOURCE_SPANS,
    RESOURCE,
    SCOPE_SPANS,
    SCOPE,
    SPAN,
    EVENT,
    STATUS,
    PAIR,
    VALUE,
    ARRAY,
    PAIRS;

    boolean isMessage() {
      return compareTo(REQUEST) >= 0;
    }
  }

  private static final Map<Type, List<OtlpField>> BY_OWNER =
      Arrays.stream(values()).collect(Collectors.groupingBy(field -> field.owner));

  final Type type;
  final String jsonName;
  private final Type owner;
  private final int number;
  private final String legacyName;

  OtlpField(Type owner, int number, Type type, String jsonName) {
    this(owner, number, type, jsonName, jsonName);
  }

  OtlpField(Type owner, int number, Type type, String jsonName, String legacyName) {
    this.owner = owner;
    this.number = number;
    this.type = type;
    this.jsonName = jsonName;
    this.legacyName = legacyName;
  }

  static @Nullable OtlpField findByNumber(Type owner, int number) {
    for (OtlpField field : BY_OWNER.getOrDefault(owner, List.of())) {
      if (field.number == number) {
        return field;
      }
    }
    return null;
  }

  /** Also accepts a name in snake case, which protobuf's JSON printers may write. */
  static @Nullable OtlpField findByName(Type owner, String name) {
    String joined = name.replace("_", "");
    for (OtlpField field : BY_OWNER.getOrDefault(owner, List.of())) {
      if (field.jsonName.equalsIgnoreCase(joined) || field.legacyName.equalsIgnoreCase(joined)) {
        return field;
      }
    }
    return null;
  }
}
