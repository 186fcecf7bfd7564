package dev.deedbook.mcp.proxy;

import com.sun.net.httpserver.HttpExchange;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.mcp.JsonRpc;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * The response to one HTTP request, which may have to begin before its status is known. Not
 * thread-safe.
 */
final class ProxyResponse implements Closeable {
  final HttpExchange exchange;
  private @Nullable SseWriter earlyStream;
  private Json requestId = Json.NULL;

  ProxyResponse(HttpExchange exchange) {
    this.exchange = exchange;
  }

  /**
   * Begins an event stream now, since only a write detects a disconnect. The later response is sent
   * as an event of that stream.
   */
  void startEarlyStream(Json id, Closeable disconnectHandler) throws IOException {
    requestId = id;
    earlyStream = openEventStream(200, disconnectHandler);
  }

  /** Sends an event stream. {@code source} is closed if the client disconnects. */
  SseWriter openEventStream(int status, Closeable source) throws IOException {
    if (earlyStream != null) {
      earlyStream.replaceSource(source);
      return earlyStream;
    }
    if (!exchange.getResponseHeaders().containsKey("Content-Type")) {
      exchange.getResponseHeaders().set("Content-Type", SseReader.MEDIA_TYPE);
      exchange.getResponseHeaders().set("Cache-Control", "no-cache");
    }
    return new SseWriter(exchange, status, source);
  }

  /** Sends a body unchanged: a buffered prefix, and then the remainder if it is not null. */
  void sendBody(int status, byte[] prefix, @Nullable InputStream remainder) throws IOException {
    if (earlyStream != null) {
      earlyStream.writeMessage(
          isResponse(prefix)
              ? prefix
              : encodeError(
                  "the server sent HTTP " + status + " without a JSON-RPC response",
                  JsonRpc.INTERNAL_ERROR));
      return;
    }
    exchange.sendResponseHeaders(
        status, prefix.length == 0 ? -1 : remainder == null ? prefix.length : 0);
    exchange.getResponseBody().write(prefix);
    if (remainder != null) {
      remainder.transferTo(exchange.getResponseBody());
    }
  }

  private static boolean isResponse(byte[] body) {
    try {
      return JsonRpc.isResponse(JsonSpan.of(body));
    } catch (JsonException e) {
      return false;
    }
  }

  void sendJson(int status, byte[] json) throws IOException {
    if (json.length > 0) {
      exchange.getResponseHeaders().set("Content-Type", "application/json");
    }
    sendBody(status, json, null);
  }

  void sendError(int status, String reason) throws IOException {
    sendJson(
        status,
        encodeError(reason, status >= 500 ? JsonRpc.INTERNAL_ERROR : JsonRpc.INVALID_REQUEST));
  }

  private byte[] encodeError(String reason, int code) {
    return JsonRpc.encodeLine(JsonRpc.createError(requestId, code, reason));
  }

  @Override
  public void close() {
    if (earlyStream != null) {
      earlyStream.close();
    }
    exchange.close();
  }
}
