package dev.deedbook.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.store.WaitLimit;
import dev.deedbook.stream.TextFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Sends HTTP requests to one service with one token. It uses {@link HttpURLConnection}, which
 * starts much faster than {@code HttpClient}. Thread-safe.
 */
final class ServiceConnection {
  static final String IDEMPOTENCY_KEY = "Idempotency-Key";

  private static final Duration READ_TIMEOUT = Duration.ofSeconds(30);
  private static final int CONNECT_TIMEOUT_MILLIS = 3000;
  private static final int ATTEMPTS_MAX = 5;
  private static final long INITIAL_BACKOFF_NANOS = 200_000_000;
  private static final int RESPONSE_BYTES_MAX = 128 << 20;

  final String address;
  private final String token;
  private final @Nullable SSLSocketFactory socketFactory;

  ServiceConnection(String url, Map<String, String> environment) throws IOException {
    address = url.replaceFirst("/+$", "");
    URI uri = parseAddress(address);
    token = environment.getOrDefault("DEEDBOOK_TOKEN", "").strip();
    if (!token.matches("[!-~]+")) {
      throw LedgerException.createRefused(
          address
              + " needs a token in DEEDBOOK_TOKEN. Its operator creates one with `deedbook token add`");
    }
    if (uri.getScheme().equals("http")
        && !ServiceClient.isLoopback(uri.getHost())
        && !"1".equals(environment.get("DEEDBOOK_ALLOW_HTTP"))) {
      throw LedgerException.createRefused(
          "the token would be sent to "
              + address
              + " unencrypted. Use https://, or set DEEDBOOK_ALLOW_HTTP=1");
    }
    String roots = environment.getOrDefault("DEEDBOOK_CA", "");
    socketFactory = roots.isEmpty() ? null : createSocketFactory(Path.of(roots));
  }

  /** Returns a hash that identifies the address and the token without disclosing either. */
  Digest hashCredentials() {
    return Digest.sha256(address + " " + token);
  }

  Digest hashToken() {
    return Digest.sha256(token);
  }

  private static URI parseAddress(String address) throws LedgerException {
    try {
      var uri = new URI(address);
      if (uri.getHost() != null
          && uri.getRawUserInfo() == null
          && uri.getRawQuery() == null
          && uri.getRawFragment() == null
          && address.matches("https?:.*")) {
        return uri;
      }
    } catch (URISyntaxException e) {
      // Falls through to the error below, which does not quote the address.
    }
    throw LedgerException.createRefused(
        "a service address must have the form https://HOST:PORT or https://HOST:PORT/ledgers/NAME, with no password or query");
  }

  private static SSLSocketFactory createSocketFactory(Path file) throws IOException {
    try {
      KeyStore roots = KeyStore.getInstance("PKCS12");
      roots.load(null, null);
      for (Certificate root :
          CertificateFactory.getInstance("X.509")
              .generateCertificates(
                  new ByteArrayInputStream(TextFiles.read(file).getBytes(UTF_8)))) {
        roots.setCertificateEntry("root " + roots.size(), root);
      }
      TrustManagerFactory trustManagerFactory = TrustManagerFactory.getInstance("PKIX");
      trustManagerFactory.init(roots);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trustManagerFactory.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (GeneralSecurityException e) {
      throw new IOException(
          "DEEDBOOK_CA must name a PEM file of certificates: " + e.getMessage(), e);
    }
  }

  /**
   * Sends a request, and retries if the service is overloaded or unreachable. A request with a
   * {@code body} is retried only if it has an idempotency key.
   */
  byte[] sendRequest(String route, byte @Nullable [] body, Map<String, String> headers)
      throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        return sendRequestOnce(route, body, headers);
      } catch (LedgerException e) {
        throw e;
      } catch (IOException e) {
        if (attempt == ATTEMPTS_MAX
            || WaitLimit.getTimeout() != null
            || (body != null && !headers.containsKey(IDEMPOTENCY_KEY))
            || e instanceof SSLException
            || e instanceof InterruptedIOException) {
          throw new IOException(address + " failed to handle the request: " + e.getMessage(), e);
        }
        LockSupport.parkNanos(INITIAL_BACKOFF_NANOS << (attempt - 1));
      }
    }
  }

  private byte[] sendRequestOnce(String route, byte @Nullable [] body, Map<String, String> headers)
      throws IOException {
    var http = (HttpURLConnection) URI.create(address + route).toURL().openConnection();
    if (socketFactory != null && http instanceof HttpsURLConnection https) {
      https.setSSLSocketFactory(socketFactory);
    }
    http.setInstanceFollowRedirects(false);
    http.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
    http.setReadTimeout(Math.toIntExact(getReadTimeout().toMillis()));
    http.setRequestProperty("Authorization", "Bearer " + token);
    http.setRequestProperty("Prefer", "return=representation");
    if (body != null) {
      http.setRequestProperty("Content-Type", "application/json");
      headers.forEach(http::setRequestProperty);
      if (!headers.containsKey(IDEMPOTENCY_KEY)) {
        // Streaming mode disables the JDK's automatic retry after a broken connection.
        http.setFixedLengthStreamingMode(body.length);
      }
      http.setDoOutput(true);
      try (OutputStream out = http.getOutputStream()) {
        out.write(body);
      }
    }
    int status = http.getResponseCode();
    try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
      byte[] responseBody = in == null ? new byte[0] : in.readNBytes(RESPONSE_BYTES_MAX);
      if (status / 100 != 2 && !(status / 100 == 4 && isJsonRpcResponse(responseBody))) {
        throw createStatusException(status, responseBody);
      }
      return responseBody;
    }
  }

  /**
   * Adds a margin, since a healthy service can take a second to respond, as when polling a held
   * call.
   */
  private static Duration getReadTimeout() {
    Duration timeout = WaitLimit.getTimeout();
    return timeout == null ? READ_TIMEOUT : timeout.plusSeconds(2);
  }

  private static boolean isJsonRpcResponse(byte[] body) {
    try {
      return !ServiceClient.parseResponse(body).get("jsonrpc").isNull();
    } catch (JsonException e) {
      return false;
    }
  }

  private IOException createStatusException(int status, byte[] responseBody) {
    Json errorBody;
    try {
      errorBody = ServiceClient.parseResponse(responseBody);
    } catch (JsonException e) {
      errorBody = Json.NULL;
    }
    String message =
        status == 401
            ? "the service does not accept the token in DEEDBOOK_TOKEN"
            : requireNonNullElse(
                errorBody.get("error").asTextOrNull(),
                "the service responded with status " + status);
    if (errorBody.get("invalid").equals(Json.TRUE)) {
      return new LedgerException(LedgerException.Problem.INVALID, address + ": " + message);
    }
    return status == 429 || status >= 500
        ? new IOException(message)
        : new LedgerException(
            status == 409 ? LedgerException.Problem.HEAD_MOVED : LedgerException.Problem.REFUSED,
            address + ": " + message);
  }
}
