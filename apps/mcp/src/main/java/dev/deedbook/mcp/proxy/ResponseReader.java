package dev.deedbook.mcp.proxy;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.JsonException;
import dev.deedbook.mcp.JsonRpc;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.http.HttpResponse;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the JSON-RPC messages of one logical stream, which may span several HTTP responses, and
 * tracks which requests still lack a response. Not thread-safe.
 */
final class ResponseReader {
  /** Receives a message from the server, as a line. */
  interface Receiver {
    void receive(byte[] line) throws IOException;
  }

  final ReconnectState reconnectState = new ReconnectState();
  private final Map<String, JsonSpan> pendingRequests = new LinkedHashMap<>();
  private final BiConsumer<JsonSpan, JsonSpan> resultObserver;
  private final Receiver receiver;
  private @Nullable IOException readFailure;

  /**
   * @param sentMessages the messages that were posted; empty for the stream of a GET
   * @param resultObserver takes each successful request and its result, before {@code receiver}
   */
  ResponseReader(
      List<JsonSpan> sentMessages,
      BiConsumer<JsonSpan, JsonSpan> resultObserver,
      Receiver receiver) {
    sentMessages.stream()
        .filter(JsonRpc::isRequest)
        .forEach(request -> pendingRequests.put(JsonRpc.toIdKey(request.get("id")), request));
    this.resultObserver = resultObserver;
    this.receiver = receiver;
  }

  Collection<JsonSpan> getPendingRequests() {
    return pendingRequests.values();
  }

  /** Why the last SSE response was interrupted, or null if it ended normally. */
  @Nullable IOException getReadFailure() {
    return readFailure;
  }

  /** Reads until the body ends or the last pending request has its response, then closes it. */
  void read(HttpResponse<InputStream> response) throws IOException {
    readFailure = null;
    try (InputStream body = response.body()) {
      if (!SseReader.isEventStream(response)) {
        deliverMessages(body.readNBytes(JsonRpc.RESPONSE_BYTES_MAX));
        return;
      }
      boolean readsToEnd = pendingRequests.isEmpty();
      var events = new SseReader(body, OutputStream::nullOutputStream);
      while (readsToEnd || !pendingRequests.isEmpty()) {
        SseReader.Event event = readEvent(events);
        if (event == null) {
          return;
        }
        reconnectState.update(event);
        deliverMessages(event.data());
      }
    }
  }

  /** A broken connection is resumable like a closed one, unlike a failure of the receiver. */
  private SseReader.@Nullable Event readEvent(SseReader events) {
    try {
      return events.readEvent();
    } catch (IOException e) {
      readFailure = e;
      return null;
    }
  }

  private void deliverMessages(byte[] body) throws IOException {
    JsonSpan parsed;
    try {
      parsed = JsonSpan.of(body);
    } catch (JsonException e) {
      return;
    }
    if (parsed.get("id").isNull()
        && parsed.get("error").isObject()
        && pendingRequests.size() == 1) {
      // HTTP pairs this error with its request. On stdio, only the id can.
      JsonSpan request = pendingRequests.values().iterator().next();
      deliverMessages(
          JsonRpc.encodeLine(
              parsed.toJson().asObject().toBuilder()
                  .put("jsonrpc", "2.0")
                  .put("id", request.get("id").toJson())
                  .build()));
      return;
    }
    for (JsonSpan message : JsonRpc.listMessages(parsed)) {
      JsonSpan request =
          JsonRpc.isResponse(message)
              ? pendingRequests.remove(JsonRpc.toIdKey(message.get("id")))
              : null;
      if (request != null && message.get("error").isNull()) {
        resultObserver.accept(request, message.get("result"));
      }
    }
    if (parsed.isArray() || !parsed.get("jsonrpc").isNull()) {
      receiver.receive(SseReader.toSingleLine(body));
    }
  }
}
