package dev.deedbook.mcp.proxy;

import static java.util.Objects.requireNonNull;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.mcp.JsonRpc;
import dev.deedbook.mcp.proxy.EndpointTransport.Session;
import dev.deedbook.mcp.proxy.EndpointTransport.SessionExpiredException;
import dev.deedbook.mcp.proxy.ResponseReader.Receiver;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A Streamable HTTP client that keeps a session, and replaces it when it expires. Thread-safe. */
final class EndpointClient {
  private static final JsonSpan INITIALIZED_NOTIFICATION =
      JsonSpan.of(
          Json.newObject()
              .put("jsonrpc", "2.0")
              .put("method", "notifications/initialized")
              .build());

  private final Upstream.Endpoint endpoint;
  private final EndpointTransport transport;
  private final RoutingHeaders routingHeaders = new RoutingHeaders();
  private volatile Session session = Session.NONE;
  private volatile @Nullable SessionSetup setup;
  private volatile @Nullable Receiver unsolicitedReceiver;
  private volatile boolean closed;

  EndpointClient(Upstream.Endpoint endpoint, EndpointTransport.Sleeper sleeper) {
    this.endpoint = endpoint;
    transport = new EndpointTransport(endpoint, sleeper);
  }

  /** The requests of a message that got no response, and why. */
  record Unanswered(Collection<JsonSpan> requests, String cause) {}

  /**
   * Sends a message, and passes the server's messages to {@code receiver} until each of its
   * requests has a response.
   */
  Unanswered postMessage(byte[] line, JsonSpan body, Receiver receiver) {
    var reader = new ResponseReader(JsonRpc.listMessages(body), this::observeResult, receiver);
    String cause;
    try {
      int status;
      if (JsonRpc.getProtocolVersion(body) != null) {
        // Revision 2026-07-28 has no sessions and no resumption, and 404 means an unknown method.
        HttpResponse<InputStream> response =
            transport.postMessage(Session.NONE, line, routingHeaders.createHeaders(body));
        reader.read(response);
        status = response.statusCode();
      } else if (JsonRpc.getMethod(body).equals("initialize")) {
        session = Session.NONE;
        setup = new SessionSetup(body);
        return initializeSession(body, receiver, newSession -> session = newSession);
      } else {
        status = postInSession(line, reader);
      }
      cause = describeMissingResponse(status, reader);
    } catch (IOException | IllegalArgumentException e) {
      cause = HttpRequests.describeFailure(endpoint, e);
    }
    return new Unanswered(reader.getPendingRequests(), cause);
  }

  private int postInSession(byte[] line, ResponseReader reader) throws IOException {
    Session usedSession = session;
    HttpResponse<InputStream> response;
    try {
      response = transport.postMessage(usedSession, line, Map.of());
    } catch (SessionExpiredException e) {
      usedSession = renewSession(usedSession);
      if (reader.getPendingRequests().isEmpty()) {
        // A response or a notification refers to the expired session, so it is not sent again.
        throw e;
      }
      response = transport.postMessage(usedSession, line, Map.of());
    }
    // From here on the server may have run the request, so it is never posted a second time.
    reader.read(response);
    transport.resumeStream(usedSession, reader);
    return response.statusCode();
  }

  /**
   * Sends an initialize request without a session id. {@code sessionConsumer} gets the session as
   * soon as its id is known, since the server may send a request before its response, and again
   * with the negotiated version.
   */
  private Unanswered initializeSession(
      JsonSpan request, Receiver receiver, Consumer<Session> sessionConsumer) throws IOException {
    HttpResponse<InputStream> response =
        transport.postMessage(Session.NONE, request.toBytes(), Map.of());
    String sessionId = response.headers().firstValue(HttpRequests.SESSION_HEADER).orElse(null);
    var unversionedSession = new Session(sessionId, null);
    sessionConsumer.accept(unversionedSession);
    var reader =
        new ResponseReader(
            List.of(request),
            (_, result) ->
                sessionConsumer.accept(
                    new Session(sessionId, result.get("protocolVersion").textOrNull())),
            receiver);
    reader.read(response);
    transport.resumeStream(unversionedSession, reader);
    return new Unanswered(
        reader.getPendingRequests(), describeMissingResponse(response.statusCode(), reader));
  }

  /**
   * Replaces {@code expiredSession}, unless another thread has done so. After a failure it stays
   * current, so the next request gets a 404 and tries again.
   */
  private synchronized Session renewSession(Session expiredSession) throws IOException {
    if (!session.equals(expiredSession) || closed) {
      return session;
    }
    SessionSetup originalSetup = requireNonNull(setup);
    var negotiated = new AtomicReference<>(Session.NONE);
    // The client already has its InitializeResult, and must not get a second one.
    initializeSession(originalSetup.initializeRequest, _ -> {}, negotiated::set);
    Session newSession = requireNonNull(negotiated.get());
    if (!Objects.equals(newSession.protocolVersion(), expiredSession.protocolVersion())) {
      transport.deleteSession(newSession);
      throw new IOException(
          "the session expired, and initializing a new one with protocol version "
              + expiredSession.protocolVersion()
              + " failed");
    }
    replayMessage(newSession, INITIALIZED_NOTIFICATION);
    for (JsonSpan request : originalSetup.getSettingRequests()) {
      replayMessage(newSession, request);
    }
    session = newSession;
    startListenerThread(newSession);
    return newSession;
  }

  private void replayMessage(Session newSession, JsonSpan message) throws IOException {
    var reader = new ResponseReader(List.of(message), (_, _) -> {}, _ -> {});
    reader.read(transport.postMessage(newSession, message.toBytes(), Map.of()));
    transport.resumeStream(newSession, reader);
  }

  private void observeResult(JsonSpan request, JsonSpan result) {
    SessionSetup currentSetup = setup;
    if (JsonRpc.getMethod(request).equals("tools/list")) {
      routingHeaders.recordTools(result);
    } else if (currentSetup != null) {
      currentSetup.recordRequest(request);
    }
  }

  private String describeMissingResponse(int status, ResponseReader reader) {
    IOException readFailure = reader.getReadFailure();
    return readFailure != null
        ? HttpRequests.describeFailure(endpoint, readFailure)
        : endpoint + " sent HTTP " + status + " without a JSON-RPC response";
  }

  /** Forwards server-initiated messages from a background thread, in this and later sessions. */
  void startListening(Receiver receiver) {
    unsolicitedReceiver = receiver;
    startListenerThread(session);
  }

  private void startListenerThread(Session listenedSession) {
    Receiver receiver = unsolicitedReceiver;
    if (receiver != null) {
      Thread.ofPlatform().daemon().start(() -> listen(listenedSession, receiver));
    }
  }

  private void listen(Session listenedSession, Receiver receiver) {
    var reader = new ResponseReader(List.of(), (_, _) -> {}, receiver);
    try {
      try {
        transport.readServerStream(
            listenedSession, reader, () -> !closed && session.equals(listenedSession));
      } catch (SessionExpiredException e) {
        renewSession(listenedSession);
      }
    } catch (IOException | IllegalArgumentException e) {
      // No request is waiting for this stream. The next request reports a lasting failure.
    }
  }

  void close() {
    closed = true;
    transport.deleteSession(session);
  }
}
