package dev.deedbook.mcp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds and inspects JSON-RPC messages, for every supported revision of MCP. */
public final class JsonRpc {
  /** The largest message that is read. */
  public static final int MESSAGE_BYTES_MAX = 16 << 20;

  /** The largest response that is read and recorded. */
  public static final int RESPONSE_BYTES_MAX = 3 * MESSAGE_BYTES_MAX;

  public static final String MESSAGE_TOO_LONG =
      "the message exceeds the limit of " + (MESSAGE_BYTES_MAX >> 20) + " MiB";
  public static final int PARSE_ERROR = -32700;
  public static final int INVALID_REQUEST = -32600;
  public static final int METHOD_NOT_FOUND = -32601;
  public static final int INVALID_PARAMS = -32602;
  public static final int INTERNAL_ERROR = -32603;
  public static final int HEADER_MISMATCH = -32020;
  public static final int MISSING_CAPABILITY = -32021;
  public static final int UNSUPPORTED_VERSION = -32022;

  /** The prefix of the names of the protocol's own members of {@code _meta}. */
  public static final String META_PREFIX = "io.modelcontextprotocol/";

  private JsonRpc() {}

  /** The messages of a batch, or the one message. */
  public static List<JsonSpan> listMessages(JsonSpan body) {
    return body.isArray() ? body.getElements() : List.of(body);
  }

  public static String getMethod(JsonSpan message) {
    return message.get("method").textOrEmpty();
  }

  public static boolean isRequest(JsonSpan message) {
    return !message.get("method").isNull() && !message.get("id").isNull();
  }

  public static boolean isResponse(JsonSpan message) {
    return message.get("method").isNull() && !message.get("id").isNull();
  }

  /** The map key for {@code id}. The string "1" is not the number 1, but 1.0 is. */
  public static String toIdKey(JsonSpan id) {
    Json value = id.toJson();
    return value instanceof Json.Decimal && Double.isFinite(Double.parseDouble(value.toString()))
        ? new String(value.toCanonicalBytes(), US_ASCII)
        : value.toString();
  }

  /**
   * The protocol version in the {@code _meta} of a stateless request, or null for a request of a
   * handshake revision.
   */
  public static @Nullable String getProtocolVersion(JsonSpan message) {
    return message.get("params").get("_meta").get(META_PREFIX + "protocolVersion").textOrNull();
  }

  public static JsonObject createResult(Json id, Json result) {
    return Json.newObject().put("jsonrpc", "2.0").put("id", id).put("result", result).build();
  }

  public static JsonObject createError(Json id, int code, String message) {
    return createError(id, code, message, null);
  }

  static JsonObject createError(Json id, int code, String message, @Nullable Json data) {
    return Json.newObject()
        .put("jsonrpc", "2.0")
        .put("id", id)
        .put(
            "error",
            Json.newObject().put("code", code).put("message", message).putIfPresent("data", data))
        .build();
  }

  static JsonObject createParseError(JsonException cause) {
    return createError(Json.NULL, PARSE_ERROR, "invalid JSON: " + cause.getMessage());
  }

  /**
   * The HTTP status for a JSON-RPC response. Before revision 2026-07-28 a 404 means an expired
   * session, so only a stateless request gets one for an unknown method.
   */
  public static int getHttpStatus(JsonSpan response, boolean isStateless) {
    Long code = response.get("error").get("code").longOrNull();
    if (code == null || code != code.intValue()) {
      return 200;
    }
    return switch (code.intValue()) {
      case PARSE_ERROR, INVALID_REQUEST, HEADER_MISMATCH, MISSING_CAPABILITY, UNSUPPORTED_VERSION ->
          400;
      case INVALID_PARAMS -> isStateless ? 400 : 200;
      case METHOD_NOT_FOUND -> isStateless ? 404 : 200;
      default -> 200;
    };
  }

  /** A tool result with one text item. */
  public static JsonObject.Builder createToolResult(String text, boolean isError) {
    return Json.newObject()
        .put(
            "content", Json.arrayOf(Json.newObject().put("type", "text").put("text", text).build()))
        .put("isError", isError);
  }

  public static byte[] encodeLine(Json message) {
    return new JsonWriter().writeValue(message).replaceLoneSurrogates().writeAscii('\n').toBytes();
  }

  public static boolean isBlank(byte[] line) {
    return new JsonReader(line).peek() < 0;
  }
}
