package dev.deedbook.mcp;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import org.jspecify.annotations.Nullable;

/** The response of an {@link McpServer} to a POST. {@code body} is null for status 202. */
public record McpHttpResponse(int status, @Nullable Json body) {
  /** Validates the headers, and calls {@code server} only if they match {@code requestBody}. */
  public static McpHttpResponse create(
      McpServer server, byte[] requestBody, McpHeaders.Lookup headers) {
    JsonSpan message;
    try {
      message = JsonSpan.of(requestBody);
    } catch (JsonException e) {
      return new McpHttpResponse(400, JsonRpc.createParseError(e));
    }
    Json headerError = validateHeaders(message, headers);
    if (headerError != null) {
      return new McpHttpResponse(400, headerError);
    }
    Json response = server.handleParsedBody(message);
    return new McpHttpResponse(
        response == null
            ? 202
            : JsonRpc.getHttpStatus(
                JsonSpan.of(response), JsonRpc.getProtocolVersion(message) != null),
        response);
  }

  private static @Nullable Json validateHeaders(JsonSpan message, McpHeaders.Lookup headers) {
    Json id = message.get("id").toJson();
    String mismatch = McpHeaders.findMismatch(message, headers);
    if (mismatch != null) {
      return JsonRpc.createError(id, JsonRpc.HEADER_MISMATCH, mismatch);
    }
    // A request without the header is from revision 2025-03-26, which did not define it.
    for (String version : headers.getValues(McpHeaders.PROTOCOL_VERSION)) {
      if (McpServer.HANDSHAKE_VERSIONS.contains(version)) {
        continue;
      }
      if (!version.equals(McpServer.STATELESS_VERSION)) {
        return McpServer.createUnsupportedVersionError(id, version);
      }
      if (message.isArray()) {
        return McpServer.createBatchError();
      }
      if (JsonRpc.isRequest(message) && JsonRpc.getProtocolVersion(message) == null) {
        return McpServer.createMissingMetaError(id, "protocolVersion");
      }
    }
    return null;
  }
}
