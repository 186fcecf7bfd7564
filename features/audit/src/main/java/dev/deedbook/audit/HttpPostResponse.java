package dev.deedbook.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.json.JsonException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The response to one HTTP POST to a URL that the user gave. No redirect is followed, and both the
 * duration and the response size are limited.
 */
record HttpPostResponse(int status, Bytes body) {
  private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(30);
  private static final int BODY_BYTES_MAX = 64 << 10;

  static HttpPostResponse sendPost(URI url, String contentType, byte[] body) throws IOException {
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    HttpRequest request =
        HttpRequest.newBuilder(url)
            .header("Content-Type", contentType)
            .POST(HttpRequest.BodyPublishers.ofByteArray(body))
            .build();
    try {
      return client
          .sendAsync(request, HttpResponse.BodyHandlers.ofInputStream())
          .thenApplyAsync(HttpPostResponse::readResponse)
          .get(REQUEST_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      Throwable cause = requireNonNull(e.getCause());
      throw new IOException(
          "cannot reach " + url + ": " + requireNonNullElse(cause.getMessage(), "no connection"),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("the request to " + url + " was interrupted", e);
    } catch (TimeoutException e) {
      throw new IOException(
          url + " did not respond within " + REQUEST_TIMEOUT.toSeconds() + " s", e);
    } finally {
      client.shutdownNow();
    }
  }

  private static HttpPostResponse readResponse(HttpResponse<InputStream> response) {
    try (InputStream in = response.body()) {
      return new HttpPostResponse(
          response.statusCode(), Bytes.copyOf(in.readNBytes(BODY_BYTES_MAX)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String decodeBody() {
    return new String(body.toArray(), UTF_8);
  }

  IOException createUnexpectedResponseError(URI url) {
    return new IOException(
        url
            + " responded with status "
            + status
            + ": "
            + JsonException.quoteExcerpt(decodeBody().strip()));
  }
}
