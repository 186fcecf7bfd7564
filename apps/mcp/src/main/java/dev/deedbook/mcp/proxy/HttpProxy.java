package dev.deedbook.mcp.proxy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.mcp.JsonRpc;
import dev.deedbook.mcp.McpHeaders;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A proxy for local clients that use Streamable HTTP. */
public final class HttpProxy implements Closeable {
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(https?://)?(localhost|127\\.0\\.0\\.1|\\[::1\\])(:[0-9]+)?");

  /** Forwards an admitted request to the server, and sends its response to the client. */
  interface Backend {
    void forwardRequest(ProxyResponse reply, byte[] body, JsonSpan parsed, RequestTracker tracker)
        throws IOException;

    /** The JSON-RPC error for headers that contradict {@code body}, or null if they match. */
    default @Nullable Json validateHeaders(byte[] body, McpHeaders.Lookup headers) {
      return null;
    }

    default void close() {}
  }

  private final ProxyContext context;
  private final Backend backend;
  private final Set<String> paths = new HashSet<>(List.of("/", "/mcp", "/mcp/"));
  private final Map<String, RequestTracker> sessions = ProxyContext.createBoundedMap();
  private final HttpServer server;

  /** Starts to listen on a port of the loopback address. Port 0 selects a free port. */
  public HttpProxy(ProxyContext context, Upstream upstream, int port) throws IOException {
    this.context = context;
    backend =
        switch (upstream) {
          case Upstream.Command command -> new ProcessBackend(command);
          case Upstream.Endpoint endpoint -> {
            paths.add(endpoint.url().getRawPath());
            yield new EndpointBackend(endpoint);
          }
        };
    // Otherwise each small response waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 1024);
    server.setExecutor(Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory()));
    server.createContext("/", this::handleExchange);
    server.start();
  }

  public URI getUrl() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/mcp");
  }

  /** A failure leaves the exchange unclosed, so that the client sees its connection break too. */
  private void handleExchange(HttpExchange exchange) throws IOException {
    var reply = new ProxyResponse(exchange);
    String origin = exchange.getRequestHeaders().getFirst("Origin");
    if (!LOOPBACK.matcher(String.valueOf(exchange.getRequestHeaders().getFirst("Host"))).matches()
        || (origin != null && !LOOPBACK.matcher(origin).matches())) {
      reply.sendError(403, "the Host and Origin headers must name a loopback address");
    } else if (!paths.contains(exchange.getRequestURI().getRawPath())) {
      reply.sendError(404, "unknown path; expected /mcp");
    } else {
      admitAndForward(reply, exchange.getRequestBody().readNBytes(JsonRpc.MESSAGE_BYTES_MAX + 1));
    }
    reply.close();
  }

  private void admitAndForward(ProxyResponse reply, byte[] body) throws IOException {
    if (body.length > JsonRpc.MESSAGE_BYTES_MAX) {
      reply.sendError(413, JsonRpc.MESSAGE_TOO_LONG);
      return;
    }
    String session = reply.exchange.getRequestHeaders().getFirst(HttpRequests.SESSION_HEADER);
    RequestTracker tracker =
        session == null
            ? new RequestTracker(context)
            : sessions.computeIfAbsent(session, _ -> new RequestTracker(context));
    if (body.length == 0) {
      backend.forwardRequest(reply, body, JsonSpan.of(Json.NULL), tracker);
      return;
    }
    Json headerError =
        backend.validateHeaders(
            body, name -> reply.exchange.getRequestHeaders().getOrDefault(name, List.of()));
    if (headerError != null) {
      reply.sendJson(400, JsonRpc.encodeLine(headerError));
      return;
    }
    MessageAdmission admission = tracker.admitClientMessage(body);
    if (session == null
        && admission.isAwaitingApproval()
        && JsonRpc.isRequest(admission.getBody())
        && acceptsEventStream(reply.exchange)) {
      // Without a session, disconnecting is the only way to cancel a call.
      try {
        reply.startEarlyStream(admission.getBody().get("id").toJson(), admission::abandonApprovals);
      } catch (IOException e) {
        admission.abandonApprovals();
      }
    }
    Json rejection = admission.awaitRejection();
    if (rejection == null) {
      backend.forwardRequest(reply, body, admission.getBody(), tracker);
    } else {
      reply.sendJson(
          rejection.isNull() ? 403 : JsonRpc.getHttpStatus(JsonSpan.of(rejection), false),
          rejection.isNull() ? new byte[0] : JsonRpc.encodeLine(rejection));
    }
  }

  private static boolean acceptsEventStream(HttpExchange exchange) {
    return String.valueOf(exchange.getRequestHeaders().get("Accept"))
        .contains(SseReader.MEDIA_TYPE);
  }

  @Override
  public void close() {
    server.stop(0);
    backend.close();
  }
}
