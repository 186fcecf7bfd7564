package dev.deedbook.mcp;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationException;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.evidence.ConcernMapping;
import dev.deedbook.evidence.LedgerTrail;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.query.QueryException;
import dev.deedbook.remote.ServiceClient;
import dev.deedbook.stream.MessageLineReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Handles MCP messages of the handshake revisions and of the stateless revision. It keeps no state
 * between messages, and is thread-safe.
 */
public final class McpServer {
  static final String STATELESS_VERSION = "2026-07-28";

  /** Newest first. */
  static final List<String> HANDSHAKE_VERSIONS =
      List.of("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05");

  private static final JsonObject CAPABILITIES =
      Json.newObject().put("tools", JsonObject.EMPTY).build();
  private final List<McpTool> tools;
  private final JsonObject serverInfo;

  /** Serves the statements, sessions and candidates of a ledger. */
  public McpServer(LedgerTrail trail, ConcernMapping concerns, String version) {
    this(new McpTools(OperationContext.wrap(trail.ledger()), null, trail, concerns), version);
  }

  McpServer(McpTools tools, String version) {
    this(
        tools.createAll(),
        Json.newObject().put("name", "deedbook").put("version", version).build());
  }

  private McpServer(List<McpTool> tools, JsonObject serverInfo) {
    this.tools = tools;
    this.serverInfo = serverInfo;
  }

  /** A server without the tools that a caller may not use. */
  public McpServer withPermissions(boolean canRead, boolean canWrite) {
    return new McpServer(
        tools.stream()
            .filter(tool -> tool.access() == McpTool.Access.WRITES ? canWrite : canRead)
            .toList(),
        serverInfo);
  }

  /** Whether handling {@code body}, a message or a batch, may verify the whole ledger. */
  public boolean mayReadWholeLedger(byte[] body) {
    try {
      return JsonRpc.listMessages(JsonSpan.of(body)).stream()
          .map(message -> findTool(message.get("params")))
          .anyMatch(tool -> tool != null && tool.access() == McpTool.Access.READS_ALL);
    } catch (JsonException e) {
      return false;
    }
  }

  private @Nullable McpTool findTool(JsonSpan params) {
    String name = params.get("name").textOrEmpty();
    return tools.stream()
        .filter(candidate -> candidate.name().equals(name))
        .findFirst()
        .orElse(null);
  }

  /** Returns the response to a message or a batch, or null if it needs none. */
  private interface MessageHandler {
    @Nullable Json handle(byte[] body);
  }

  /** Handles each line of {@code in} in order, until the end of the stream. */
  public void serve(InputStream in, OutputStream out) throws IOException {
    serve(in, out, this::handleRequestBody);
  }

  /** Forwards each line of {@code in} to {@code service}, and writes its response. */
  public static void relay(InputStream in, OutputStream out, ServiceClient service)
      throws IOException {
    serve(
        in,
        out,
        line -> {
          Json id = Json.NULL;
          try {
            JsonSpan message = JsonSpan.of(line);
            id = message.get("id").toJson();
            byte[] response = service.postJsonRpc("/mcp", line, McpHeaders.createHeaders(message));
            return response.length == 0 ? null : JsonSpan.of(response).toJson();
          } catch (IOException | JsonException e) {
            return JsonRpc.createError(
                id,
                e instanceof JsonException ? JsonRpc.PARSE_ERROR : JsonRpc.INTERNAL_ERROR,
                String.valueOf(e.getMessage()));
          }
        });
  }

  private static void serve(InputStream in, OutputStream out, MessageHandler handler)
      throws IOException {
    var lines = new MessageLineReader(in, JsonRpc.MESSAGE_BYTES_MAX);
    MessageLineReader.OverflowSink overflowHandler =
        () -> {
          writeMessage(
              JsonRpc.createError(Json.NULL, JsonRpc.INVALID_REQUEST, JsonRpc.MESSAGE_TOO_LONG),
              out);
          return OutputStream.nullOutputStream();
        };
    for (byte[] line = lines.readLine(overflowHandler);
        line != null;
        line = lines.readLine(overflowHandler)) {
      writeMessage(JsonRpc.isBlank(line) ? null : handler.handle(line), out);
    }
  }

  private static void writeMessage(@Nullable Json message, OutputStream out) throws IOException {
    if (message != null) {
      out.write(JsonRpc.encodeLine(message));
      out.flush();
    }
  }

  /** The response to {@code body}, a message or a batch, or null if it needs none. */
  public @Nullable Json handleRequestBody(byte[] body) {
    JsonSpan parsed;
    try {
      parsed = JsonSpan.of(body);
    } catch (JsonException e) {
      return JsonRpc.createParseError(e);
    }
    return handleParsedBody(parsed);
  }

