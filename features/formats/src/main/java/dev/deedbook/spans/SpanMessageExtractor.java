package dev.deedbook.spans;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Extracts prompts and replies from the messages of an agent or model span. */
final class SpanMessageExtractor {
  private static final Set<String> USER_ROLES = Set.of("user", "human");
  private static final Set<String> MODEL_ROLES = Set.of("assistant", "model", "ai", "");
  private static final Set<String> INSTRUCTION_ROLES = Set.of("system", "developer");
  private static final Set<String> TEXT_TYPES = Set.of("text", "input_text", "output_text", "");

  /** The block types that identify a string as a provider's list of content blocks. */
  private static final Set<String> BLOCK_TYPES = Set.of("text", "tool_result", "tool_use");

  /** Both conventions have flattened a list of messages into numbered attributes. */
  private static final Pattern FLATTENED_ATTRIBUTE =
      Pattern.compile(
          "(gen_ai\\.prompt|gen_ai\\.completion|llm\\.(?:in|out)put_messages)\\.([0-9]{1,9})\\.(?:message\\.)?"
              + "(?:(role)|content|contents\\.([0-9]{1,9})\\.message_content\\.text)");

  private record Message(String role, String text) {}

  private SpanMessageExtractor() {}

  /** Returns the user messages after the last model or tool message. Earlier ones are history. */
  static List<String> extractPrompts(Span span) {
    List<Message> messages = readMessages(span, "input", "prompt", "user");
    var prompts = new ArrayDeque<String>();
    for (Message message : messages.reversed()) {
      if (USER_ROLES.contains(message.role) || message.role.isEmpty()) {
        prompts.addFirst(message.text);
      } else if (!INSTRUCTION_ROLES.contains(message.role)) {
        break;
      }
    }
    return prompts.stream().filter(text -> !text.isBlank()).toList();
  }

  /**
   * Returns the model messages after the last user message, since an agent's output may be the
   * whole history.
   */
  static List<String> extractReplies(Span span) {
    var replies = new ArrayList<String>();
    for (Message message : readMessages(span, "output", "completion", "assistant")) {
      if (USER_ROLES.contains(message.role) && !message.text.isBlank()) {
        replies.clear();
      } else if (MODEL_ROLES.contains(message.role) && !message.text.isBlank()) {
        replies.add(message.text);
      }
    }
    return replies;
  }

  /** Returns the parts of one {@code type} by their {@code idMember}. The last with an id wins. */
  static Map<String, JsonSpan> indexParts(List<JsonSpan> messages, String type, String idMember) {
    var partsById = new LinkedHashMap<String, JsonSpan>();
    for (JsonSpan message : messages) {
      for (JsonSpan part : message.getFirstNonNull("parts", "content").getElements()) {
        if (part.get("type").textOrEmpty().equals(type)) {
          partsById.put(part.get(idMember).textOrEmpty(), part);
        }
      }
    }
    return partsById;
  }

  private static List<Message> readMessages(
      Span span, String direction, String legacyDirection, String defaultRole) {
    Json rawValue =
        span.getFirstAttribute("gen_ai." + direction + ".messages", "gen_ai." + legacyDirection);
    if (rawValue.isNull()) {
      List<Message> flat =
          readFlattenedMessages(span.attributes(), "llm." + direction + "_messages");
      flat =
          flat.isEmpty()
              ? readFlattenedMessages(span.attributes(), "gen_ai." + legacyDirection)
              : flat;
      if (!flat.isEmpty()) {
        return flat;
      }
      rawValue = span.getFirstAttribute(direction + ".value");
    }
    JsonSpan value = parseStructured(rawValue);
    JsonSpan list = value.isObject() ? value.get("messages") : value;
    List<Message> messages =
        list.getElements().stream()
            .filter(item -> !item.getFirstNonNull("role", "parts", "content").isNull())
            .map(item ->
                new Message(
                    normalizeRole(item.getFirstNonNull("role", "type").textOrEmpty()),
                    extractText(item.getFirstNonNull("parts", "content"))))
            .toList();
    boolean opaque = value.isObject() || value.isArray();
    if (!messages.isEmpty()
        || rawValue.isNull()
        || (opaque && (list.isArray() || span.getKind() == Span.Kind.MODEL))) {
      return messages;
    }
    return List.of(
        new Message(defaultRole, requireNonNullElse(rawValue.asTextOrNull(), rawValue.toString())));
  }

  private static List<Message> readFlattenedMessages(JsonObject attributes, String prefix) {
    var roles = new HashMap<Integer, String>();
    var parts = new TreeMap<Integer, SortedMap<Integer, String>>();
    for (int i = 0; i < attributes.size(); i++) {
      Matcher name = FLATTENED_ATTRIBUTE.matcher(attributes.getName(i));
      String text = attributes.getValue(i).asTextOrNull();
      if (text != null && name.matches() && name.group(1).equals(prefix)) {
        int index = Integer.parseInt(name.group(2));
        SortedMap<Integer, String> texts = parts.computeIfAbsent(index, _ -> new TreeMap<>());
        if (name.group(3) != null) {
          roles.put(index, normalizeRole(text));
        } else if (name.group(4) != null) {
          texts.put(Integer.parseInt(name.group(4)), text);
        } else {
          JsonSpan blocks = parseStructured(Json.of(text));
          boolean isBlocks =
              blocks.getElements().stream()
                  .anyMatch(block -> BLOCK_TYPES.contains(block.get("type").textOrEmpty()));
          texts.put(-1, isBlocks ? extractText(blocks) : text);
        }
      }
    }
    var messages = new ArrayList<Message>();
    parts.forEach((index, texts) ->
        messages.add(
            new Message(roles.getOrDefault(index, ""), String.join("\n", texts.values()))));
    return messages;
  }

  private static String normalizeRole(String rawValue) {
    return rawValue.toLowerCase(Locale.ROOT);
  }

  /** The text parts of a message, without reasoning, tool calls or their results. */
  private static String extractText(JsonSpan content) {
    return content.isArray()
        ? content.getElements().stream()
            .filter(part -> TEXT_TYPES.contains(part.get("type").textOrEmpty()))
            .map(part ->
                (part.isObject() ? part.getFirstNonNull("content", "text") : part).textOrEmpty())
            .collect(Collectors.joining("\n"))
        : content.textOrEmpty();
  }

  /** Parses a structured attribute, which most SDKs can send only as a JSON string. */
  static JsonSpan parseStructured(Json value) {
    String text = requireNonNullElse(value.asTextOrNull(), "").stripLeading();
    try {
      return text.startsWith("{") || text.startsWith("[")
          ? JsonSpan.of(text.getBytes(UTF_8))
          : JsonSpan.of(value);
    } catch (JsonException e) {
      return JsonSpan.of(value);
    }
  }
}
