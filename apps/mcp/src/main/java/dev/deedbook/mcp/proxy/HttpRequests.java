package dev.deedbook.mcp.proxy;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** HTTP client functions and header names that both sides of a proxy use. */
final class HttpRequests {
  static final String SESSION_HEADER = "Mcp-Session-Id";

  private static final int REDIRECTS_MAX = 5;

  private HttpRequests() {}

  static HttpClient createClient() {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .connectTimeout(Duration.ofSeconds(30))
        .executor(Runnable::run)
        .build();
  }

  /**
   * Sends {@code request}, and follows same-origin redirects, as for a missing slash. A client that
   * followed a redirect itself would bypass the proxy, and another origin must not receive the
   * headers.
   */
  static HttpResponse<InputStream> send(HttpClient client, HttpRequest.Builder request)
      throws IOException {
    for (int redirectCount = 0; redirectCount <= REDIRECTS_MAX; redirectCount++) {
      HttpResponse<InputStream> response = sendOnce(client, request);
      String location = response.headers().firstValue("Location").orElse(null);
      if (location == null || response.statusCode() / 100 != 3) {
        return response;
      }
      response.body().close();
      URI sourceUri = response.uri();
      URI targetUri = sourceUri.resolve(location);
      boolean keepsMethod = response.statusCode() == 307 || response.statusCode() == 308;
      if (!keepsMethod || !sourceUri.resolve("/").equals(targetUri.resolve("/"))) {
        // The query may hold a secret.
        throw new IOException(
            "the server redirects to "
                + targetUri.toString().split("[?#]", 2)[0]
                + ". If that URL is correct, pass it as --url");
      }
      request.uri(targetUri);
    }
    throw new IOException("the server redirected more than " + REDIRECTS_MAX + " times");
  }

  private static HttpResponse<InputStream> sendOnce(HttpClient client, HttpRequest.Builder request)
      throws IOException {
    try {
      return client.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the request was cancelled");
    }
  }

  static String describeFailure(Upstream.Endpoint endpoint, Exception cause) {
    return "Deedbook's request to "
        + endpoint
        + " failed: "
        + (cause instanceof ConnectException ? "cannot connect" : cause.getMessage());
  }
}
