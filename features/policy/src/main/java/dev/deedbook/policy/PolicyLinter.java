package dev.deedbook.policy;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds errors that Cedar accepts: types and attributes that no request has, and misspelled
 * annotations.
 */
final class PolicyLinter {
  private PolicyLinter() {}

  /**
   * Checks {@code policy}, which is in Cedar's JSON format. Returns the first error message, or
   * null.
   */
  static @Nullable String findError(Json policy) {
    JsonObject annotations =
        policy.get("annotations").isNull()
            ? JsonObject.EMPTY
            : policy.get("annotations").asObject();
    for (int i = 0; i < annotations.size(); i++) {
      String name = annotations.getName(i);
      if (!name.equals(CedarPolicy.APPROVAL_ANNOTATION)
          && name.toLowerCase(Locale.ROOT).matches("ap+r?o?v.*|.*approv.*")) {
        return "@" + name + " has no effect; only @approval holds a call";
      }
    }
    for (String name :
        List.of(CedarPolicy.APPROVAL_ANNOTATION, CedarPolicy.INTERACTIVE_ANNOTATION)) {
      if (annotations.findMember(name) != null && !policy.get("effect").equals(Json.of("permit"))) {
        return "@" + name + " is valid only on a permit";
      }
    }
    for (Map.Entry<String, String> scopeType :
        Map.of("principal", "Agent", "resource", "Tool").entrySet()) {
      String type = policy.get(scopeType.getKey()).get("entity").get("type").asTextOrNull();
      if (type != null && !type.equals(scopeType.getValue())) {
        return "the "
            + scopeType.getKey()
            + " is always of the type "
            + scopeType.getValue()
            + ", not "
            + type;
      }
    }
    return findUnknownName(policy.asObject().toBuilder().put("annotations", Json.NULL).build());
  }

  private static @Nullable String findUnknownName(Json node) {
    String type =
        (node.get("id").isNull() ? node.get("entity_type") : node.get("type")).asTextOrNull();
    if (type != null && !List.of("Agent", "Action", "Tool").contains(type)) {
      return "there is no type " + type + ", only Agent, Action and Tool";
    }
    if ("Action".equals(type)
        && !node.get("id").isNull()
        && !node.get("id").equals(Json.of("call"))) {
      return "the only action is Action::\"call\"; a tool is the resource, as in Tool::"
          + node.get("id");
    }
    String attribute = node.get("attr").asTextOrNull();
    String variable = node.get("left").get("Var").asTextOrNull();
    if (attribute != null
        && variable != null
        && !(variable.equals("context")
            && (List.of("tool", "input", "cwd").contains(attribute)
                || ParsedCall.ATTRIBUTES.contains(attribute)))) {
      return "there is no "
          + variable
          + "."
          + attribute
          + ", only context.tool, context.input, context.cwd, context."
          + String.join(", context.", ParsedCall.ATTRIBUTES);
    }
    for (Json child : listChildren(node)) {
      String error = findUnknownName(child);
      if (error != null) {
        return error;
      }
    }
    return null;
  }

  /** Whether the expression or policy {@code node} refers to an attribute of the parsed call. */
  static boolean usesParsedCall(Json node) {
    return ParsedCall.ATTRIBUTES.contains(getContextAttribute(node))
        || listChildren(node).stream().anyMatch(PolicyLinter::usesParsedCall);
  }

  /**
   * Returns NAME for the operands of {@code context.NAME} or {@code context has NAME}, and
   * otherwise "".
   */
  static String getContextAttribute(Json operands) {
    return operands.get("left").get("Var").equals(Json.of("context"))
        ? requireNonNullElse(operands.get("attr").asTextOrNull(), "")
        : "";
  }

  static List<Json> listChildren(Json node) {
    return node instanceof JsonObject object
        ? IntStream.range(0, object.size()).mapToObj(object::getValue).toList()
        : node instanceof Json.Array ? node.asList() : List.of();
  }
}