  @Nullable Json handleParsedBody(JsonSpan parsed) {
    if (parsed.getElements().isEmpty()) {
      return handleMessage(parsed);
    }
    if (parsed.getElements().stream()
        .anyMatch(message -> JsonRpc.getProtocolVersion(message) != null)) {
      return createBatchError();
    }
    List<Json> responses =
        parsed.getElements().stream().map(this::handleMessage).filter(Objects::nonNull).toList();
    return responses.isEmpty() ? null : Json.arrayOf(responses, response -> response);
  }

  private @Nullable Json handleMessage(JsonSpan message) {
    Json id = message.get("id").toJson();
    if (message.get("method").textOrNull() == null) {
      return message.getFirstNonNull("result", "error").isNull()
          ? JsonRpc.createError(
              id,
              JsonRpc.INVALID_REQUEST,
              "invalid request: expected an object with a string `method`")
          : null;
    }
    String version = JsonRpc.getProtocolVersion(message);
    if (id.isNull()) {
      return null;
    }
    if (version != null && !version.equals(STATELESS_VERSION)) {
      return createUnsupportedVersionError(id, version);
    }
    JsonSpan params = message.get("params");
    if (version != null
        && !params.get("_meta").get(JsonRpc.META_PREFIX + "clientCapabilities").isObject()) {
      return createMissingMetaError(id, "clientCapabilities");
    }
    // Revision 2026-07-28 removed initialize and ping.
    JsonObject.Builder result =
        switch (JsonRpc.getMethod(message)) {
          case "initialize" ->
              version == null
                  ? createInitializeResult(params.get("protocolVersion").textOrEmpty())
                  : null;
          case "server/discover" ->
              addCacheHints(
                  Json.newObject()
                      .put("supportedVersions", Json.arrayOf(Json.of(STATELESS_VERSION)))
                      .put("capabilities", CAPABILITIES),
                  true);
          case "ping" -> version == null ? Json.newObject() : null;
          case "tools/list" ->
              addCacheHints(
                  Json.newObject().put("tools", Json.arrayOf(tools, McpTool::toJson)),
                  version != null);
          case "tools/call" -> callTool(params);
          default -> null;
        };
    if (result == null) {
      return JsonRpc.createError(
          id,
          JsonRpc.METHOD_NOT_FOUND,
          "unknown method " + JsonException.quoteExcerpt(JsonRpc.getMethod(message)));
    }
    if (version != null) {
      result
          .put("resultType", "complete")
          .put("_meta", Json.newObject().put(JsonRpc.META_PREFIX + "serverInfo", serverInfo));
    }
    return JsonRpc.createResult(id, result.build());
  }

  static Json createUnsupportedVersionError(Json id, String requestedVersion) {
    return JsonRpc.createError(
        id,
        JsonRpc.UNSUPPORTED_VERSION,
        "Unsupported protocol version",
        Json.newObject()
            .put("supported", Json.arrayOf(Json.of(STATELESS_VERSION)))
            .put("requested", requestedVersion)
            .build());
  }

  static Json createMissingMetaError(Json id, String field) {
    return JsonRpc.createError(
        id, JsonRpc.INVALID_PARAMS, "params._meta lacks " + JsonRpc.META_PREFIX + field);
  }

  static Json createBatchError() {
    return JsonRpc.createError(
        Json.NULL,
        JsonRpc.INVALID_REQUEST,
        "protocol version " + STATELESS_VERSION + " has no batches");
  }

  private JsonObject.Builder createInitializeResult(String requestedVersion) {
    return Json.newObject()
        .put(
            "protocolVersion",
            HANDSHAKE_VERSIONS.contains(requestedVersion)
                ? requestedVersion
                : HANDSHAKE_VERSIONS.getFirst())
        .put("capabilities", CAPABILITIES)
        .put("serverInfo", serverInfo);
  }

  private static JsonObject.Builder addCacheHints(JsonObject.Builder result, boolean stateless) {
    return stateless ? result.put("ttlMs", 0).put("cacheScope", "private") : result;
  }

  private JsonObject.Builder callTool(JsonSpan params) {
    McpTool tool = findTool(params);
    if (tool == null) {
      return JsonRpc.createToolResult(
          "unknown tool " + JsonException.quoteExcerpt(params.get("name").textOrEmpty()), true);
    }
    try {
      Json arguments = params.get("arguments").toJson();
      String validationError = tool.findValidationError(arguments);
      return validationError != null
          ? JsonRpc.createToolResult(validationError, true)
          : JsonRpc.createToolResult(formatResult(tool.handler().call(arguments)), false);
    } catch (IOException
        | UncheckedIOException
        | JsonException
        | QueryException
        | OperationException e) {
      return JsonRpc.createToolResult(String.valueOf(e.getMessage()), true);
    }
  }

  private static String formatResult(Json result) {
    var text = new StringBuilder();
    JsonWriter.writeChunked(result, true, text::append);
    return text.toString();
  }
}
