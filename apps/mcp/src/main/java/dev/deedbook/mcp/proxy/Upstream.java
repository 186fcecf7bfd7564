package dev.deedbook.mcp.proxy;

import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The server behind a proxy. */
public sealed interface Upstream {
  /** A server to start as a child process, which uses stdio. */
  record Command(List<String> commandLine, Path workingDirectory, Map<String, String> environment)
      implements Upstream {}

  /** An endpoint of Streamable HTTP, and headers to add to each request. */
  record Endpoint(URI url, Map<String, String> headers) implements Upstream {
    HttpRequest.Builder createRequest(URI target) {
      HttpRequest.Builder request = HttpRequest.newBuilder(target);
      headers.forEach(request::setHeader);
      return request;
    }

    /** Headers and the query may hold secrets. */
    @Override
    public String toString() {
      return url.getScheme()
          + "://"
          + url.getHost()
          + (url.getPort() < 0 ? "" : ":" + url.getPort());
    }
  }
}
