package dev.deedbook.bernstein;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.stream.LineBlockReader;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One row of a journal, as Python reads it. */
record JournalRow(JsonObject json) {
  /** The members that the payload hash excludes. */
  static final List<String> ENVELOPE =
      List.of("ts", "elapsed_s", "index", "prev_hash", "payload_hash", "event_hash");

  static final int LINE_BYTES_MAX = 32 << 20;

  /**
   * Parses a line of a journal or a spine.
   *
   * @throws JsonException if {@code line} is not a JSON object
   */
  static JournalRow read(LineBlockReader.Line line) {
    if (line.tooLong()) {
      throw new JsonException("the line is longer than " + (LINE_BYTES_MAX >> 20) + " MiB");
    }
    return new JournalRow(line.createReader().withPythonDialect().readDocument().asObject());
  }

  /** Returns the member {@code name}, which must be a string. */
  String requireString(String name) {
    String text = json.get(name).asTextOrNull();
    if (text == null) {
      throw new JsonException(name + " is missing or is not a string");
    }
    return text;
  }

  long getIndex() {
    if (!(json.get("index") instanceof Json.Integral index)) {
      throw new JsonException("index is missing or is not an integer");
    }
    return index.asLong();
  }

  String getEvent() {
    return requireString("event");
  }

  boolean isToolCall() {
    return getEvent().equals("tool_call");
  }

  @Nullable String getAgentId() {
    return json.get("agent_id").asTextOrNull();
  }

  /** Returns the hashed payload without the members in {@code names}. */
  JsonObject getPayloadWithout(String... names) {
    List<String> dropped = List.of(names);
    return filterMembers(name -> !ENVELOPE.contains(name) && !dropped.contains(name));
  }

  JsonObject filterMembers(Predicate<String> filter) {
    JsonObject.Builder kept = Json.newObject();
    for (int i = 0; i < json.size(); i++) {
      if (filter.test(json.getName(i))) {
        kept.put(json.getName(i), json.getValue(i));
      }
    }
    return kept.build();
  }

  /**
   * Returns an identifier, which Bernstein also accepts as a number, or "" if {@code value} is
   * null.
   */
  static String toIdentifier(@Nullable Json value) {
    return value == null ? "" : requireNonNullElse(value.asTextOrNull(), value.toString());
  }
}
