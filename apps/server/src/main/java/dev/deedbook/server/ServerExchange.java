package dev.deedbook.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonWriter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One HTTP request and its response. */
final class ServerExchange {
  static final String JSON_TYPE = "application/json";
  static final String BINARY_TYPE = "application/octet-stream";
  static final String TEXT_TYPE = "text/plain; charset=utf-8";
  private static final int STREAM_BUFFER_BYTES = 64 << 10;

  final RequestBody body;
  final BufferedResponse response;
  private final HttpExchange http;
  private @Nullable Map<String, String> query;

  ServerExchange(HttpExchange http, ServerCapacity capacity, ServerCapacity.Slot slot) {
    this.http = http;
    body = new RequestBody(http, capacity, slot);
    response = new BufferedResponse(http, capacity);
  }

  String getMethod() {
    return http.getRequestMethod();
  }

  String getRawPath() {
    return requireNonNullElse(http.getRequestURI().getRawPath(), "");
  }

  @Nullable String getHeader(String name) {
    return http.getRequestHeaders().getFirst(name);
  }

  List<String> getHeaderValues(String name) {
    return http.getRequestHeaders().getOrDefault(name, List.of());
  }

  void setHeader(String name, String value) {
    http.getResponseHeaders().set(name, value);
  }

  String getMediaType() {
    String type = requireNonNullElse(getHeader("Content-Type"), "");
    return (type.indexOf(';') < 0 ? type : type.substring(0, type.indexOf(';')))
        .strip()
        .toLowerCase(Locale.ROOT);
  }

  static String decodeUrlComponent(String encoded) {
    try {
      return URLDecoder.decode(encoded, UTF_8);
    } catch (IllegalArgumentException e) {
      throw new HttpStatusException(400, "the URL or form has an invalid percent-encoding");
    }
  }

  static Map<String, String> parseForm(@Nullable String encoded) {
    var values = new HashMap<String, String>();
    for (String pair : encoded == null ? new String[0] : encoded.split("&", -1)) {
      String[] parts = pair.split("=", 2);
      if (!pair.isEmpty()
          && values.put(
                  decodeUrlComponent(parts[0]),
                  parts.length == 1 ? "" : decodeUrlComponent(parts[1]))
              != null) {
        throw new HttpStatusException(
            400,
            "the parameter "
                + JsonException.quoteExcerpt(decodeUrlComponent(parts[0]))
                + " is given twice");
      }
    }
    return values;
  }

  /**
   * Parses the query, and rejects unknown parameters, so that a misspelled filter is not ignored.
   */
  void parseQuery(Set<String> allowedNames) {
    query = parseForm(http.getRequestURI().getRawQuery());
    for (String name : query.keySet()) {
      if (!allowedNames.contains(name)) {
        throw new HttpStatusException(400, "unknown parameter " + JsonException.quoteExcerpt(name));
      }
    }
  }

  @Nullable String getParameter(String name) {
    return requireNonNull(query).get(name);
  }

  /** The query parameters among {@code names}, as the members of a request. */
  JsonObject getParameters(List<String> names) {
    JsonObject.Builder members = Json.newObject();
    names.forEach(name -> members.putIfPresent(name, getParameter(name)));
    return members.build();
  }

  long getIntegerParameter(String name, long min, long max, long defaultValue) {
    String text = getParameter(name);
    if (text != null
        && !(text.matches("[0-9]{1,18}")
            && Long.parseLong(text) >= min
            && Long.parseLong(text) <= max)) {
      throw new HttpStatusException(
          400,
          name
              + " must be an integer from "
              + min
              + " to "
              + max
              + ", not "
              + JsonException.quoteExcerpt(text));
    }
    return text == null ? defaultValue : Long.parseLong(text);
  }

  String getChoiceParameter(String name, String... allowed) {
    String text = requireNonNullElse(getParameter(name), allowed[0]);
    if (!List.of(allowed).contains(text)) {
      throw new HttpStatusException(
          400,
          name
              + " must be "
              + String.join(" or ", allowed)
              + ", not "
              + JsonException.quoteExcerpt(text));
    }
    return text;
  }

  boolean getBooleanParameter(String name) {
    return getChoiceParameter(name, "false", "true").equals("true");
  }

  void setResponse(Json content) throws IOException {
    setResponse(200, content);
  }

  void setResponse(int status, Json content) throws IOException {
    OutputStream out = response.reset(status, JSON_TYPE);
    JsonWriter.writeChunked(
        content,
        false,
        chunk -> {
          try {
            out.write(chunk.getBytes(UTF_8));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  void setResponse(int status, String type, byte[] content) throws IOException {
    response.reset(status, type).write(content);
  }

  /** Starts a response of unknown length, which the caller must flush. */
  OutputStream openResponseStream(String type) throws IOException {
    return new BufferedOutputStream(response.reset(200, type), STREAM_BUFFER_BYTES);
  }
}
