package dev.deedbook.mcp;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A tool of the server.
 *
 * @param parameters in the order in which they are checked
 */
record McpTool(
    String name, String description, Access access, List<Parameter> parameters, Handler handler) {
  /** How a tool accesses the ledger. */
  enum Access {
    WRITES,
    READS,
    /** Verifies the whole ledger, in time and memory proportional to its size. */
    READS_ALL
  }

  /** An argument, whose type is "string", "integer" or "object". */
  record Parameter(String name, String type, boolean required, String description) {
    boolean acceptsValue(Json value) {
      return switch (type) {
        case "string" -> value instanceof Json.Text;
        case "integer" -> value instanceof Json.Integral;
        default -> value instanceof JsonObject;
      };
    }
  }

  /** Executes a call whose arguments are already validated. */
  interface Handler {
    Json call(Json arguments) throws IOException;
  }

  JsonObject toJson() {
    JsonObject.Builder properties = Json.newObject();
    parameters.forEach(parameter ->
        properties.put(
            parameter.name,
            Json.newObject()
                .put("type", parameter.type)
                .put("description", parameter.description)));
    List<Parameter> required = parameters.stream().filter(Parameter::required).toList();
    return Json.newObject()
        .put("name", name)
        .put("description", description)
        .put(
            "inputSchema",
            Json.newObject()
                .put("type", "object")
                .put("properties", properties)
                .putIfPresent(
                    "required",
                    required.isEmpty()
                        ? null
                        : Json.arrayOf(required, parameter -> Json.of(parameter.name))))
        .put(
            "annotations",
            Json.newObject()
                .put("readOnlyHint", access != Access.WRITES)
                .put("destructiveHint", false)
                .put("openWorldHint", false))
        .build();
  }

  /** The first validation error in {@code arguments}, or null. */
  @Nullable String findValidationError(Json arguments) {
    for (Parameter parameter : parameters) {
      Json value = arguments.get(parameter.name);
      if (value.isNull() ? parameter.required : !parameter.acceptsValue(value)) {
        return "Input validation error: '"
            + parameter.name
            + (value.isNull()
                ? "' is a required property"
                : "' is not of type '" + parameter.type + "'");
      }
    }
    return null;
  }
}
