package dev.deedbook.mcp.proxy;

import com.sun.net.httpserver.HttpExchange;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.mcp.JsonRpc;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** Relays HTTP to HTTP. Statuses, headers and bodies are unchanged. */
final class EndpointBackend implements HttpProxy.Backend {
  /**
   * The hop-by-hop headers, and Accept-Encoding, since the proxy cannot parse a compressed
   * response.
   */
  private static final Set<String> EXCLUDED_HEADERS =
      Set.of(
          "accept-encoding",
          "connection",
          "content-length",
          "date",
          "expect",
          "host",
          "http2-settings",
          "keep-alive",
          "proxy-authorization",
          "te",
          "trailer",
          "transfer-encoding",
          "upgrade");

  private final Upstream.Endpoint endpoint;
  private final HttpClient client = HttpRequests.createClient();

  EndpointBackend(Upstream.Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  @Override
  public void forwardRequest(
      ProxyResponse reply, byte[] body, JsonSpan parsed, RequestTracker tracker)
      throws IOException {
    HttpExchange exchange = reply.exchange;
    HttpResponse<InputStream> response;
    try {
      response = HttpRequests.send(client, createRequest(exchange, body));
    } catch (IOException | IllegalArgumentException e) {
      abandonRequests(parsed, tracker);
      reply.sendError(502, HttpRequests.describeFailure(endpoint, e));
      return;
    }
    copyHeaders(response.headers().map(), exchange.getResponseHeaders()::add);
    try (InputStream in = response.body()) {
      if (SseReader.isEventStream(response)) {
        relayEvents(in, reply.openEventStream(response.statusCode(), in), tracker);
        return;
      }
      byte[] bodyPrefix = in.readNBytes(JsonRpc.RESPONSE_BYTES_MAX);
      boolean isComplete = bodyPrefix.length < JsonRpc.RESPONSE_BYTES_MAX;
      PendingOutcomes outcomes = tracker.collectOutcomes(bodyPrefix);
      abandonRequests(parsed, tracker);
      outcomes.recordAfter(() -> {
        reply.sendBody(response.statusCode(), bodyPrefix, isComplete ? null : in);
        reply.close();
      });
    }
  }

  /** Removes the pending requests, so that the client can retry with the same ids. */
  private static void abandonRequests(JsonSpan parsed, RequestTracker tracker) {
    JsonRpc.listMessages(parsed).stream()
        .filter(JsonRpc::isRequest)
        .forEach(request -> tracker.abandonRequest(request.get("id")));
  }

  private HttpRequest.Builder createRequest(HttpExchange exchange, byte[] body) {
    String query = exchange.getRequestURI().getRawQuery();
    URI target =
        query == null
            ? endpoint.url()
            : URI.create(
                endpoint.url() + (endpoint.url().getRawQuery() == null ? "?" : "&") + query);
    HttpRequest.Builder request =
        HttpRequest.newBuilder(target)
            .method(
                exchange.getRequestMethod(),
                body.length == 0
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofByteArray(body));
    copyHeaders(exchange.getRequestHeaders(), request::header);
    endpoint.headers().forEach(request::setHeader);
    return request;
  }

  private static void copyHeaders(
      Map<String, List<String>> headers, BiConsumer<String, String> headerConsumer) {
    headers.forEach((name, values) -> {
      if (!EXCLUDED_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
        values.forEach(value -> headerConsumer.accept(name, value));
      }
    });
  }

  private static void relayEvents(InputStream in, SseWriter writer, RequestTracker tracker)
      throws IOException {
    try (writer) {
      var events = new SseReader(in, writer::openLineStream);
      for (SseReader.Event event = events.readEvent(); event != null; event = events.readEvent()) {
        byte[] raw = event.raw();
        tracker.collectOutcomes(event.data()).recordAfter(() -> writer.write(raw));
      }
    }
  }
}
