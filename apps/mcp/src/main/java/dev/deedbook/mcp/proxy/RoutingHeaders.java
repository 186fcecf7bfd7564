package dev.deedbook.mcp.proxy;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.mcp.JsonRpc;
import dev.deedbook.mcp.McpHeaders;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Adds a tool's {@code Mcp-Param-*} headers to the standard ones of a request. Thread-safe. */
final class RoutingHeaders {
  private final Map<String, Json> inputSchemas = new ConcurrentHashMap<>();

  /** Stores the input schemas in a {@code tools/list} result, which map arguments to headers. */
  void recordTools(JsonSpan result) {
    for (JsonSpan tool : result.get("tools").getElements()) {
      inputSchemas.put(tool.get("name").textOrEmpty(), tool.get("inputSchema").toJson());
    }
  }

  Map<String, String> createHeaders(JsonSpan message) {
    var headers = new HashMap<>(McpHeaders.createHeaders(message));
    if (JsonRpc.getMethod(message).equals("tools/call")) {
      JsonSpan params = message.get("params");
      addArguments(
          headers,
          inputSchemas.getOrDefault(params.get("name").textOrEmpty(), Json.NULL),
          params.get("arguments").toJson());
    }
    return headers;
  }

  private static void addArguments(Map<String, String> headers, Json schema, Json value) {
    String header = schema.get("x-mcp-header").asTextOrNull();
    if (header != null && !value.isNull() && header.matches("[\\w!#$%&'*+.^`|~-]+")) {
      headers.put(
          "Mcp-Param-" + header,
          McpHeaders.encodeValue(requireNonNullElse(value.asTextOrNull(), value.toString())));
    }
    if (schema.get("properties") instanceof JsonObject properties) {
      for (int i = 0; i < properties.size(); i++) {
        addArguments(headers, properties.getValue(i), value.get(properties.getName(i)));
      }
    }
  }
}
