package dev.deedbook.policy;

import dev.deedbook.agents.Agents;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonObject;
import dev.deedbook.risk.RiskRule;
import dev.deedbook.toolcall.PortablePaths;
import dev.deedbook.toolcall.ToolKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the literals in policies that no call can equal. It reads Cedar's JSON format. */
final class UnmatchableConditionFinder {
  /** The built-in tools whose names are easily written in the wrong case. */
  private static final List<String> CAPITALIZED_TOOLS =
      List.of(
          "Bash",
          "PowerShell",
          "Read",
          "Write",
          "Edit",
          "MultiEdit",
          "NotebookEdit",
          "Grep",
          "Glob",
          "WebFetch",
          "WebSearch",
          "Task");

  /** A string that a policy compares with {@code attribute}, or with the tool's or agent's name. */
  private record Literal(String attribute, String value) {}

  private final Set<Literal> literals = new LinkedHashSet<>();
  private final List<String> errors = new ArrayList<>();

  private UnmatchableConditionFinder(Json policy) {
    collectLiterals(policy);
  }

  /** Returns one message for each such literal, which starts with the id of its policy. */
  static List<String> findAll(Map<String, Json> policiesById, Predicate<String> isRecordedTool) {
    var messages = new ArrayList<String>();
    var allLiterals = new HashSet<Literal>();
    policiesById
        .values()
        .forEach(policy -> allLiterals.addAll(new UnmatchableConditionFinder(policy).literals));
    policiesById.forEach((id, policy) -> {
      var finder = new UnmatchableConditionFinder(policy);
      for (Literal literal : finder.literals) {
        String error =
            !literal.attribute.equals("tool")
                ? checkValue(literal)
                : isRecordedTool.test(literal.value)
                    ? null
                    : finder.checkTool(literal.value, allLiterals);
        if (error != null) {
          finder.errors.add(error);
        }
      }
      finder.errors.forEach(error -> messages.add(id + ": " + error));
    });
    return messages;
  }

  private void collectLiterals(Json node) {
    String entityId = node.get("id").asTextOrNull();
    String entityType = node.get("type").asTextOrNull();
    if (entityId != null && entityType != null) {
      literals.add(new Literal(entityType.toLowerCase(Locale.ROOT), entityId));
    }
    for (String operator : List.of("==", "!=", "like", "contains", "containsAny", "containsAll")) {
      Json left = node.get(operator).get("left");
      Json right = node.get(operator).get("right");
      String attribute = PolicyLinter.getContextAttribute(left.get("."));
      boolean isSet =
          ParsedCall.ATTRIBUTES.contains(attribute)
              && !attribute.equals("kind")
              && !attribute.equals("resolved");
      if (isSet
          && (operator.equals("like")
              || (!operator.startsWith("contains") && right.get("Value").asTextOrNull() != null))) {
        errors.add("context." + attribute + " is a set, so test it with contains, not " + operator);
      } else if (isSet && operator.equals("contains") && !right.get("Set").isNull()) {
        errors.add(
            "context."
                + attribute
                + " is a set of strings, so test for several with containsAny or containsAll");
      } else {
        addLiterals(attribute, right);
        addLiterals(PolicyLinter.getContextAttribute(right.get(".")), left);
      }
    }
    PolicyLinter.listChildren(node).forEach(this::collectLiterals);
  }

  private void addLiterals(String attribute, Json expression) {
    String value = expression.get("Value").asTextOrNull();
    if (value != null) {
      literals.add(new Literal(attribute, value));
    }
    PolicyLinter.listChildren(expression.get("Set"))
        .forEach(element -> addLiterals(attribute, element));
  }

  /** Any other name may be that of an MCP or custom tool, so only a wrong case is an error. */
  private @Nullable String checkTool(String tool, Set<Literal> allLiterals) {
    if (tool.contains("*")) {
      return "a tool name has no wildcards; use context.tool like " + Json.of(tool);
    }
    String expected =
        CAPITALIZED_TOOLS.stream().filter(tool::equalsIgnoreCase).findFirst().orElse(tool);
    boolean isForOtherAgent =
        literals.stream()
            .filter(literal -> literal.attribute.equals("agent"))
            .map(literal -> Agents.findByName(literal.value))
            .anyMatch(agent -> agent == null || agent.mapToolCall(tool, JsonObject.EMPTY) != null);
    return expected.equals(tool)
            || isForOtherAgent
            || allLiterals.contains(new Literal("tool", expected))
        ? null
        : "tool names are case-sensitive, so %s does not match %s. Use context.kind for every agent's tools, or name the principal whose tool is %s"
            .formatted(Json.of(tool), Json.of(expected), Json.of(tool));
  }

  private static @Nullable String checkValue(Literal literal) {
    String value = literal.value;
    String expectation =
        switch (literal.attribute) {
          case "kind" -> checkConstant(value, ToolKind.values());
          case "risks" -> checkConstant(value, RiskRule.values());
          case "programs", "commands" -> checkCommand(literal);
          case "file_names" ->
              value.contains("/") || value.contains("*")
                  ? "a file name has no \"/\" and no wildcards"
                  : null;
          case "paths", "written_paths" ->
              value.contains("*")
                  ? "a path has no wildcards, and a directory matches all that it contains"
                  : PortablePaths.resolve(null, value).equals(value)
                      ? null
                      : "its normalized form is " + Json.of(PortablePaths.resolve(null, value));
          default -> null;
        };
    return expectation == null
        ? null
        : "context."
            + literal.attribute
            + " never has the value "
            + Json.of(value)
            + "; "
            + expectation;
  }

  private static @Nullable String checkConstant(String value, JsonEnum[] constants) {
    List<String> names = Stream.of(constants).map(JsonEnum::getJsonName).toList();
    return names.contains(value) ? null : "the values are " + String.join(", ", names);
  }

  /** A value can occur only if it is among the results of parsing it as a command. */
  private static @Nullable String checkCommand(Literal literal) {
    if (literal.value.contains("*")) {
      return "a command has no wildcards";
    }
    ParsedCall call =
        ParsedCall.parse(
            "claude-code",
            "Bash",
            Json.newObject().put("command", literal.value).build(),
            null,
            null);
    Set<String> values = literal.attribute.equals("programs") ? call.programs() : call.commands();
    return values.contains(literal.value)
        ? null
        : "that command is parsed as " + Json.arrayOf(List.copyOf(values), Json::of);
  }
}
