package dev.deedbook.mcp.proxy;

import dev.deedbook.mcp.McpHeaders;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The HTTP requests of a Streamable HTTP client, and the resumption of streams. Thread-safe. */
final class EndpointTransport {
  /** Consecutive failed reconnections after which a request is reported as unanswered. */
  private static final int RECONNECT_FAILURES_MAX = 5;

  private static final Duration DELETE_TIMEOUT = Duration.ofSeconds(2);

  /** What the server assigned in the handshake. Either value may be absent. */
  record Session(@Nullable String id, @Nullable String protocolVersion) {
    static final Session NONE = new Session(null, null);
  }

  /** The server answered 404 to a request that carried a session id. */
  static final class SessionExpiredException extends IOException {
    private static final long serialVersionUID = 1;

    SessionExpiredException() {
      super("the session expired (HTTP 404)");
    }
  }

  /** {@link Thread#sleep(Duration)}, replaceable so that tests observe delays without a clock. */
  interface Sleeper {
    void sleep(Duration duration) throws InterruptedException;
  }

  private final Upstream.Endpoint endpoint;
  private final Sleeper sleeper;
  private final HttpClient client = HttpRequests.createClient();

  EndpointTransport(Upstream.Endpoint endpoint, Sleeper sleeper) {
    this.endpoint = endpoint;
    this.sleeper = sleeper;
  }

  /**
   * Posts a message.
   *
   * @throws SessionExpiredException if the server did not process it because the session is gone
   */
  HttpResponse<InputStream> postMessage(Session session, byte[] body, Map<String, String> headers)
      throws IOException {
    HttpRequest.Builder request =
        createRequest(session)
            .setHeader("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(body));
    headers.forEach(request::setHeader);
    return requireLiveSession(session, HttpRequests.send(client, request));
  }

  /**
   * Polls a stream until its pending requests have responses. There is no limit on the number of
   * polls, since a server may close the connection any number of times during a long call.
   */
  void resumeStream(Session session, ResponseReader reader) throws IOException {
    ReconnectState state = reader.reconnectState;
    while (!reader.getPendingRequests().isEmpty() && state.getLastEventId() != null) {
      sleep(state.getDelay());
      HttpResponse<InputStream> response = openStream(session, state, RECONNECT_FAILURES_MAX);
      if (response != null) {
        reader.read(response);
        if (!isOpenStream(response) && !reader.getPendingRequests().isEmpty()) {
          throw new IOException("resuming the stream failed with HTTP " + response.statusCode());
        }
      }
    }
  }

  /**
   * Reads the stream of server-initiated messages, and reconnects while {@code isActive} holds.
   * Returns if the server offers no such stream.
   */
  void readServerStream(Session session, ResponseReader reader, BooleanSupplier isActive)
      throws IOException {
    boolean wasOpened = false;
    while (isActive.getAsBoolean()) {
      HttpResponse<InputStream> response;
      try {
        response = openStream(session, reader.reconnectState, Integer.MAX_VALUE);
      } catch (SessionExpiredException e) {
        if (wasOpened) {
          throw e;
        }
        // Servers without a GET route answer 404 in every session, so a new one would not help.
        return;
      }
      if (response != null && !isOpenStream(response)) {
        response.body().close();
        return;
      }
      if (response != null) {
        wasOpened = true;
        reader.read(response);
      }
      sleep(reader.reconnectState.getDelay());
    }
  }

  /**
   * Sends one GET. Returns null after a transient failure, unless {@code failuresMax} is reached.
   */
  private @Nullable HttpResponse<InputStream> openStream(
      Session session, ReconnectState state, int failuresMax) throws IOException {
    HttpRequest.Builder request = createRequest(session);
    String lastEventId = state.getLastEventId();
    if (lastEventId != null) {
      request.setHeader("Last-Event-ID", lastEventId);
    }
    HttpResponse<InputStream> response;
    try {
      response = HttpRequests.send(client, request);
      // 409 means that the server has not yet noticed the end of the previous connection.
      int status = response.statusCode();
      if (status == 409 || status == 429 || status >= 500) {
        response.body().close();
        throw new IOException("opening the stream failed with HTTP " + status);
      }
    } catch (IOException e) {
      state.recordFailure();
      if (state.getFailureCount() >= failuresMax) {
        throw e;
      }
      return null;
    }
    state.resetFailures();
    return requireLiveSession(session, response);
  }

  void deleteSession(Session session) {
    try {
      if (session.id() != null) {
        HttpRequests.send(client, createRequest(session).DELETE().timeout(DELETE_TIMEOUT))
            .body()
            .close();
      }
    } catch (IOException e) {
      // The server expires the session by itself.
    }
  }

  private HttpRequest.Builder createRequest(Session session) {
    HttpRequest.Builder request =
        endpoint
            .createRequest(endpoint.url())
            .setHeader("Accept", "application/json, " + SseReader.MEDIA_TYPE);
    if (session.id() != null) {
      request.setHeader(HttpRequests.SESSION_HEADER, session.id());
    }
    if (session.protocolVersion() != null) {
      request.setHeader(McpHeaders.PROTOCOL_VERSION, session.protocolVersion());
    }
    return request;
  }

  private static boolean isOpenStream(HttpResponse<?> response) {
    return response.statusCode() == 200 && SseReader.isEventStream(response);
  }

  private static HttpResponse<InputStream> requireLiveSession(
      Session session, HttpResponse<InputStream> response) throws IOException {
    if (response.statusCode() == 404 && session.id() != null) {
      response.body().close();
      throw new SessionExpiredException();
    }
    return response;
  }

  private void sleep(Duration duration) throws InterruptedIOException {
    try {
      sleeper.sleep(duration);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the request was cancelled");
    }
  }
}
